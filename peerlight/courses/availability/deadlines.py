"""When a student may work. Every write asks here."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import cached_property
from math import ceil

from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _

from peerlight.courses.errors import Refusal
from peerlight.courses.models import Activity, Assignment, Extension, Member

DAY = timedelta(days=1)


@dataclass(frozen=True)
class Window:
    """One student's deadlines or, with no extension and no extra hours, the class's."""

    assignment: Assignment
    extended_to: datetime | None = None
    extra_hours: int = 0

    @cached_property
    def due_at(self) -> datetime | None:
        """An extension never takes time away, even if the class's deadline later moves past it."""
        if self.assignment.due_at is None:
            return None
        # In UTC, since adding hours to a local time goes wrong across a daylight-saving change.
        due_at = self.assignment.due_at.astimezone(UTC) + timedelta(hours=self.extra_hours)
        return max(due_at, self.extended_to.astimezone(UTC)) if self.extended_to else due_at

    @cached_property
    def late_after(self) -> datetime | None:
        return self.due_at and self.due_at + timedelta(minutes=self.assignment.grace_minutes)

    @cached_property
    def closes_at(self) -> datetime | None:
        return self.late_after and self.late_after + timedelta(hours=self.assignment.late_hours)

    @property
    def has_closed(self) -> bool:
        """No more work is accepted, late or not."""
        return self.closes_at is not None and timezone.now() > self.closes_at

    @property
    def is_late(self) -> bool:
        """Work sent now is accepted, and marked late."""
        return self.days_late(timezone.now()) > 0 and not self.has_closed

    def days_late(self, moment: datetime) -> int:
        return ceil((moment - self.late_after) / DAY) if self.late_after and moment > self.late_after else 0


def key_release_time(assignment: Assignment) -> datetime | None:
    """When a key that was held back reached the class. None if it has not, or never was held back."""
    if assignment.key_released_at:
        return assignment.key_released_at
    window = Window(assignment)
    return window.closes_at if assignment.reveal == Assignment.Reveal.AFTER_DUE and window.has_closed else None


class Windows:
    """Many students' windows, from two queries that run only once one is asked for."""

    def __init__(
        self,
        assignments: Iterable[Assignment],
        member_ids: Collection[int] | None = None,
        extra_hours: Mapping[int, int] | None = None,
    ) -> None:
        """`extra_hours`, by member id, spares a query where the members are loaded already."""
        self._assignments, self._member_ids, self._known_hours = list(assignments), member_ids, extra_hours
        self._windows: dict[tuple[int, datetime | None, int], Window] = {}

    def of(self, assignment: Assignment, member_id: int) -> Window:
        terms = self._extensions.get((assignment.pk, member_id)), self._extra_hours.get(member_id, 0)
        if (key := (assignment.pk, *terms)) not in self._windows:
            self._windows[key] = Window(assignment, *terms)
        return self._windows[key]

    def with_more_time(self, assignment: Assignment) -> list[int]:
        """The ids of the members who have an extension or an accommodation."""
        return sorted({*self._extra_hours, *(member for owner, member in self._extensions if owner == assignment.pk)})

    @cached_property
    def _extensions(self) -> dict[tuple[int, int], datetime]:
        rows = Extension.objects.filter(of_members(self._member_ids), assignment__in=self._assignments)
        return {(a, m): due_at for a, m, due_at in rows.values_list("assignment", "member", "due_at")}

    @cached_property
    def _extra_hours(self) -> Mapping[int, int]:
        if self._known_hours is not None:
            return self._known_hours
        courses = {assignment.course_id for assignment in self._assignments}
        return dict(Member.objects.filter(course__in=courses, extra_hours__gt=0).values_list("pk", "extra_hours"))


def of_members(member_ids: Collection[int] | None) -> Q:
    """None stands for everyone."""
    return Q() if member_ids is None else Q(member__in=member_ids)


def window_of(activity: Activity) -> Window:
    """For an activity from `visible_activities`."""
    return Window(activity.assignment, activity.extended_to, activity.extra_hours)


def has_closed(activity: Activity) -> bool:
    """For the student who loaded it. An extension only adds time, so it is not looked up while the class has some."""
    return Window(activity.assignment).has_closed and window_of(activity).has_closed


def is_late(activity: Activity) -> bool:
    return Window(activity.assignment).days_late(timezone.now()) > 0 and window_of(activity).is_late


def require_open(activity: Activity) -> None:
    if has_closed(activity):
        raise Refusal(_("This assignment has closed. Ask your teacher if you need more time."))
