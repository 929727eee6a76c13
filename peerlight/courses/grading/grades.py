"""Grades, worked out from attempts and the current key whenever they are asked for."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cache, cached_property
from typing import NamedTuple

from django.db.models import Case, F, Q, When
from django.db.models.functions import Coalesce
from django.db.models.lookups import IsNull

from peerlight.courses.availability.deadlines import Window, Windows, key_release_time, of_members
from peerlight.courses.availability.held_keys import Hold, Holds, longest, own_hold
from peerlight.courses.grading.keys import keys_by_version
from peerlight.courses.models import Activity, Adjustment, Assignment, Attempt

SENT_AT = Coalesce("answered_at", "finished_at")
# For this many students, reading every time is quicker than building a query that picks some.
FEW = 5
# Takes an assignment and a member's id.
WindowFinder = Callable[[Assignment, int], Window]


class Parts(NamedTuple):
    """What an activity earned, in per cent of its one point, and the per cent of that which lateness cost."""

    completion: float
    first_answer: float
    final_answer: float
    penalty: int

    @property
    def points(self) -> float:
        return (self.completion + self.first_answer + self.final_answer) * (100 - self.penalty) / 10_000


class Outcome(NamedTuple):
    """How one student stands on one activity. The two answers are None until they finish, or where none is right."""

    # They finished it, or it closed for them after their first answer, which then stands.
    is_finished: bool
    first_is_right: bool | None
    final_is_right: bool | None
    has_switched: bool
    points: float
    parts: Parts
    days_late: int
    # They answered after a key that was held back had reached the class, or voted knowing how they had done.
    follows_key: bool
    # They made no attempt at explaining, so taking part earns nothing.
    lacks_explanation: bool
    attempt_id: int

    def without_verdict(self) -> "Outcome":
        return self._replace(first_is_right=None, final_is_right=None)

    def without_key(self) -> "Outcome":
        parts = self.parts._replace(first_answer=0, final_answer=0)
        return self.without_verdict()._replace(parts=parts, points=parts.points)


@dataclass
class Grade:
    """Each activity is worth one point. `points` and `possible` allow for dropped activities and an override."""

    size: int
    outcomes: dict[int, Outcome] = field(default_factory=dict)
    drop_lowest: int = 0
    # A teacher's figure, in per cent.
    override: float | None = None
    # The assignment does not count for this student, so its points mean nothing.
    is_excused: bool = False
    # While this lasts, the points for right answers are left out, since the student may not see the key.
    hold: Hold | None = None

    @property
    def is_withheld(self) -> bool:
        return self.hold is not None

    @property
    def possible(self) -> int:
        """Dropping always leaves one activity."""
        return max(self.size - self.drop_lowest, min(self.size, 1))

    @property
    def earned(self) -> float:
        return sum(sorted((outcome.points for outcome in self.outcomes.values()), reverse=True)[: self.possible])

    @property
    def earned_percent(self) -> float:
        return 100 * self.earned / self.possible if self.possible else 0

    @property
    def points(self) -> float:
        return self.earned if self.override is None else self.override * self.possible / 100

    @property
    def percent(self) -> float:
        return self.earned_percent if self.override is None else self.override

    @property
    def finished(self) -> int:
        return sum(outcome.is_finished for outcome in self.outcomes.values())

    @property
    def is_late(self) -> bool:
        return any(outcome.days_late for outcome in self.outcomes.values())

    @property
    def follows_key(self) -> bool:
        return any(outcome.follows_key for outcome in self.outcomes.values())

    @property
    def lacks_explanation(self) -> bool:
        return any(outcome.lacks_explanation for outcome in self.outcomes.values())

    @property
    def is_adjusted(self) -> bool:
        return self.is_excused or self.override is not None

    def changes_at(self, window: Window) -> datetime | None:
        """When it next changes with nobody doing anything: a hold ends, or closing makes a first answer stand."""
        if self.hold:
            return self.hold.until
        return window.closes_at if self.finished < len(self.outcomes) else None

    def is_worth_showing(self, window: Window) -> bool:
        """Not while it is a zero only because the student has yet to start."""
        return bool(self.outcomes) or self.is_adjusted or window.has_closed


def parts_for(
    assignment: Assignment,
    is_finished: bool,
    is_complete: bool,
    first: bool | None,
    final: bool | None,
    days_late: int,
    lacks_explanation: bool = False,
) -> Parts:
    """Nothing for being right until the student has finished, or the grade would give the key away."""
    return Parts(
        assignment.completion_weight * (0 if lacks_explanation else 1 if is_complete else 0.5),
        assignment.first_answer_weight * (is_finished and first is not False),
        assignment.final_answer_weight * (is_finished and final is not False),
        min(assignment.late_penalty * days_late, 100),
    )


class Grading:
    """The one assembly of a grade, for any assignments and students, in a fixed number of queries."""

    def __init__(
        self,
        activities: Mapping[Assignment, Sequence[Activity]],
        member_ids: Collection[int] | None,
        windows: Windows | None = None,
    ) -> None:
        """`activities` are those that count, by assignment. None stands for every member."""
        self._activities, self._member_ids = activities, member_ids
        self._every = [activity for own in activities.values() for activity in own]
        self.windows = windows or Windows(activities, member_ids)
        self._worked = grade_activities(self._every, member_ids, self.windows.of)
        rows = Adjustment.objects.filter(of_members(member_ids), assignment__in=list(activities))
        self._adjustments = {
            (assignment_id, member_id): (percent, is_excused)
            for assignment_id, member_id, percent, is_excused in rows.values_list(
                "assignment", "member", "percent", "is_excused"
            )
        }

    @classmethod
    def of(cls, assignment: Assignment, member_ids: Collection[int] | None = None) -> "Grading":
        return cls({assignment: list(assignment.live_activities())}, member_ids)

    @property
    def members(self) -> set[int]:
        """The ids of those who have work or an adjustment."""
        return {*self._worked, *(member_id for _assignment, member_id in self._adjustments)}

    def for_staff(self, assignment: Assignment, member_id: int) -> Grade:
        activities = self._activities[assignment]
        outcomes = self._worked[member_id].outcomes if member_id in self._worked else {}
        own = {activity.pk: outcomes[activity.pk] for activity in activities if activity.pk in outcomes}
        adjustment = self._adjustments.get((assignment.pk, member_id), (None, False))
        return Grade(len(activities), own, assignment.drop_lowest, *adjustment)

    def for_student(self, assignment: Assignment, member_id: int) -> Grade:
        """Safe to show them, here or in an LMS."""
        grade, window = self.for_staff(assignment, member_id), self.windows.of(assignment, member_id)
        own, holds = own_hold(window), {}
        for activity in self._activities[assignment]:
            outcome = grade.outcomes.get(activity.pk)
            elsewhere = self._holds.elsewhere(activity, member_id) if outcome else None
            if outcome and elsewhere and not own and self._had_result(activity, member_id, window):
                # Setting a question again takes back no grade that they have already been given.
                grade.outcomes[activity.pk] = outcome.without_verdict()
            elif activity.question_id and (hold := longest([own, elsewhere])):
                holds[activity.pk] = hold
        return withhold(grade, assignment, holds)

    @cached_property
    def _holds(self) -> Holds:
        return Holds((activity.question_id for activity in self._every), self._member_ids)

    def _had_result(self, activity: Activity, member_id: int, window: Window) -> bool:
        began = self._holds.began(activity, member_id)
        ended = self._finishing_times.get((activity.pk, member_id)) or window.closes_at
        return bool(began and ended and ended < began)

    @cached_property
    def _finishing_times(self) -> dict[tuple[int, int], datetime | None]:
        held = [activity for activity in self._every if self._holds.holders(activity)]
        attempts = Attempt.objects.filter(of_members(self._member_ids), activity__in=held)
        return {(a, m): moment for a, m, moment in attempts.values_list("activity", "member", "finished_at")}


def withhold(grade: Grade, assignment: Assignment, holds: Mapping[int, Hold]) -> Grade:
    """The same whatever the keys of the held activities are. `holds` is by activity id."""
    if not holds:
        return grade
    outcomes = {pk: outcome.without_key() if pk in holds else outcome for pk, outcome in grade.outcomes.items()}
    depends_on_key = assignment.completion_weight < 100 and not grade.is_adjusted
    return replace(grade, outcomes=outcomes, hold=longest(holds.values()) if depends_on_key else None)


def grade_assignment(
    assignment: Assignment, member_ids: Collection[int] | None = None, *, for_staff: bool = False
) -> defaultdict[int, Grade]:
    """By member id. Unless `for_staff`, each grade is safe to show its student."""
    grading = Grading.of(assignment, member_ids)
    grade = grading.for_staff if for_staff else grading.for_student
    grades = {member_id: grade(assignment, member_id) for member_id in grading.members}
    return defaultdict(lambda: grading.for_staff(assignment, 0), grades)


def grade_activities(
    activities: Iterable[Activity], member_ids: Collection[int] | None = None, window_for: WindowFinder | None = None
) -> defaultdict[int, Grade]:
    """By member id, over the given activities, whose `assignment` should be loaded. For staff: it uses the key.

    Two queries, and two more if some work is late or unfinished and `window_for` is not given.
    """
    by_id = {activity.pk: activity for activity in activities}
    assignments = {activity.assignment_id: activity.assignment for activity in by_id.values()}
    window_for = window_for or Windows(assignments.values(), member_ids).of
    live = {pk for pk, activity in by_id.items() if activity.is_live}
    keys = keys_by_version(list(assignments))

    @cache
    def score(assignment_id: int, *facts: bool | int | None) -> tuple[float, Parts]:
        parts = parts_for(assignments[assignment_id], *facts)  # type: ignore[arg-type]
        return parts.points, parts

    attempts = Attempt.objects.filter(of_members(member_ids), activity__in=by_id)
    rows = attempts.filter(Q(answered_at__isnull=False) | Q(finished_at__isnull=False)).values_list(
        *("pk", "member", "activity", "version", "first_choice", Coalesce("final_choice", "first_choice")),
        *("is_complete", IsNull(F("finished_at"), False), _follows_key(by_id.values()), "credit"),
        SENT_AT if member_ids and len(member_ids) <= FEW else _time_if_late(by_id.values()),
    )
    grades: defaultdict[int, Grade] = defaultdict(lambda: Grade(len(by_id)))
    for pk, member_id, activity_id, version_id, first_id, final_id, *progress in rows:
        is_complete, is_finished, follows, credit, sent_at = progress
        assignment = assignments[by_id[activity_id].assignment_id]
        is_finished = is_finished or window_for(assignment, member_id).has_closed
        key = keys.get(version_id) if is_finished else None
        first, final = (None, None) if key is None else (key.is_right(first_id), key.is_right(final_id))
        days_late = window_for(assignment, member_id).days_late(sent_at) if sent_at else 0
        is_complete = is_complete or activity_id in live
        lacks = bool(credit) and assignment.requires_explanation and credit in Attempt.WITHOUT_CREDIT
        points, parts = score(assignment.pk, is_finished, is_complete, first, final, days_late, lacks)
        has_switched = is_finished and first_id != final_id
        grades[member_id].outcomes[activity_id] = Outcome(
            is_finished, first, final, has_switched, points, parts, days_late, follows, lacks, pk
        )
    return grades


def _follows_key(activities: Collection[Activity]) -> Case:
    """Whether the answer or the vote came after the key. A live attempt's finishing time is not the student's doing."""
    live = [each.pk for each in activities if each.is_live]
    cases = [When(Q(had_verdict=True, is_complete=True) & ~Q(activity__in=live), then=True)]
    for assignment, own in _by_assignment(activities).items():
        if released_at := key_release_time(assignment):
            self_paced = [each.pk for each in own if each.question_id and not each.is_live]
            answered = Q(activity__in=[each.pk for each in own], answered_at__gt=released_at)
            voted = Q(activity__in=self_paced, is_complete=True, finished_at__gt=released_at)
            cases.append(When(answered | voted, then=True))
    return Case(*cases, default=False)


def _time_if_late(activities: Iterable[Activity]) -> Case:
    """When the work was sent, only if that is after the class's deadline. Reading every time is slow."""
    cases = []
    for assignment, own in _by_assignment(activities).items():
        if moment := Window(assignment).late_after:
            is_after = Q(answered_at__gt=moment) | Q(answered_at=None, finished_at__gt=moment)
            cases.append(When(Q(activity__in=[each.pk for each in own]) & is_after, then=SENT_AT))
    return Case(*cases, output_field=Attempt._meta.get_field("answered_at"))


def _by_assignment(activities: Iterable[Activity]) -> dict[Assignment, list[Activity]]:
    grouped = defaultdict(list)
    for activity in activities:
        grouped[activity.assignment].append(activity)
    return grouped
