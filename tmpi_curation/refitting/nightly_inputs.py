"""What the nightly refit of a course reads, so that a night can tell that nothing has changed."""

from collections.abc import Iterable

from django.db.models.functions import MD5

from peerlight.conf import options
from peerlight.courses.models import Choice, Course, Member, Question, ReferenceText
from peerlight.jobs.models import StoredModel
from tmpi_curation.models import Comparison, CourseRanking, Explanation, ImportedPair, ModelState, Review
from tmpi_curation.scoring.versions import KIND
from tmpi_curation.text.soundness.heads import shipped_version


def of_course(scope: str) -> list[Iterable[object]]:
    course_id = int(scope)
    discipline = Course.objects.filter(pk=course_id).values_list("discipline", flat=True)
    explanations = Explanation.objects.filter(question__course=course_id)
    settings = CourseRanking.of(course_id)
    return [
        discipline,
        [settings.method, settings.policy],
        Comparison.objects.filter(course=course_id, stopped_at=None).values_list("pk"),
        Member.objects.filter(course=course_id).values_list("pk", "role", "is_active", "is_test"),
        Question.objects.filter(course=course_id).values_list("pk", "latest"),
        Choice.objects.filter(question__course=course_id).values_list("pk", "is_correct"),
        explanations.values_list("pk", "origin", "is_shared", "verdict", "decision", "attempt__finished_at"),
        Review.objects.filter(own__question__course=course_id).values_list("pk", "chosen"),
        ImportedPair.objects.filter(winner__question__course=course_id).values_list("pk"),
        StoredModel.objects.filter(kind=KIND, scope__in=discipline, is_active=True).values_list("pk"),
        [options.ENTAILMENT_MODEL, shipped_version()],
        ReferenceText.objects.filter(course=course_id).values_list("pk", MD5("text")),
        # A model that failed to load is tried again, and one that has come back has texts to catch up on.
        ModelState.objects.filter(state=ModelState.State.FAILED).values_list("pk", "failures"),
    ]
