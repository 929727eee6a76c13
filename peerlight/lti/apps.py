from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class LtiConfig(AppConfig):
    name = "peerlight.lti"
    label = "peerlight_lti"
    verbose_name = _("LMS connections")
    default_auto_field = "django.db.models.BigAutoField"
    has_peerlight_urls = True

    def ready(self) -> None:
        import peerlight.lti.plugging  # noqa: F401
