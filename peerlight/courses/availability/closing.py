"""Attempts that closing has finished: the student answered, stopped at the review, and has no time left."""

from collections.abc import Collection, Iterable

from django.db.models import Q, QuerySet

from peerlight.courses.availability.deadlines import Window, Windows, of_members
from peerlight.courses.models import Assignment, Attempt


def cut_short(assignments: Iterable[Assignment], member_ids: Collection[int] | None = None) -> QuerySet[Attempt]:
    closed = {assignment for assignment in assignments if Window(assignment).has_closed}
    if not closed:
        return Attempt.objects.none()
    windows, out_of_time = Windows(closed, member_ids), Q()
    for assignment in closed:
        with_time = [pk for pk in windows.with_more_time(assignment) if not windows.of(assignment, pk).has_closed]
        out_of_time |= Q(activity__assignment=assignment) & ~Q(member__in=with_time)
    return Attempt.objects.filter(out_of_time, of_members(member_ids), finished_at=None, answered_at__isnull=False)


def note_verdicts(assignments: Iterable[Assignment], member_ids: Collection[int] | None = None) -> None:
    """Call it before anyone may get more time. Closing told them whether they were right, so a later vote is marked."""
    telling = [assignment for assignment in assignments if assignment.reveal != Assignment.Reveal.NOT_YET]
    cut_short(telling, member_ids).filter(had_verdict=False).update(had_verdict=True)
