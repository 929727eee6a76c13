"""A course's assignments as one person finds them: what is due, and how far they or the class have come."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import Count, Q, QuerySet

from peerlight.courses.availability.closing import cut_short
from peerlight.courses.availability.deadlines import Window, Windows
from peerlight.courses.grading.course_grades import CourseGrade, course_grade
from peerlight.courses.grading.grades import Grade, Grading, Outcome
from peerlight.courses.models import Activity, Assignment, Attempt, Member
from peerlight.courses.models.assignments import live_activities
from peerlight.courses.models.courses import counted


@dataclass(frozen=True)
class Standing:
    """Safe to show the student: while the key is held back, nothing here depends on it."""

    window: Window
    activities: list[Activity]
    grade: Grade
    # Always, for staff.
    has_opened: bool

    @property
    def assignment(self) -> Assignment:
        return self.window.assignment

    @property
    def shown_assignment(self) -> Assignment | None:
        """A student may not read its instructions before it opens."""
        return self.assignment if self.has_opened else None

    @property
    def steps(self) -> list[tuple[Activity, Outcome | None]]:
        return [(activity, self.grade.outcomes.get(activity.pk)) for activity in self.activities]

    @property
    def next_activity(self) -> Activity | None:
        return next((activity for activity, outcome in self.steps if not (outcome and outcome.is_finished)), None)

    @property
    def is_to_do(self) -> bool:
        return bool(self.next_activity) and not self.window.has_closed and not self.grade.is_excused


def student_standings(member: Member, assignment_id: int | None = None) -> list[Standing]:
    """An assignment that has not opened is listed with no activities."""
    return standings_across([member], assignment_id, with_questions=True)


def standings_across(
    members: Sequence[Member], assignment_id: int | None = None, *, with_questions: bool = False
) -> list[Standing]:
    """For one person's memberships of any number of courses, soonest due first."""
    by_course = {member.course_id: member for member in members}
    # A site admin has no member of their own.
    member_ids = {member.course_id: member.pk or 0 for member in members}
    visible = _visible_to(members)
    assignments = {each.pk: each for each in (visible if assignment_id is None else visible.filter(pk=assignment_id))}
    windows = Windows(assignments.values(), member_ids.values(), {each.pk: each.extra_hours for each in members})
    opened = {pk for pk, each in assignments.items() if by_course[each.course_id].is_staff or each.has_opened}
    activities: dict[Assignment, list[Activity]] = {assignment: [] for assignment in assignments.values()}
    live = live_activities(opened).defer("audited_key")
    for activity in live.select_related("question") if with_questions else live:
        activity.assignment = assignment = assignments[activity.assignment_id]
        window = windows.of(assignment, member_ids[assignment.course_id])
        activity.extended_to, activity.extra_hours = window.extended_to, window.extra_hours
        activities[assignment].append(activity)
    grading, standings = Grading(activities, member_ids.values(), windows), []
    for assignment, own in activities.items():
        assignment.course, member_id = by_course[assignment.course_id].course, member_ids[assignment.course_id]
        grade = grading.for_student(assignment, member_id)
        standings.append(Standing(windows.of(assignment, member_id), own, grade, assignment.pk in opened))
    return standings


def _visible_to(members: Sequence[Member]) -> QuerySet[Assignment]:
    assignments = Assignment.objects.filter(course__in=[member.course_id for member in members], is_archived=False)
    return assignments.filter(
        Q(is_published=True) | Q(course__in=[each.course_id for each in members if each.is_staff])
    )


def total_of(standings: Sequence[Standing], member: Member) -> CourseGrade:
    own = [(each.grade, each.window) for each in standings if each.assignment.course_id == member.course_id]
    return course_grade(own, member.course.drop_lowest)


def finished_counts(activities: list[Activity]) -> dict[int, int]:
    """How many of the class have finished each activity. As in the gradebook, closing finishes an answered one.

    Leaving out those who do not count reads only an index, which is several times faster than a join.
    """
    if not activities:
        return {}
    others = Member.objects.filter(course=activities[0].assignment.course_id).exclude(counted())
    counts = Counter[int]()
    for attempts in Attempt.objects.filter(finished_at__isnull=False), cut_short(a.assignment for a in activities):
        of_class = attempts.filter(activity__in=activities).exclude(member__in=others)
        counts.update(dict(of_class.values_list("activity").annotate(number=Count("*"))))
    return counts
