from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponseBase
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers, status
from rest_framework.generics import ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from peerlight.courses.availability.deadlines import Window
from peerlight.courses.grading import adjustments, exports
from peerlight.courses.grading.gradebook import Gradebook, students_of
from peerlight.courses.grading.gradebook_views import export
from peerlight.courses.grading.grades import Grade
from peerlight.courses.grading.views import get_student
from peerlight.courses.models import Adjustment, AuditEntry, Extension, Member
from peerlight.courses.models.assignments import validate_year
from peerlight.courses.web.access import STAFF, TEACHERS
from peerlight.courses.web.downloads import MEDIA_TYPES, TABLE_TYPES
from peerlight.courses.web.endpoints import MEMBER_FILTERS, AssignmentEndpoint, CourseEndpoint, CourseTime, FileEndpoint
from peerlight.courses.web.filters import chosen_members
from peerlight.courses.writes.basis_serializers import BasedSerializer


class MarkSerializer(serializers.Serializer):
    assignment = serializers.IntegerField()
    finished = serializers.IntegerField()
    points = serializers.FloatField()
    possible = serializers.IntegerField()
    is_excused = serializers.BooleanField()
    is_overridden = serializers.BooleanField()
    is_late = serializers.BooleanField()
    follows_key = serializers.BooleanField(help_text="Some answer came after the key had reached the class.")
    lacks_explanation = serializers.BooleanField(
        help_text="Some answer earns nothing for taking part, for want of one."
    )


class GradeSerializer(MarkSerializer):
    member = serializers.IntegerField()
    name = serializers.CharField()


class CourseGradeSerializer(serializers.Serializer):
    member = serializers.IntegerField()
    name = serializers.CharField()
    percent = serializers.FloatField(allow_null=True, help_text="Null while no assignment counts.")
    dropped = serializers.ListField(child=serializers.IntegerField(), help_text="Assignments left out as lowest.")
    grades = MarkSerializer(many=True)


class ExtensionSerializer(BasedSerializer):
    merges = False

    member = serializers.IntegerField(source="member_id", read_only=True)
    due_at = CourseTime(validators=[validate_year])


class OverrideSerializer(BasedSerializer, serializers.ModelSerializer):
    merges = False

    percent = serializers.FloatField(min_value=0, max_value=100, default=None, allow_null=True)

    class Meta:
        model = Adjustment
        fields = ["member", "percent", "is_excused", "reason"]
        read_only_fields = ["member"]

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        has_percent = attrs["percent"] is not None and 0 <= attrs["percent"] <= 100
        if has_percent == attrs.get("is_excused", False):
            raise serializers.ValidationError("Give either percent, or is_excused as true.")
        return attrs if has_percent else attrs | {"percent": None}


class AuditEntrySerializer(serializers.ModelSerializer):
    kind = serializers.CharField()

    class Meta:
        model = AuditEntry
        fields = ["id", "at", "kind", "assignment", "member", "subject", "before", "after", "reason", "actor_name"]


def _mark(grade: Grade, window: Window) -> dict[str, object]:
    facts = ("finished", "points", "possible", "is_excused", "is_late", "follows_key", "lacks_explanation")
    others = {"assignment": window.assignment.pk, "is_overridden": grade.override is not None}
    return {name: getattr(grade, name) for name in facts} | others


class StudentList(AssignmentEndpoint, ListAPIView):
    roles = STAFF

    def get_queryset(self) -> QuerySet[Member]:
        return chosen_members(self.request, students_of(self.member.course)).order_by("pk")


@extend_schema(parameters=MEMBER_FILTERS)
class Grades(StudentList):
    """Each student's progress and grade on one assignment, whether or not they may see it yet."""

    serializer_class = GradeSerializer

    def paginate_queryset(self, queryset: Any) -> Any:
        lines = Gradebook(self.member.course, [self.assignment]).lines(super().paginate_queryset(queryset) or [])
        return [{"member": line.student.pk, "name": line.student.name} | _mark(*line.grades[0]) for line in lines]


