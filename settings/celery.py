import os

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", f"{__package__}.base")
app = Celery("peerlight", include=["peerlight.jobs.tasks"])
app.config_from_object("django.conf:settings", namespace="CELERY")
# Celery's current app is per thread, and a web server's threads would otherwise get a blank one.
app.set_default()
