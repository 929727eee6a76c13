from django.shortcuts import get_object_or_404
from rest_framework.request import Request
from rest_framework.response import Response

from peerlight.courses.access import STAFF
from peerlight.courses.rest.base import CourseEndpoint
from tmpi_curation.models import Explanation
from tmpi_curation.moderation import decisions
from tmpi_curation.rest.reports import DecisionSerializer


class Decision(CourseEndpoint):
    roles = STAFF
    serializer_class = DecisionSerializer

    def put(self, request: Request, course_id: int, explanation_id: int) -> Response:
        """Hides, approves or pins an explanation."""
        explanation = get_object_or_404(Explanation, pk=explanation_id, question__course=course_id)
        decisions.decide(explanation, **self.validated(DecisionSerializer))
        return Response(self.get_serializer(explanation).data)
