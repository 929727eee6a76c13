from django.db.models import QuerySet
from django.http import HttpResponseBase
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.exceptions import NotFound
from rest_framework.generics import ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from peerlight.courses.models import Member, Role
from peerlight.courses.privacy.consent import set_consent, withdraw_consents
from peerlight.courses.privacy.personal import erase_member, personal_data
from peerlight.courses.privacy.research import research_archive
from peerlight.courses.web.access import AUTHORS, TEACHERS, is_site_admin, memberships_with_data
from peerlight.courses.web.downloads import download
from peerlight.courses.web.endpoints import CourseEndpoint, Endpoint, FileEndpoint
from peerlight.courses.writes.basis_serializers import BasedSerializer


class ConsentSerializer(BasedSerializer):
    allows_reuse = serializers.BooleanField()
    allows_research = serializers.BooleanField()
    stops_sharing = serializers.BooleanField(default=False, write_only=True, help_text="Unshares all that you wrote.")


class Consent(CourseEndpoint):
    """What you agree to in this course."""

    roles = AUTHORS
    serializer_class = ConsentSerializer

    def get(self, request: Request, course_id: int) -> Response:
        return Response(self.get_serializer(self.member).data)

    def put(self, request: Request, course_id: int) -> Response:
        set_consent(self.member, **self.validated(ConsentSerializer, self.member))
        return self.get(request, course_id)


class OthersConsent(CourseEndpoint):
    roles = TEACHERS

    @extend_schema(responses={204: None})
    def delete(self, request: Request, course_id: int, member_id: int) -> Response:
        """Withdraws a student's consents to reuse and research, at their request. Only they can give one."""
        withdraw_consents(get_object_or_404(self.member.course.members, pk=member_id))
        return Response(status=status.HTTP_204_NO_CONTENT)


class PlaceWithDataSerializer(serializers.Serializer):
    course = serializers.IntegerField(source="course_id")
    title = serializers.CharField(source="course.title")
    is_active = serializers.BooleanField(help_text="False once you have left it.")


class MembershipsWithData(Endpoint, ListAPIView):
    """The courses that hold your work as a student, with those that you have left."""

    serializer_class = PlaceWithDataSerializer

    def get_queryset(self) -> QuerySet[Member]:
        return memberships_with_data(self.request.user)


class MyData(CourseEndpoint):
    roles = AUTHORS

    @extend_schema(responses=OpenApiTypes.OBJECT)
    def get(self, request: Request, course_id: int) -> Response:
        """All that this course holds about you."""
        return Response(personal_data(self.member))


class Research(FileEndpoint):
    roles = TEACHERS

    @extend_schema(responses={(200, "application/zip"): OpenApiTypes.BINARY})
    def get(self, request: Request, course_id: int) -> HttpResponseBase:
        """A vote set and an answer set, de-identified, of the students who agreed to research."""
        return download("research.zip", research_archive(self.member.course))


class Erasure(Endpoint):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, member_id: int) -> Response:
        """Erases a student and their work from one course, for good. For site admins."""
        if not is_site_admin(request.user):
            raise NotFound
        erase_member(get_object_or_404(Member, pk=member_id, role=Role.STUDENT))
        return Response(status=status.HTTP_204_NO_CONTENT)
