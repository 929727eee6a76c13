"""Tossing a coin for each review.

Not for each student: then half of a class could have the worse policy all term, and carry that into their exams. A toss
for each review also needs far fewer students to show a difference.
"""

from hashlib import blake2s
from typing import NamedTuple

from peerlight.courses.availability.deadlines import has_closed
from peerlight.courses.models import Attempt
from tmpi_curation.comparison.marks import peer_activities, why_left_out
from tmpi_curation.comparison.wording import NOTICE
from tmpi_curation.models import Comparison, Pool


class Arm(NamedTuple):
    comparison_id: int | None = None
    policy: str = ""


NO_ARM = Arm()


def comparison_for(attempt: Attempt) -> Comparison | None:
    """The one that a review would join now. It costs no query in a course that runs none."""
    member = attempt.member
    if not member.course.runs_study or member.is_test:
        return None
    activity = peer_activities(member.course_id).filter(pk=attempt.activity_id).first()
    return Comparison.running_in(member.course_id) if activity and not why_left_out(activity) else None


def arm_for(attempt: Attempt) -> Arm:
    """The same at each call, so that a review which has to wait does not get a second toss."""
    if (comparison := comparison_for(attempt)) is None:
        return NO_ARM
    # Until the worker has built both shortlists, the two arms would be shown the same.
    built = Pool.objects.filter(pk=attempt.question_id, shortlist__alternatives__has_keys=list(comparison.policies))
    if not built.exists():
        return NO_ARM
    toss = blake2s(str(attempt.pk).encode(), key=comparison.seed.encode()).digest()[0] % 2
    return Arm(comparison.pk, comparison.policies[toss])


def notice_for(attempt: Attempt) -> str | None:
    """What the student is told, from the first step until they have finished."""
    if attempt.finished_at:
        return None
    if attempt.answered_at and hasattr(attempt.explanation, "review"):
        return str(NOTICE) if attempt.explanation.review.comparison_id else None
    return str(NOTICE) if comparison_for(attempt) and not has_closed(attempt.activity) else None
