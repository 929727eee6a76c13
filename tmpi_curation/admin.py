from django.contrib import admin
from django.urls import reverse
from django.utils.html import format_html_join
from django.utils.translation import gettext_lazy as _

from peerlight.admin import NamedByOthersAdmin, RecordAdmin
from peerlight.courses.models import Course
from tmpi_curation import models
from tmpi_curation.reports.pages import PAGES


@admin.register(models.Explanation)
class ExplanationAdmin(RecordAdmin):
    list_display = ["pk", "question", "origin", "verdict", "decision", "created_at"]
    list_filter = ["origin", "verdict", "decision", "is_set_aside"]
    search_fields = ["text"]


@admin.register(models.Pool)
class PoolAdmin(RecordAdmin):
    list_display = ["question", "method", "as_of"]

    def view_on_site(self, pool: models.Pool) -> str:
        return reverse("peerlight:question_report", args=[pool.question.course_id, pool.question_id])


@admin.register(models.Review)
class ReviewAdmin(RecordAdmin):
    list_display = ["pk", "own", "chosen", "drawn_at", "voted_at"]
    list_select_related = ["own", "chosen"]


admin.site.register(
    [models.AskingCount, models.CourseRanking, models.ImportedPair, models.Reliability, models.Shown, models.Standing],
    NamedByOthersAdmin,
)


admin.site.register(
    [
        models.CourseTraits,
        models.HintProfile,
        models.Inference,
        models.ModelState,
        models.Retraining,
        models.Soundness,
        models.TextScore,
        models.TrainingSettings,
    ],
    NamedByOthersAdmin,
)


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


@admin.register(models.Comparison)
class ComparisonAdmin(RecordAdmin):
    list_display = ["course", "first_policy", "second_policy", "started_at", "stopped_at"]
    fields = ["course", "first_policy", "second_policy", "started_at", "stopped_at"]


admin.site.register([models.Comment, models.Flag, models.LiveRound], RecordAdmin)
