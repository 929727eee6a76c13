from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from peerlight.courses.access import EVERYONE, STAFF
from peerlight.courses.deadlines import get_activity
from peerlight.courses.rest.base import CourseEndpoint
from tmpi_curation.live import rounds
from tmpi_curation.live.models import LIVE_QUESTION, Phase


class PhaseSerializer(serializers.Serializer):
    phase = serializers.ChoiceField(Phase.choices)


class RoundSerializer(serializers.Serializer):
    activity = serializers.IntegerField(source="activity_id", allow_null=True)
    phase = serializers.CharField(allow_null=True)


class Current(CourseEndpoint):
    roles = EVERYONE
    serializer_class = RoundSerializer

    def get(self, request: Request, course_id: int) -> Response:
        """The question that is live now, if any. Students answer it through the peer endpoints."""
        return Response(self.get_serializer(rounds.current_round(course_id) or {}).data)


class Move(CourseEndpoint):
    roles = STAFF
    serializer_class = PhaseSerializer

    def put(self, request: Request, course_id: int, activity_id: int) -> Response:
        """Opens a live activity, or moves it forward."""
        activity = get_activity(self.member, activity_id, LIVE_QUESTION)
        return Response(self.get_serializer(rounds.move_to(activity, **self.validated(PhaseSerializer))).data)
