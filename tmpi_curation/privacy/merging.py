"""Explanations and reports, when one student's two places become one."""

from peerlight.courses.models import Member
from tmpi_curation.models import Explanation, Reliability
from tmpi_curation.privacy.erasing import carried_forward
from tmpi_curation.selection.reuse import holding_courses_of


def merge_members(kept: Member, absorbed: Member) -> None:
    """Each explanation goes with its attempt, and its votes and comments with it."""
    for member in (kept, absorbed):
        Explanation.objects.filter(attempt__member=member).update(author=member)
    with holding_courses_of(carried_forward(absorbed)):
        carried_forward(absorbed).update(author=kept)
    absorbed.flags.exclude(explanation__in=kept.flags.values("explanation")).update(reporter=kept)
    Reliability.objects.filter(member=absorbed).delete()
