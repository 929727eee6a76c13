"""Many students' grades on a course's assignments, for staff, in a fixed number of queries."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from django.db.models import QuerySet

from peerlight.courses.availability.deadlines import Window
from peerlight.courses.grading.course_grades import CourseGrade, course_grade
from peerlight.courses.grading.grades import Grade, Grading
from peerlight.courses.models import Activity, Assignment, Course, Member
from peerlight.courses.models.assignments import live_activities
from peerlight.courses.models.courses import counted


class Line(NamedTuple):
    student: Member
    # In the order of the gradebook's assignments.
    grades: list[tuple[Grade, Window]]
    # Its per cent is None where the gradebook holds only some assignments.
    total: CourseGrade


def students_of(course: Course) -> QuerySet[Member]:
    return course.members.filter(counted()).select_related("section").order_by("name", "pk")


class Gradebook:
    def __init__(self, course: Course, assignments: Iterable[Assignment] | None = None) -> None:
        """By default, every assignment that students can see and that is not empty."""
        self.course, self.is_whole_course = course, assignments is None
        chosen = course.assignments.filter(is_archived=False, is_published=True) if assignments is None else assignments
        by_id = {assignment.pk: assignment for assignment in chosen}
        self.activities: defaultdict[int, list[Activity]] = defaultdict(list)
        for activity in live_activities(by_id).select_related("question"):
            activity.assignment = by_id[activity.assignment_id]
            self.activities[activity.assignment_id].append(activity)
        self.assignments = [each for each in by_id.values() if assignments is not None or self.activities[each.pk]]

    def lines(self, students: Sequence[Member]) -> Iterator[Line]:
        grading = Grading({a: self.activities[a.pk] for a in self.assignments}, [student.pk for student in students])
        for student in students:
            grades = [(grading.for_staff(a, student.pk), grading.windows.of(a, student.pk)) for a in self.assignments]
            yield Line(student, grades, course_grade(grades if self.is_whole_course else [], self.course.drop_lowest))

    def line(self, student: Member) -> Line:
        return next(self.lines([student]))
