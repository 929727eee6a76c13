from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class CoursesConfig(AppConfig):
    name = "peerlight.courses"
    label = "peerlight_courses"
    verbose_name = _("Courses")
    default_auto_field = "django.db.models.BigAutoField"
    has_peerlight_urls = True

    def ready(self) -> None:
        from peerlight.courses.plugins import SITE_TABS, TABS, Tab
        from peerlight.courses.web.access import EVERYONE, STAFF, TEACHERS

        TABS.extend(
            [
                Tab(_("Assignments"), "peerlight:course", EVERYONE, order=10),
                Tab(_("Questions"), "peerlight:questions", STAFF, order=32),
                Tab(_("Grades"), "peerlight:gradebook", STAFF, order=70),
                Tab(_("People"), "peerlight:people", STAFF, order=80),
                Tab(_("Settings"), "peerlight:course_settings", TEACHERS, order=90),
            ]
        )
        SITE_TABS.extend(
            [
                Tab(_("Courses"), "peerlight:all_courses", (), order=10),
                Tab(_("Jobs"), "peerlight:jobs", (), order=20),
            ]
        )
