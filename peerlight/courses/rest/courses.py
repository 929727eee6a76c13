from typing import Any

from rest_framework import serializers
from rest_framework.generics import ListAPIView

from peerlight.courses.access import EVERYONE, STAFF, memberships
from peerlight.courses.deadlines import get_assignment
from peerlight.courses.grades import grade_assignment
from peerlight.courses.models.courses import counted
from peerlight.courses.overview import student_standings
from peerlight.courses.rest.base import CourseEndpoint, Endpoint


class CourseSerializer(serializers.Serializer):
    id = serializers.IntegerField(source="course.pk")
    title = serializers.CharField(source="course.title")
    time_zone = serializers.CharField(source="course.time_zone")
    is_simulated = serializers.BooleanField(source="course.is_simulated")
    role = serializers.CharField()


class ActivitySerializer(serializers.Serializer):
    id = serializers.IntegerField()
    kind = serializers.CharField()
    title = serializers.CharField(source="__str__")
    question = serializers.IntegerField(source="question_id", allow_null=True)


class AssignmentSerializer(serializers.Serializer):
    id = serializers.IntegerField(source="assignment.pk")
    title = serializers.CharField(source="assignment.title")
    opens_at = serializers.DateTimeField(source="assignment.opens_at", allow_null=True)
    due_at = serializers.DateTimeField(
        source="window.due_at", allow_null=True, help_text="With your extension, if any."
    )
    has_closed = serializers.BooleanField(source="window.has_closed")
    activities = ActivitySerializer(many=True)
    finished = serializers.IntegerField(source="grade.finished")
    points = serializers.FloatField(source="grade.points")


class GradeSerializer(serializers.Serializer):
    member = serializers.IntegerField(source="member.pk")
    name = serializers.CharField(source="member.name")
    finished = serializers.IntegerField(source="grade.finished")
    points = serializers.FloatField(source="grade.points")
    possible = serializers.IntegerField(source="grade.possible")


class Courses(Endpoint, ListAPIView):
    """The courses that you belong to."""

    serializer_class = CourseSerializer

    def get_queryset(self) -> Any:
        return memberships(self.request.user).order_by("course")


class Assignments(CourseEndpoint, ListAPIView):
    """A course's assignments, with your own progress."""

    roles = EVERYONE
    serializer_class = AssignmentSerializer

    def get_queryset(self) -> Any:
        return student_standings(self.member)


class Grades(CourseEndpoint, ListAPIView):
    """Each student's progress and grade on one assignment."""

    roles = STAFF
    serializer_class = GradeSerializer

    def get_queryset(self) -> Any:
        return self.member.course.members.filter(counted()).order_by("pk")

    def paginate_queryset(self, queryset: Any) -> Any:
        assignment = get_assignment(self.member, self.kwargs["assignment_id"])
        students = super().paginate_queryset(queryset) or []
        grades = grade_assignment(assignment, [student.pk for student in students])
        return [{"member": student, "grade": grades[student.pk]} for student in students]
