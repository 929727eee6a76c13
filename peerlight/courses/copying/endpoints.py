from drf_spectacular.utils import extend_schema, inline_serializer
from rest_framework import serializers, status
from rest_framework.request import Request
from rest_framework.response import Response

from peerlight.courses.copying.next_term import YEARS, roll_over
from peerlight.courses.web.access import TEACHERS
from peerlight.courses.web.endpoints import CourseEndpoint


class RolloverSerializer(serializers.Serializer):
    title = serializers.CharField(max_length=200)
    starts_on = serializers.DateField(
        allow_null=True, default=None, validators=YEARS, help_text="Of the first assignment."
    )
    carries_explanations = serializers.BooleanField(default=True)


class Rollover(CourseEndpoint):
    roles = TEACHERS

    @extend_schema(
        request=RolloverSerializer, responses={201: inline_serializer("NewTerm", {"id": serializers.IntegerField()})}
    )
    def post(self, request: Request, course_id: int) -> Response:
        """Copies the course's content into a new course, with its dates shifted."""
        course = roll_over(self.member.course, request.user, **self.validated(RolloverSerializer))
        return Response({"id": course.pk}, status.HTTP_201_CREATED)
