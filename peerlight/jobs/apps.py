from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class JobsConfig(AppConfig):
    name = "peerlight.jobs"
    label = "peerlight_jobs"
    verbose_name = _("Jobs and models")
    default_auto_field = "django.db.models.BigAutoField"
