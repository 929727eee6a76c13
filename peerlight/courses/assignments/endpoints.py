from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.generics import ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from peerlight.courses.assignments import arranging
from peerlight.courses.assignments.arranging import assignable_questions
from peerlight.courses.assignments.forms import AddQuestionsForm, AssignmentForm, question_kinds
from peerlight.courses.assignments.overview import Standing, student_standings
from peerlight.courses.availability.visibility import visible_activities
from peerlight.courses.models import Activity, Assignment
from peerlight.courses.models.assignments import validate_year
from peerlight.courses.web.access import TEACHERS
from peerlight.courses.web.endpoints import AssignmentEndpoint, CourseTime, Id
from peerlight.courses.writes.basis_serializers import BasedSerializer


class ActivitySerializer(serializers.Serializer):
    id = serializers.IntegerField()
    kind = serializers.CharField()
    title = serializers.CharField(source="__str__")
    question = serializers.IntegerField(source="question_id", allow_null=True)


class AssignmentSettingsSerializer(BasedSerializer, serializers.ModelSerializer):
    opens_at = CourseTime(required=False, allow_null=True, validators=[validate_year])
    due_at = CourseTime(required=False, allow_null=True, validators=[validate_year])

    class Meta:
        model = Assignment
        fields = AssignmentForm.Meta.fields


class AssignmentSerializer(serializers.Serializer):
    id = serializers.IntegerField(source="assignment.pk")
    title = serializers.CharField(source="assignment.title")
    opens_at = serializers.DateTimeField(source="assignment.opens_at", allow_null=True)
    due_at = serializers.DateTimeField(
        source="window.due_at", allow_null=True, help_text="With any extra time of yours."
    )
    closes_at = serializers.DateTimeField(source="window.closes_at", allow_null=True)
    has_closed = serializers.BooleanField(source="window.has_closed")
    activities = ActivitySerializer(many=True)
    finished = serializers.IntegerField(source="grade.finished")
    points = serializers.FloatField(source="grade.points")
    possible = serializers.IntegerField(source="grade.possible")
    is_excused = serializers.BooleanField(source="grade.is_excused")
    is_withheld = serializers.BooleanField(
        source="grade.is_withheld", help_text="Points for right answers are left out until the key is shown."
    )
    lacks_explanation = serializers.BooleanField(
        source="grade.lacks_explanation", help_text="Some answer earns nothing for taking part, for want of one."
    )
    settings = AssignmentSettingsSerializer(
        source="shown_assignment", allow_null=True, help_text="Null until it opens."
    )


class NewActivitiesSerializer(serializers.Serializer):
    questions = serializers.ListField(child=Id(), min_length=1, max_length=1000)
    kind = serializers.CharField(required=False, help_text="How to ask them. By default, as peer instruction.")


class MoveSerializer(serializers.Serializer):
    steps = serializers.IntegerField(min_value=-10_000, max_value=10_000, help_text="Negative moves it earlier.")


class StandingEndpoint(AssignmentEndpoint):
    def standing(self, assignment_id: int) -> Standing:
        if not (standings := student_standings(self.member, assignment_id)):
            raise Http404
        return standings[0]

    def saved(self, assignment: Assignment) -> Any:
        """Applies the request's settings, under the same rules as the form."""
        stored = assignment if assignment.pk else None
        settings = AssignmentSettingsSerializer(
            stored, data=self.request.data, partial=bool(stored), context=self.get_serializer_context()
        )
        settings.is_valid(raise_exception=True)
        vars(assignment).update(settings.validated_data)
        try:
            assignment.clean()
            assignment.validate_constraints()
        except ValidationError as error:
            raise serializers.ValidationError({"non_field_errors": error.messages}) from error
        return self.get_serializer(self.standing(arranging.save_assignment(assignment).pk)).data


class Assignments(StandingEndpoint, ListAPIView):
    """A course's assignments, with your own progress."""

    serializer_class = AssignmentSerializer

    def get_queryset(self) -> Any:
        return student_standings(self.member)

    @extend_schema(request=AssignmentSettingsSerializer, responses={201: AssignmentSerializer})
    def post(self, request: Request, **kwargs: Any) -> Response:
        return Response(self.saved(Assignment(course=self.member.course)), status.HTTP_201_CREATED)


class OneAssignment(StandingEndpoint):
    """Deleting hides it for everyone and keeps the answers."""

    serializer_class = AssignmentSerializer

    def get(self, request: Request, assignment_id: int, **kwargs: Any) -> Response:
        return Response(self.get_serializer(self.standing(assignment_id)).data)

    @extend_schema(request=AssignmentSettingsSerializer)
    def patch(self, request: Request, **kwargs: Any) -> Response:
        return Response(self.saved(self.assignment))

    def delete(self, request: Request, **kwargs: Any) -> Response:
        arranging.archive_assignment(self.assignment)
        return Response(status=status.HTTP_204_NO_CONTENT)


class Activities(AssignmentEndpoint, ListAPIView):
    """An assignment's activities, in order. Posting adds questions of the course at the end."""

    serializer_class = ActivitySerializer

    def get_queryset(self) -> QuerySet[Activity]:
        return visible_activities(self.member).filter(assignment=self.assignment)

    @extend_schema(request=NewActivitiesSerializer, responses={204: None})
    def post(self, request: Request, **kwargs: Any) -> Response:
        assignment = self.assignment
        asked = {"kind": question_kinds()[0][0]} | self.validated(NewActivitiesSerializer)
        form = AddQuestionsForm(arranging.not_yet_in(assignment, assignable_questions(assignment.course)), asked)
        if not form.is_valid():
            raise serializers.ValidationError({name: list(map(str, errors)) for name, errors in form.errors.items()})
        questions = sorted(form.cleaned_data["questions"], key=lambda each: asked["questions"].index(each.pk))
        arranging.add_questions(assignment, questions, asked["kind"])
        return Response(status=status.HTTP_204_NO_CONTENT)


class OneActivity(AssignmentEndpoint):
    """Moves an activity, or drops it. A dropped one stops counting, and its answers are kept."""

    roles = TEACHERS
    serializer_class = MoveSerializer

    def get_object(self) -> Activity:
        return get_object_or_404(self.assignment.live_activities(), pk=self.kwargs["activity_id"])

    @extend_schema(responses={204: None})
    def patch(self, request: Request, **kwargs: Any) -> Response:
        arranging.move_activity(self.get_object(), self.validated(MoveSerializer)["steps"])
        return Response(status=status.HTTP_204_NO_CONTENT)

    def delete(self, request: Request, **kwargs: Any) -> Response:
        arranging.remove_activity(self.get_object())
        return Response(status=status.HTTP_204_NO_CONTENT)