@extend_schema(parameters=MEMBER_FILTERS)
class CourseGrades(StudentList):
    """Each student's course grade, and their grade on each assignment that students can see."""

    serializer_class = CourseGradeSerializer

    def paginate_queryset(self, queryset: Any) -> Any:
        return [
            {"member": student.pk, "name": student.name, "percent": total.percent, "dropped": sorted(total.dropped)}
            | {"grades": [_mark(*each) for each in grades]}
            for student, grades, total in Gradebook(self.member.course).lines(super().paginate_queryset(queryset) or [])
        ]


class Extensions(AssignmentEndpoint, ListAPIView):
    """Who has a due time of their own."""

    roles = STAFF
    serializer_class = ExtensionSerializer

    def get_queryset(self) -> QuerySet[Extension]:
        return self.assignment.extensions.order_by("member")


class Overrides(AssignmentEndpoint, ListAPIView):
    """Whose grade a teacher has set, and who is excused."""

    roles = STAFF
    serializer_class = OverrideSerializer

    def get_queryset(self) -> QuerySet[Adjustment]:
        return self.assignment.adjustments.order_by("member")


class StudentEndpoint(AssignmentEndpoint):
    @property
    def student(self) -> Member:
        return get_student(self.member, self.kwargs["member_id"])


class OneExtension(StudentEndpoint):
    """Gives a student a later due time, or withdraws it."""

    roles = writing_roles = STAFF
    serializer_class = ExtensionSerializer

    def put(self, request: Request, **kwargs: Any) -> Response:
        assignment, student = self.assignment, self.student
        stored = assignment.extensions.filter(member=student)
        adjustments.extend(
            assignment, student, self.validated(ExtensionSerializer, stored.first() or Extension())["due_at"]
        )
        return Response(self.get_serializer(stored.get()).data)

    def delete(self, request: Request, **kwargs: Any) -> Response:
        adjustments.extend(self.assignment, self.student, None)
        return Response(status=status.HTTP_204_NO_CONTENT)


class OneOverride(StudentEndpoint):
    """Sets a student's grade or excuses them. Deleting goes back to the calculated grade."""

    roles = TEACHERS
    serializer_class = OverrideSerializer

    def put(self, request: Request, **kwargs: Any) -> Response:
        assignment, student = self.assignment, self.student
        asked = self.validated(
            OverrideSerializer, assignment.adjustments.filter(member=student).first() or Adjustment()
        )
        adjustments.adjust(assignment, student, asked["percent"], asked["reason"])
        return Response(self.get_serializer(assignment.adjustments.get(member=student)).data)

    def delete(self, request: Request, **kwargs: Any) -> Response:
        adjustments.restore(self.assignment, self.student)
        return Response(status=status.HTTP_204_NO_CONTENT)


class AuditTrail(CourseEndpoint, ListAPIView):
    """Every change that bears on grades, newest first."""

    roles = STAFF
    serializer_class = AuditEntrySerializer

    def get_queryset(self) -> QuerySet[AuditEntry]:
        return self.member.course.audit_entries.all()


export_schema = extend_schema(
    parameters=[
        OpenApiParameter("type", str, enum=TABLE_TYPES, default="csv"),
        OpenApiParameter("assignment", int, description="Only this one."),
        *MEMBER_FILTERS,
    ],
    responses={(200, "text/csv"): OpenApiTypes.BINARY, (200, MEDIA_TYPES["xlsx"]): OpenApiTypes.BINARY},
)


class GradebookExport(FileEndpoint):
    """The gradebook as a file."""

    @export_schema
    def get(self, request: Request, **kwargs: Any) -> HttpResponseBase:
        return export(request, self.member, exports.gradebook_file)


class AnswersExport(FileEndpoint):
    """Every answer as a file."""

    @export_schema
    def get(self, request: Request, **kwargs: Any) -> HttpResponseBase:
        return export(request, self.member, exports.answers_file)
