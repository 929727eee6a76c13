from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.generics import ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from peerlight.courses.web.access import TEACHERS
from peerlight.courses.web.endpoints import CourseEndpoint, Problem
from tmpi_curation.comparison import wording
from tmpi_curation.comparison.results import findings_of
from tmpi_curation.comparison.running import start_comparison, stop_comparison
from tmpi_curation.models import Comparison


class PolicyField(serializers.CharField):
    def __init__(self) -> None:
        super().__init__(help_text=f"One of {', '.join(wording.NAMES)}.")

    def to_internal_value(self, data: Any) -> str:
        return serializers.ChoiceField(list(wording.NAMES)).run_validation(data)


class ComparisonSerializer(serializers.Serializer):
    id = serializers.IntegerField(read_only=True)
    first_policy = PolicyField()
    second_policy = PolicyField()
    started_at = serializers.DateTimeField(read_only=True)
    stopped_at = serializers.DateTimeField(read_only=True, allow_null=True)


class ArmShareSerializer(serializers.Serializer):
    turned = serializers.IntegerField()
    answers = serializers.IntegerField()


class EstimateSerializer(serializers.Serializer):
    first = ArmShareSerializer()
    second = ArmShareSerializer()
    students = serializers.IntegerField()
    interval = serializers.ListField(
        child=serializers.FloatField(),
        allow_null=True,
        help_text="Of the first policy's share less the second's, from -1 to 1. Null with too little data. "
        "The two intervals hold together 95% of the time, however often you ask.",
    )
    summary = serializers.CharField()


class FindingsSerializer(serializers.Serializer):
    comparison = ComparisonSerializer()
    wrong_to_right = EstimateSerializer()
    right_to_wrong = EstimateSerializer()


class Comparisons(CourseEndpoint, ListAPIView):
    """The course's comparisons of selection policies, newest first."""

    roles = TEACHERS
    serializer_class = ComparisonSerializer

    def get_queryset(self) -> Any:
        return self.member.course.comparisons.all()

    @extend_schema(request=ComparisonSerializer, responses={201: ComparisonSerializer, 409: Problem})
    def post(self, request: Request, course_id: int) -> Response:
        """Starts one. A question that it reaches can no longer earn marks for a right answer given after that."""
        started = start_comparison(self.member.course, **self.validated(ComparisonSerializer))
        return Response(ComparisonSerializer(started).data, status.HTTP_201_CREATED)


class ComparisonEndpoint(CourseEndpoint):
    roles = TEACHERS

    def comparison(self) -> Comparison:
        return get_object_or_404(self.member.course.comparisons, pk=self.kwargs["comparison_id"])


class Findings(ComparisonEndpoint):
    @extend_schema(responses=FindingsSerializer)
    def get(self, request: Request, **ids: int) -> Response:
        """What a comparison has found so far."""
        comparison = self.comparison()
        findings: dict[str, object] = {"comparison": comparison}
        for name, found in findings_of(comparison)._asdict().items():
            verdict = wording.verdict(comparison, found, was_right=name == "right_to_wrong")
            findings[name] = found._asdict() | {"summary": f"{verdict} {wording.interval_in_words(comparison, found)}"}
        return Response(FindingsSerializer(findings).data)


class Stop(ComparisonEndpoint):
    @extend_schema(request=None, responses=ComparisonSerializer)
    def post(self, request: Request, **ids: int) -> Response:
        """Stops it for good. Reviews that were drawn keep their arms."""
        comparison = self.comparison()
        stop_comparison(comparison)
        return Response(ComparisonSerializer(comparison).data)
