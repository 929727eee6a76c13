from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from peerlight.courses.availability.visibility import get_assignment
from peerlight.courses.web.endpoints import Problem
from tmpi_curation.reports.briefing import serializers, subscriptions
from tmpi_curation.reports.briefing.contents import brief
from tmpi_curation.reports.endpoints import ReportEndpoint


class AssignmentBriefing(ReportEndpoint):
    serializer_class = serializers.BriefingSerializer

    def get(self, request: Request, course_id: int, assignment_id: int) -> Response:
        """Which questions need class time and why, the most pressing first, and which students may need a word."""
        return self.respond(brief(get_assignment(self.member, assignment_id)))


class Subscription(ReportEndpoint):
    """Whether the caller gets each of this course's briefings by mail."""

    serializer_class = serializers.BriefingSubscriptionSerializer

    def get(self, request: Request, course_id: int) -> Response:
        return self.respond({"is_subscribed": subscriptions.is_subscribed(self.member)})

    @extend_schema(responses={200: serializer_class, 409: Problem})
    def put(self, request: Request, course_id: int) -> Response:
        subscriptions.set_subscribed(self.member, self.validated(self.serializer_class)["is_subscribed"])
        return self.get(request, course_id)
