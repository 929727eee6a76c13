"""This feature's kinds of activity and of job."""

from collections.abc import Iterable

from django.utils.translation import gettext_lazy as _

from highlights.models import QuestionLink
from peerlight.courses.models.activity_kinds import ActivityKind
from peerlight.jobs.kinds import FAST, NIGHTLY, JobKind

# The kind of `StoredModel`. Its scope is a course's id.
COMPREHENSION = "comprehension"


def _courses_with_linked_questions(course_id: int | None) -> Iterable[int]:
    links = QuestionLink.objects.filter(reading__course=course_id) if course_id else QuestionLink.objects.all()
    return links.values_list("reading__course", flat=True).distinct()


QUIZ = ActivityKind("quiz", _("Quiz question"), "peerlight:quiz", "peerlight:quiz_report", order=20)
LATER_QUIZ = ActivityKind("later", _("Later quiz, to measure retention"), "peerlight:quiz", "peerlight:quiz_report")
READING = ActivityKind(
    "reading",
    _("Reading"),
    "peerlight:assigned_reading",
    "peerlight:assigned_report",
    "peerlight:add_readings",
    _("Add a reading"),
)

IMPORT_READING = JobKind("import_reading", _("Import reading"), "highlights.readings.import_job.import_upload")
STUDY_READING = JobKind(
    "study_reading",
    _("Find a reading's key sentences"),
    "highlights.predictions.matching.study",
    delay_seconds=5,
    works_on="peerlight_highlights.Reading",
)
PREDICT_STUDENT = JobKind(
    "predict_student",
    _("Predict for a student"),
    "highlights.predictions.forecasting.for_student",
    FAST,
    delay_seconds=5,
)
PREDICT_COURSE = JobKind(
    "predict_course",
    _("Predict for a class"),
    "highlights.predictions.forecasting.for_course",
    delay_seconds=2,
    works_on="peerlight_courses.Course",
)
REFIT_COMPREHENSION = JobKind(
    "refit_comprehension",
    _("Refit and evaluate comprehension"),
    "highlights.predictions.refitting.refit",
    NIGHTLY,
    retraining_scopes=_courses_with_linked_questions,
    inputs="highlights.predictions.nightly_inputs.of_course",
    works_on="peerlight_courses.Course",
)
