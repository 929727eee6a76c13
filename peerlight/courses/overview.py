"""A course's assignments as one person finds them: what is due, and how far they or the class have come."""

from collections import defaultdict
from dataclasses import dataclass

from django.db.models import Count

from peerlight.courses.deadlines import Window, visible_activities, visible_assignments
from peerlight.courses.grades import Grade, Outcome, grade_activities
from peerlight.courses.models import Activity, Assignment, Attempt, Member
from peerlight.courses.models.courses import counted


@dataclass(frozen=True)
class Standing:
    window: Window
    activities: list[Activity]
    grade: Grade

    @property
    def assignment(self) -> Assignment:
        return self.window.assignment

    @property
    def steps(self) -> list[tuple[Activity, Outcome | None]]:
        return [(activity, self.grade.outcomes.get(activity.pk)) for activity in self.activities]

    @property
    def next_activity(self) -> Activity | None:
        return next((activity for activity, outcome in self.steps if not (outcome and outcome.is_finished)), None)


def student_standings(member: Member, assignment_id: int | None = None) -> list[Standing]:
    """An assignment that has not opened is listed with no activities."""
    assignments, activities = visible_assignments(member), visible_activities(member)
    if assignment_id:
        assignments, activities = assignments.filter(pk=assignment_id), activities.filter(assignment=assignment_id)
    by_assignment = defaultdict(list)
    for activity in activities:
        by_assignment[activity.assignment_id].append(activity)
    outcomes = grade_activities(activities, [member.pk])[member.pk].outcomes
    standings = []
    for assignment in assignments:
        own = by_assignment[assignment.pk]
        grade = Grade(len(own), {activity.pk: outcomes[activity.pk] for activity in own if activity.pk in outcomes})
        standings.append(Standing(Window(assignment, own[0].extended_to if own else None), own, grade))
    return standings


def finished_counts(activities: list[Activity]) -> dict[int, int]:
    """How many of the class have finished each activity."""
    attempts = Attempt.objects.filter(counted("member"), activity__in=activities, finished_at__isnull=False)
    return dict(attempts.values_list("activity").annotate(Count("pk")))
