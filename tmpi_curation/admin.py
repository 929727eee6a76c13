from django.contrib import admin
from django.urls import reverse

from peerlight.admin import NamedByOthersAdmin, RecordAdmin
from tmpi_curation import models
from tmpi_curation.apps import import_from_parts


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
        models.ModelState,
        models.Retraining,
        models.TextScore,
        models.TrainingSettings,
    ],
    NamedByOthersAdmin,
)


import_from_parts("admin")
