"""This feature's kinds of activity and of job. They lie below the folders, since many of those queue the same jobs."""

from collections.abc import Iterable
from datetime import timedelta

from django.utils.translation import gettext_lazy as _

from peerlight.conf import options
from peerlight.courses.models import Course
from peerlight.courses.models.activity_kinds import ActivityKind
from peerlight.jobs.kinds import FAST, NIGHTLY, JobKind


def _courses_with_explanations(course_id: int | None) -> Iterable[int]:
    courses = Course.objects.filter(pk=course_id) if course_id else Course.objects.all()
    return courses.filter(questions__explanations__isnull=False).distinct().values_list("pk", flat=True)


def _disciplines_to_retrain(course_id: int | None) -> Iterable[str]:
    if not options.ENCODER:
        return []
    courses = Course.objects.filter(pk__in=_courses_with_explanations(course_id), is_simulated=False)
    return courses.order_by("discipline").values_list("discipline", flat=True).distinct()


PEER_QUESTION = ActivityKind(
    "peer", _("Peer instruction"), "peerlight:peer_question", "peerlight:peer_activity_report", order=10
)
LIVE_QUESTION = ActivityKind(
    "live", _("Live in class"), "peerlight:peer_question", "peerlight:live_console", order=30, is_live=True
)

REFIT_QUESTION = JobKind(
    "refit_question",
    _("Rank question"),
    "tmpi_curation.refitting.jobs.refit_question",
    FAST,
    delay_seconds=1,
    works_on="peerlight_courses.Question",
)
JUDGE_QUESTION = JobKind(
    "judge_question",
    _("Judge soundness"),
    "tmpi_curation.judging.jobs.judge_question",
    delay_seconds=5,
    works_on="peerlight_courses.Question",
)
REFIT_COURSE = JobKind(
    "refit_course",
    _("Rank course"),
    "tmpi_curation.refitting.jobs.refit_course",
    NIGHTLY,
    retraining_scopes=_courses_with_explanations,
    inputs="tmpi_curation.refitting.nightly_inputs.of_course",
    works_on="peerlight_courses.Course",
)
RETRAIN_TEXTS = JobKind(
    "retrain_texts",
    _("Retrain text model"),
    "tmpi_curation.scoring.retraining.retrain_discipline",
    NIGHTLY,
    retraining_scopes=_disciplines_to_retrain,
    may_take=timedelta(hours=12),
)
# Its first run downloads the encoder.
CATCH_UP = JobKind(
    "catch_up", _("Load text models"), "tmpi_curation.refitting.jobs.catch_up", FAST, may_take=timedelta(minutes=30)
)

# Jobs that write a course's explanations, or their scores, take turns in this lane of its lock.
EXPLANATIONS_LANE = "explanations"
