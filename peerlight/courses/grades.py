"""Grades, worked out from attempts and the current key whenever they are asked for."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from django.db.models import Q

from peerlight.courses.models import Activity, Assignment, Attempt, Choice, QuestionVersion


class Outcome(NamedTuple):
    """How one student stands on one activity. The two answers are None until they finish, or where none is right."""

    is_finished: bool
    first_is_right: bool | None
    final_is_right: bool | None
    has_switched: bool
    points: float


@dataclass
class Grade:
    """Each activity is worth one point."""

    possible: int
    outcomes: dict[int, Outcome] = field(default_factory=dict)

    @property
    def points(self) -> float:
        return sum(outcome.points for outcome in self.outcomes.values())

    @property
    def percent(self) -> float:
        return 100 * self.points / self.possible if self.possible else 0

    @property
    def finished(self) -> int:
        return sum(outcome.is_finished for outcome in self.outcomes.values())


def points_for(
    assignment: Assignment, *, is_finished: bool, is_complete: bool, first: bool | None, final: bool | None
) -> float:
    """Nothing for being right until the student has finished, or the grade would give the key away."""
    percent = assignment.completion_weight * (1 if is_complete else 0.5)
    if is_finished:
        percent += assignment.first_answer_weight * (first is not False)
        percent += assignment.final_answer_weight * (final is not False)
    return percent / 100


def grade_activities(
    activities: Iterable[Activity], member_ids: Collection[int] | None = None
) -> defaultdict[int, Grade]:
    """By member id, over the given activities, whose `assignment` should be loaded. Three queries."""
    by_id = {activity.pk: activity for activity in activities}
    questions = [activity.question_id for activity in by_id.values()]
    correct = set(Choice.objects.filter(question__in=questions, is_correct=True).values_list("pk", flat=True))
    versions = QuestionVersion.objects.filter(question__in=questions).only("wording")
    keyed_versions = {version.pk for version in versions if not correct.isdisjoint(version.options)}
    attempts = Attempt.objects.filter(Q(answered_at__isnull=False) | Q(finished_at__isnull=False), activity__in=by_id)
    if member_ids is not None:
        attempts = attempts.filter(member__in=member_ids)
    grades: defaultdict[int, Grade] = defaultdict(lambda: Grade(len(by_id)))
    rows = attempts.values_list(
        "member", "activity", "version", "first_choice", "final_choice", "is_complete", Q(finished_at__isnull=False)
    )
    for member_id, activity_id, version_id, first_id, final_id, is_complete, is_finished in rows:
        activity = by_id[activity_id]
        is_marked = is_finished and version_id in keyed_versions
        first, final = (first_id in correct, final_id in correct) if is_marked else (None, None)
        points = points_for(
            activity.assignment, is_finished=is_finished, is_complete=is_complete, first=first, final=final
        )
        grades[member_id].outcomes[activity_id] = Outcome(
            is_finished, first, final, is_finished and first_id != final_id, points
        )
    return grades


def grade_assignment(assignment: Assignment, member_ids: Collection[int] | None = None) -> defaultdict[int, Grade]:
    return grade_activities(assignment.live_activities(), member_ids)
