import os

from celery import Celery
from celery.signals import setup_logging

os.environ.setdefault("DJANGO_SETTINGS_MODULE", f"{__package__}.base")
app = Celery("peerlight", include=["peerlight.jobs.tasks"])
app.config_from_object("django.conf:settings", namespace="CELERY")


@setup_logging.connect
def keep_the_sites_logging(**kwargs: object) -> None:
    """With a receiver here, Celery adds no handlers of its own, which would print errors' messages."""
