from django.apps import AppConfig
from django.utils import translation
from django.utils.translation import gettext_lazy as _

from peerlight.formats.wording import use_translator


class CoursesConfig(AppConfig):
    name = "peerlight.courses"
    label = "peerlight_courses"
    verbose_name = _("Courses")
    default_auto_field = "django.db.models.BigAutoField"
    has_peerlight_urls = True
    peerlight_feature = "peerlight.courses.feature.FEATURE"

    def ready(self) -> None:
        # So that what the file readers say is in the language of the person who sent the file.
        use_translator(translation)
