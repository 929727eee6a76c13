from django.contrib import admin
from django.urls import reverse
from django.utils.html import format_html_join
from django.utils.translation import gettext_lazy as _

from peerlight.admin import NamedByOthersAdmin, RecordAdmin
from peerlight.courses.models import Course
from tmpi_curation.reports import models
from tmpi_curation.reports.pages import PAGES


@admin.register(models.CourseReports)
class CourseReportsAdmin(RecordAdmin):
    list_display = ["title", "reports"]
    fields = ["title", "reports"]
    search_fields = ["title"]

    @admin.display(description=_("Reports"))
    def reports(self, course: Course) -> str:
        links = ((reverse(f"peerlight:{name}", args=[course.pk]), title) for name, title in PAGES.items())
        return format_html_join(" · ", '<a href="{}">{}</a>', links)


admin.site.register(
    [
        models.BriefingMailing,
        models.BriefingSubscription,
        models.CourseFigures,
        models.Habit,
        models.QuestionFigures,
        models.Reasoning,
        models.StudentFigures,
    ],
    NamedByOthersAdmin,
)
