from celery import Celery
from django.apps import AppConfig

celery = Celery("campus")
celery.config_from_object("django.conf:settings", namespace="CELERY")
celery.autodiscover_tasks()
GRADEBOOK = {}


def keep_grades(assignment, grades, **kwargs):
    GRADEBOOK.update({(assignment.title, grade.member.user.badge): grade.percent for grade in grades})


class CampusConfig(AppConfig):
    name = "campus"

    def ready(self):
        from peerlight.api import grades_ready

        grades_ready.connect(keep_grades)
