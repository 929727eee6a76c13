from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from peerlight.courses.availability.visibility import get_activity
from peerlight.courses.web.access import EVERYONE, STAFF
from peerlight.courses.web.endpoints import CourseEndpoint, Problem
from tmpi_curation.kinds import LIVE_QUESTION
from tmpi_curation.live import rounds
from tmpi_curation.models.live import Phase


class PhaseSerializer(serializers.Serializer):
    phase = serializers.ChoiceField(Phase.choices)


class RoundSerializer(serializers.Serializer):
    activity = serializers.IntegerField(source="activity_id", allow_null=True)
    phase = serializers.CharField(allow_null=True)
    is_cut_short = serializers.BooleanField(
        default=False, help_text="Its assignment closed before the results were revealed, so it takes no more answers."
    )


class Current(CourseEndpoint):
    roles = EVERYONE
    serializer_class = RoundSerializer

    def get(self, request: Request, course_id: int) -> Response:
        """The question that is live now, if any. Students answer it through the peer endpoints."""
        return Response(self.get_serializer(rounds.current_round(course_id) or {}).data)


class RoundPhase(CourseEndpoint):
    roles = STAFF
    serializer_class = PhaseSerializer

    @extend_schema(responses={200: RoundSerializer, 409: Problem})
    def put(self, request: Request, course_id: int, activity_id: int) -> Response:
        """Opens a live activity, or moves it forward. If its assignment has closed, it is asked in the day's."""
        activity = get_activity(self.member, activity_id, LIVE_QUESTION)
        return Response(RoundSerializer(rounds.move_to(activity, **self.validated(PhaseSerializer))).data)
