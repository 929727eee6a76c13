from typing import Any, TypeVar

from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.generics import ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from peerlight.courses.access import STAFF
from peerlight.courses.questions import get_question
from peerlight.courses.rest.base import CourseEndpoint
from peerlight.courses.rest.questions import VersionSerializer
from tmpi_curation.models import Explanation
from tmpi_curation.reports.course import summarise_questions
from tmpi_curation.reports.filters import ExplanationFilter, SectionFilter
from tmpi_curation.reports.question import report_on

Filter = TypeVar("Filter", bound=SectionFilter)


def parameters_of(form: type[SectionFilter]) -> list[OpenApiParameter]:
    return [
        OpenApiParameter(name, description=field.help_text or field.label or "")
        for name, field in form.base_fields.items()
    ]


def checked(form: Filter) -> Filter:
    if not form.is_valid():
        raise serializers.ValidationError(
            {name: [str(error) for error in errors] for name, errors in form.errors.items()}
        )
    return form


class TallySerializer(serializers.Serializer):
    choice = serializers.IntegerField(source="option.id")
    is_correct = serializers.BooleanField()
    first = serializers.IntegerField(help_text="How many gave it as their first answer.")
    second = serializers.IntegerField()


class DecisionSerializer(serializers.Serializer):
    decision = serializers.ChoiceField(
        Explanation.Decision.choices, allow_blank=True, help_text="Empty leaves it to screening."
    )


class ExplanationSerializer(DecisionSerializer):
    id = serializers.IntegerField()
    choice = serializers.IntegerField(source="choice_id", allow_null=True)
    author = serializers.IntegerField(source="author_id", allow_null=True)
    origin = serializers.CharField()
    text = serializers.CharField()
    is_shared = serializers.BooleanField()
    is_showable = serializers.BooleanField()
    is_rested = serializers.BooleanField()
    withheld_for = serializers.CharField()
    times_shown = serializers.IntegerField(source="standing.times_shown", allow_null=True)
    times_chosen = serializers.IntegerField(source="standing.times_chosen", allow_null=True)
    score = serializers.FloatField(source="standing.score", allow_null=True)
    sd = serializers.FloatField(source="standing.sd", allow_null=True)


class TransitionSerializer(serializers.Serializer):
    name = serializers.CharField()
    students = serializers.IntegerField()


class BestSerializer(serializers.Serializer):
    choice = serializers.IntegerField(source="tally.option.id", allow_null=True)
    explanations = ExplanationSerializer(many=True)


class ReportSerializer(serializers.Serializer):
    question = VersionSerializer(source="question.version")
    answered = serializers.IntegerField()
    finished = serializers.IntegerField()
    choices = TallySerializer(many=True, source="tallies")
    transitions = TransitionSerializer(many=True)
    best = BestSerializer(many=True)
    rested = ExplanationSerializer(many=True)


class SummarySerializer(serializers.Serializer):
    question = serializers.IntegerField(source="question.pk")
    title = serializers.CharField(source="question.title")
    students = serializers.IntegerField()
    first_right_percent = serializers.FloatField(allow_null=True)
    second_right_percent = serializers.FloatField(allow_null=True)


class Summaries(CourseEndpoint, ListAPIView):
    """Each question that has explanations, as of its last refit."""

    roles = STAFF
    serializer_class = SummarySerializer

    def get_queryset(self) -> Any:
        return summarise_questions(self.member.course)


class Report(CourseEndpoint):
    roles = STAFF
    serializer_class = ReportSerializer

    @extend_schema(operation_id="question_report")
    def get(self, request: Request, course_id: int, question_id: int) -> Response:
        """First and second answers, the transitions, and the most convincing explanations for each choice."""
        return Response(self.get_serializer(report_on(get_question(self.member, question_id))).data)


@extend_schema(parameters=parameters_of(ExplanationFilter))
class Explanations(CourseEndpoint, ListAPIView):
    """A question's explanations, most convincing first. `show` is a choice's letter, `switched` or `unseen`."""

    roles = STAFF
    serializer_class = ExplanationSerializer

    def get_queryset(self) -> Any:
        question = get_question(self.member, self.kwargs["question_id"])
        return checked(ExplanationFilter(self.request.query_params, self.member.course, question)).explanations()
