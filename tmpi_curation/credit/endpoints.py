from django.db.models import QuerySet
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.generics import ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from peerlight.courses.models import Attempt
from peerlight.courses.models.grades import MAX_REASON
from peerlight.courses.web.access import STAFF, TEACHERS
from peerlight.courses.web.endpoints import CourseEndpoint, Id, Problem
from peerlight.courses.web.filters import as_number
from tmpi_curation.credit import rulings


class CreditSerializer(serializers.Serializer):
    attempt = serializers.IntegerField(source="pk")
    member = serializers.IntegerField(source="member_id")
    name = serializers.CharField(source="member.name")
    assignment = serializers.IntegerField(source="activity.assignment_id")
    activity = serializers.IntegerField(source="activity_id")
    text = serializers.CharField(source="explanation.text")
    rewritten_text = serializers.CharField(source="explanation.rewritten_text")
    credit = serializers.ChoiceField(Attempt.Credit.choices)
    non_attempt = serializers.CharField(help_text="Why the latest text is no attempt at explaining, if it is none.")
    basis = serializers.SerializerMethodField()

    def get_basis(self, attempt: Attempt) -> str:
        return rulings.basis_of_credit(attempt)


class CreditRulingSerializer(serializers.Serializer):
    attempts = serializers.ListField(child=Id(), min_length=1, max_length=rulings.MOST_AT_ONCE)
    grants = serializers.BooleanField(help_text="False withholds the credit.")
    reason = serializers.CharField(max_length=MAX_REASON, allow_blank=True, default="")
    basis = serializers.CharField(
        allow_blank=True, default="", help_text="The rows' own, joined by commas, to spare a newer rewrite or ruling."
    )


class CreditChangedSerializer(serializers.Serializer):
    changed = serializers.IntegerField()


class Credits(CourseEndpoint, ListAPIView):
    roles, writing_roles = STAFF, TEACHERS
    serializer_class = CreditSerializer

    def get_queryset(self) -> QuerySet[Attempt]:
        wanted = self.request.query_params
        attempts = rulings.in_question(self.member, as_number(wanted.get("assignment", "")))
        return attempts.filter(credit=wanted["credit"]) if wanted.get("credit") else attempts

    @extend_schema(
        parameters=[OpenApiParameter("assignment", int), OpenApiParameter("credit", enum=Attempt.Credit.values)]
    )
    def get(self, request: Request, *args: object, **ids: object) -> Response:
        """Answers that were no attempt at explaining, or on whose credit for taking part a teacher has ruled."""
        return self.list(request)

    @extend_schema(request=CreditRulingSerializer, responses={200: CreditChangedSerializer, 409: Problem})
    def post(self, request: Request, course_id: int) -> Response:
        """Grants or withholds the credit for taking part. Each change is in the audit trail."""
        ruling = self.validated(CreditRulingSerializer)
        return Response({"changed": rulings.rule(self.member, ruling.pop("attempts"), **ruling)})
