from django.apps import AppConfig
from django.core.checks import register
from django.utils.translation import gettext_lazy as _

from peerlight.checks import check_project
from peerlight.jobs.checks import check_beat


class JobsConfig(AppConfig):
    name = "peerlight.jobs"
    label = "peerlight_jobs"
    verbose_name = _("Jobs and models")
    default_auto_field = "django.db.models.BigAutoField"

    def ready(self) -> None:
        # Here, because every other app stands on this one.
        register(check_project, "peerlight")
        register(check_beat, "peerlight")
