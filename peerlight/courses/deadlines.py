"""When a student may work. Every write asks here."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from django.db.models import OuterRef, QuerySet, Subquery
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.translation import gettext as _

from peerlight.courses.errors import Refusal
from peerlight.courses.extensions import ACTIVITY_KINDS, ActivityKind
from peerlight.courses.models import Activity, Assignment, Extension, Member


@dataclass(frozen=True)
class Window:
    assignment: Assignment
    extended_to: datetime | None = None

    @property
    def due_at(self) -> datetime | None:
        """An extension never takes time away, even if the class's deadline later moves past it."""
        due_at = self.assignment.due_at
        return max(due_at, self.extended_to) if due_at and self.extended_to else due_at

    @property
    def has_closed(self) -> bool:
        # In UTC, since adding minutes to a local time goes wrong across a daylight-saving change.
        grace = timedelta(minutes=self.assignment.grace_minutes)
        return self.due_at is not None and timezone.now() > self.due_at.astimezone(UTC) + grace

    @property
    def shows_key(self) -> bool:
        """Whether a student who has finished may learn what is right, from a page, a tally or a grade."""
        reveal = self.assignment.reveal
        return reveal == Assignment.Reveal.ON_FINISHING or (reveal == Assignment.Reveal.AFTER_DUE and self.has_closed)


def visible_assignments(member: Member) -> QuerySet[Assignment]:
    assignments = Assignment.objects.filter(course_id=member.course_id, is_archived=False)
    return assignments if member.is_staff else assignments.filter(is_published=True)


def visible_activities(member: Member) -> QuerySet[Activity]:
    """With what the student's pages need, and their extension, in one query."""
    activities = Activity.objects.filter(
        assignment__course_id=member.course_id, assignment__is_archived=False, is_removed=False, kind__in=ACTIVITY_KINDS
    )
    if not member.is_staff:
        activities = activities.filter(assignment__is_published=True).exclude(assignment__opens_at__gt=timezone.now())
    extension = Extension.objects.filter(assignment=OuterRef("assignment"), member_id=member.pk or 0).values("due_at")
    return activities.select_related("assignment", "question__latest").annotate(extended_to=Subquery(extension))


def get_assignment(member: Member, assignment_id: int) -> Assignment:
    return get_object_or_404(visible_assignments(member), pk=assignment_id)


def get_activity(member: Member, activity_id: int, kind: ActivityKind | None = None) -> Activity:
    activities = visible_activities(member)
    return get_object_or_404(activities.filter(kind=kind.name) if kind else activities, pk=activity_id)


def window_of(activity: Activity) -> Window:
    """For an activity from `visible_activities`."""
    return Window(activity.assignment, activity.extended_to)


def require_open(activity: Activity) -> None:
    if window_of(activity).has_closed:
        raise Refusal(_("This assignment has closed. Ask your teacher if you need more time."))
