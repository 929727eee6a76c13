from typing import Any

from django.http import Http404
from rest_framework import serializers
from rest_framework.generics import ListCreateAPIView, RetrieveUpdateAPIView

from peerlight.courses.course.forms import time_zones
from peerlight.courses.course.saving import save_course, start_course
from peerlight.courses.course.time_zones import Keep
from peerlight.courses.models import Course
from peerlight.courses.web.access import EVERYONE, TEACHERS, may_start_courses, memberships
from peerlight.courses.web.endpoints import WITHOUT_PUT, CourseEndpoint, Endpoint
from peerlight.courses.writes.basis_serializers import BasedSerializer


class CourseSerializer(BasedSerializer, serializers.ModelSerializer):
    role = serializers.CharField(read_only=True, help_text="Yours.")

    class Meta:
        model = Course
        fields = [
            *("id", "title", "discipline", "time_zone", "drop_lowest", "reminder_hours"),
            *("is_over", "is_simulated", "role"),
        ]
        read_only_fields = ["is_simulated"]

    def validate_time_zone(self, name: str) -> str:
        if name not in dict(time_zones()):
            raise serializers.ValidationError("Use a zone's IANA name, such as America/Toronto.")
        return name


class CourseSettingsSerializer(CourseSerializer):
    deadlines_keep = serializers.ChoiceField(
        Keep.values,
        write_only=True,
        required=False,
        help_text="With a new time_zone: whether opening times, deadlines and extensions keep their `clock` time or, "
        "by default, their `moment`.",
    )

    class Meta(CourseSerializer.Meta):
        fields = [*CourseSerializer.Meta.fields, "deadlines_keep"]


def _course_of(member: Any) -> Course:
    member.course.role = member.role
    return member.course


class Courses(Endpoint, ListCreateAPIView):
    """The courses that you belong to. A teacher can start another."""

    serializer_class = CourseSerializer

    def get_queryset(self) -> Any:
        return [_course_of(member) for member in memberships(self.request.user).order_by("course")]

    def create(self, request: Any, *args: Any, **kwargs: Any) -> Any:
        if not may_start_courses(request.user):
            raise Http404
        return super().create(request, *args, **kwargs)

    def perform_create(self, serializer: Any) -> None:
        serializer.instance = _course_of(start_course(Course(**serializer.validated_data), self.request.user))


class OneCourse(CourseEndpoint, RetrieveUpdateAPIView):
    """A course's settings."""

    roles, writing_roles = EVERYONE, TEACHERS
    serializer_class = CourseSettingsSerializer
    http_method_names = WITHOUT_PUT

    def get_object(self) -> Course:
        return _course_of(self.member)

    def perform_update(self, serializer: Any) -> None:
        deadlines_keep = serializer.validated_data.pop("deadlines_keep", Keep.MOMENT)
        vars(serializer.instance).update(serializer.validated_data)
        save_course(serializer.instance, deadlines_keep)
