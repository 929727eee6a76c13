from typing import TypeVar

from drf_spectacular.utils import OpenApiParameter
from rest_framework import serializers
from rest_framework.response import Response

from peerlight.courses.web.access import STAFF
from peerlight.courses.web.endpoints import CourseEndpoint
from tmpi_curation.reports.filters import SectionFilter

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


class ReportEndpoint(CourseEndpoint):
    roles = STAFF

    def respond(self, report: object) -> Response:
        return Response(self.get_serializer(report).data)
