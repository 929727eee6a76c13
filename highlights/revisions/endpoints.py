from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from highlights.models import ReadingRevision
from highlights.models.readings import LONG_FIELDS
from highlights.readings.endpoints import EditableReadingSerializer
from highlights.readings.excerpts import with_images
from highlights.readings.forms import MAX_PASSAGE
from highlights.readings.library import get_reading
from highlights.readings.passages import Passages
from highlights.revisions import changing
from peerlight.courses.web.access import NOBODY, TEACHERS
from peerlight.courses.web.endpoints import CourseEndpoint, Problem
from peerlight.courses.writes.basis_serializers import BasisField


class RevisionSummarySerializer(serializers.ModelSerializer):
    class Meta:
        model = ReadingRevision
        fields = ["id", "title", "file_name", "words", "replaced_at"]


class RevisionSerializer(RevisionSummarySerializer):
    html = serializers.SerializerMethodField()

    class Meta(RevisionSummarySerializer.Meta):
        fields = [*RevisionSummarySerializer.Meta.fields, "chapter", "licence", "html"]

    def get_html(self, revision: ReadingRevision) -> str:
        return with_images(revision.html, revision.reading.course_id)


class RestoreSerializer(serializers.Serializer):
    basis = BasisField()


class EditablePassageSerializer(serializers.Serializer):
    number = serializers.IntegerField(read_only=True)
    text = serializers.CharField(
        allow_blank=True, max_length=MAX_PASSAGE, help_text="Equations and pictures are between ⟦ and ⟧."
    )
    basis = serializers.CharField(required=False, max_length=200, help_text="Send it back with a correction.")


class RevisingEndpoint(CourseEndpoint):
    roles = TEACHERS
    locks_for = NOBODY


class Revisions(RevisingEndpoint):
    @extend_schema(operation_id="list_reading_revisions", responses=RevisionSummarySerializer(many=True))
    def get(self, request: Request, course_id: int, reading_id: int) -> Response:
        page = self.paginate_queryset(get_reading(self.member, reading_id).revisions.defer(*LONG_FIELDS))
        return self.get_paginated_response(RevisionSummarySerializer(page, many=True).data)


class OneRevision(RevisingEndpoint):
    @extend_schema(responses=RevisionSerializer)
    def get(self, request: Request, course_id: int, reading_id: int, revision_id: int) -> Response:
        return Response(RevisionSerializer(self._revision(reading_id, revision_id)).data)

    @extend_schema(request=RestoreSerializer, responses={200: EditableReadingSerializer, 409: Problem})
    def post(self, request: Request, course_id: int, reading_id: int, revision_id: int) -> Response:
        """Restore it, with its highlights. The present text becomes a revision."""
        basis = self.validated(RestoreSerializer).get("basis") or ""
        return Response(
            EditableReadingSerializer(changing.restore(self._revision(reading_id, revision_id), basis)).data
        )

    def _revision(self, reading_id: int, revision_id: int) -> ReadingRevision:
        return get_object_or_404(get_reading(self.member, reading_id).revisions, pk=revision_id)


class AllPassages(RevisingEndpoint):
    pagination_class = None  # type: ignore[assignment]

    @extend_schema(operation_id="list_reading_passages", responses=EditablePassageSerializer(many=True))
    def get(self, request: Request, course_id: int, reading_id: int) -> Response:
        return Response(
            EditablePassageSerializer(Passages(get_reading(self.member, reading_id, "html")).all, many=True).data
        )


class OnePassage(RevisingEndpoint):
    @extend_schema(request=EditablePassageSerializer, responses={200: EditableReadingSerializer, 409: Problem})
    def put(self, request: Request, course_id: int, reading_id: int, number: int) -> Response:
        """Correct one passage of a reading that came from a file. An empty text removes it."""
        reading, fields = get_reading(self.member, reading_id), self.validated(EditablePassageSerializer)
        changing.edit_passage(reading.pk, number, fields["text"], fields.get("basis", ""))
        return Response(EditableReadingSerializer(get_reading(self.member, reading_id, *LONG_FIELDS)).data)
