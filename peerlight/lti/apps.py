from django.apps import AppConfig
from django.db.models.signals import post_save
from django.utils.translation import gettext_lazy as _


class LtiConfig(AppConfig):
    name = "peerlight.lti"
    label = "peerlight_lti"
    verbose_name = _("LMS connections")
    default_auto_field = "django.db.models.BigAutoField"
    has_peerlight_urls = True
    peerlight_feature = "peerlight.lti.feature.FEATURE"

    def ready(self) -> None:
        from peerlight.lti.models.connected import forget_reused_id

        for model in ("peerlight_courses.Course", "peerlight_lti.LmsCourse"):
            post_save.connect(forget_reused_id, sender=model)
