"""What every endpoint shares. It is set here and not in REST_FRAMEWORK, which belongs to the host project."""

from contextlib import ExitStack
from typing import Any

from django.http import HttpRequest, HttpResponseBase
from drf_spectacular.utils import OpenApiParameter
from rest_framework import serializers, status
from rest_framework.authentication import SessionAuthentication
from rest_framework.generics import GenericAPIView
from rest_framework.pagination import PageNumberPagination
from rest_framework.parsers import MultiPartParser
from rest_framework.permissions import SAFE_METHODS, IsAuthenticated
from rest_framework.renderers import JSONRenderer
from rest_framework.request import Request
from rest_framework.response import Response

from peerlight.courses.availability.visibility import get_assignment
from peerlight.courses.errors import Refusal
from peerlight.courses.models import Assignment, Member
from peerlight.courses.web.access import EVERYONE, STAFF, TEACHERS, get_member, writing_as
from peerlight.courses.web.authentication import TokenAuthentication
from peerlight.courses.web.parsing import TextParser, require_text
from peerlight.courses.writes.actor import audited_as
from peerlight.courses.writes.basis import Conflict
from peerlight.courses.writes.receipts import KeyReused, Sending, first_time
from peerlight.courses.writes.repeated_calls import IdempotentSchema, Repeated, sending_of
from peerlight.courses.writes.repeated_forms import is_guarded

MEMBER_FILTERS = [
    OpenApiParameter("section", int, description="A section's id."),
    OpenApiParameter("q", str, description="Words from a name, an email or a student ID. Accents do not matter."),
]


WITHOUT_PUT = ["get", "patch", "delete", "head", "options"]


class Problem(serializers.Serializer):
    detail = serializers.CharField()


class Id(serializers.IntegerField):
    """Within what a database can look up."""

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(min_value=1, max_value=2**63 - 1, **kwargs)


class Pages(PageNumberPagination):
    page_size = 100
    page_size_query_param = "page_size"
    max_page_size = 1000


class Endpoint(GenericAPIView):
    authentication_classes = [TokenAuthentication, SessionAuthentication]
    permission_classes = [IsAuthenticated]
    parser_classes: list[Any] = [TextParser]
    renderer_classes = [JSONRenderer]
    pagination_class = Pages
    filter_backends = []
    schema = IdempotentSchema()
    # The schema describes the API. DRF's answer to OPTIONS fails for an endpoint with no one serializer.
    metadata_class = None
    # Set while a call with an Idempotency-Key is carried out for the first time.
    sending: Sending | None = None
    # Django's own, which DRF's `request` wraps.
    http_request: HttpRequest

    @classmethod
    def as_view(cls, **attributes: Any) -> Any:
        return is_guarded(super().as_view(**attributes))

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        self.http_request = request
        with audited_as(request), ExitStack() as self.held:
            response = super().dispatch(request, *args, **kwargs)
            if self.sending and isinstance(response, Response) and status.is_success(response.status_code):
                self.sending.keep(response.render())
            return response

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        require_text(list(request.query_params.lists()))
        self.admit(request)
        if sending := sending_of(self.http_request, request.user):
            if earlier := self.held.enter_context(first_time(sending)):
                raise Repeated(earlier)
            self.sending = sending

    def admit(self, request: Request) -> None:
        """Checks who is calling and takes their lock, before a repeat is answered."""

    def handle_exception(self, exc: Exception) -> Any:
        if isinstance(exc, Repeated):
            return exc.reply
        if isinstance(exc, KeyReused):
            return Response({"detail": str(exc)}, status.HTTP_422_UNPROCESSABLE_ENTITY)
        if isinstance(exc, Conflict):
            both = {"current": exc.current, "sent": exc.sent, "basis": exc.basis}
            return Response({"detail": str(exc)} | both, status.HTTP_409_CONFLICT)
        if isinstance(exc, Refusal):
            return Response({"detail": str(exc)}, status.HTTP_409_CONFLICT)
        return super().handle_exception(exc)

    def validated(self, serializer_class: type[serializers.Serializer], stored: object = None) -> dict[str, Any]:
        serializer = serializer_class(stored, data=self.request.data, context=self.get_serializer_context())
        serializer.is_valid(raise_exception=True)
        return dict(serializer.validated_data)


class CourseEndpoint(Endpoint):
    roles: tuple[str, ...]
    # Who may change things, where that is fewer than may look.
    writing_roles: tuple[str, ...] = ()
    # As in `course_view`. An endpoint that takes files is slow, so it always takes the lock itself.
    locks_for: tuple[str, ...] = EVERYONE
    member: Member

    def admit(self, request: Request) -> None:
        roles = self.roles if request.method in SAFE_METHODS else self.writing_roles or self.roles
        self.member = get_member(
            request.user, self.kwargs["course_id"], roles, with_course=request.method in SAFE_METHODS
        )
        takes_files = MultiPartParser in self.parser_classes
        if request.method not in SAFE_METHODS and self.member.role in self.locks_for and not takes_files:
            if not request.content_type.startswith("multipart/"):
                request.body  # noqa: B018 (nobody should wait for the lock while a slow client sends it)
            self.member = self.held.enter_context(writing_as(self.member))
        self.http_request.peerlight_member = self.member  # type: ignore[attr-defined]


class CourseTime(serializers.DateTimeField):
    """A time with no offset is in the course's zone, as it is on the pages."""

    def default_timezone(self) -> Any:
        return self.context["view"].member.course.zone


class FileEndpoint(CourseEndpoint):
    roles: tuple[str, ...] = STAFF

    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        """A client that accepts only the file's type is not turned away."""
        return super().perform_content_negotiation(request, force=True)


class AssignmentEndpoint(CourseEndpoint):
    roles: tuple[str, ...] = EVERYONE
    writing_roles: tuple[str, ...] = TEACHERS

    @property
    def assignment(self) -> Assignment:
        return get_assignment(self.member, self.kwargs["assignment_id"])
