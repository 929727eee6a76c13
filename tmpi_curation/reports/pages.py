"""A course's main reports, by the name of their URL."""

from django.utils.translation import gettext_lazy as _

PAGES = {
    "reports": _("Briefings and questions"),
    "question_quality": _("Question quality"),
    "course_progress": _("Progress"),
    "student_reports": _("Students"),
}
