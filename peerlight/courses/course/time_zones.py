"""Correcting a course's time zone, where its deadlines keep either their clock time or their moment."""

from datetime import UTC, datetime
from zoneinfo import ZoneInfo

from django.db import models
from django.utils.translation import gettext_lazy as _

from peerlight.courses.assignments.arranging import regrade, save_assignment
from peerlight.courses.grading import audit
from peerlight.courses.models import Assignment, Course


class Keep(models.TextChoices):
    CLOCK = "clock", _("Deadlines kept their clock time.")
    MOMENT = "moment", _("Deadlines kept their moment.")


def latest_time(course: Course) -> datetime | None:
    """An opening or due time to show the effect on. None if there is nothing that the choice would change."""
    times = course.assignments.values_list("opens_at", "due_at")
    return max((moment for pair in times for moment in pair if moment), default=None)


def follow_zone(before: Course, after: Course, keep: Keep) -> None:
    if before.time_zone == after.time_zone:
        return
    change = {"before": before.time_zone, "after": after.time_zone, "reason": str(keep.label)}
    audit.record(after.pk, audit.Kind.SETTING, subject="time_zone", **change)
    if keep == Keep.CLOCK:
        for assignment in after.assignments.all():
            _move_assignment(assignment, before.zone, after.zone)
            _move_extensions(assignment, before.zone, after.zone)


def same_clock_time(moment: datetime, old: ZoneInfo, new: ZoneInfo) -> datetime:
    """A time that the new zone skips falls just after the gap, and one that it repeats is the first of the two."""
    return moment.astimezone(old).replace(tzinfo=new, fold=0).astimezone(UTC)


def _move_assignment(assignment: Assignment, old: ZoneInfo, new: ZoneInfo) -> None:
    length = assignment.opens_at and assignment.due_at and assignment.due_at - assignment.opens_at
    opens_at, due_at = (each and same_clock_time(each, old, new) for each in (assignment.opens_at, assignment.due_at))
    # A clock change between the two can put them out of order.
    if length and opens_at and due_at and due_at <= opens_at:
        due_at = opens_at + length
    assignment.opens_at, assignment.due_at = opens_at, due_at
    save_assignment(assignment)


def _move_extensions(assignment: Assignment, old: ZoneInfo, new: ZoneInfo) -> None:
    moved = []
    for extension in assignment.extensions.all():
        before, extension.due_at = extension.due_at, same_clock_time(extension.due_at, old, new)
        if extension.due_at != before:
            about = {"assignment": assignment, "member_id": extension.member_id}
            audit.record(assignment.course_id, audit.Kind.EXTENSION, before=before, after=extension.due_at, **about)
            moved.append(extension)
    if moved:
        assignment.extensions.bulk_update(moved, ["due_at"], batch_size=200)
        regrade(assignment)
