"""Importing a file through the API."""

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.exceptions import ValidationError
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from highlights.models import Upload
from highlights.readings import importing
from peerlight.courses.web.access import NOBODY, TEACHERS
from peerlight.courses.web.endpoints import CourseEndpoint, Problem
from peerlight.formats.documents.pdf_model import PdfChoice
from peerlight.formats.errors import InputError


class ReadingFileSerializer(serializers.Serializer):
    file = serializers.FileField()
    pages = serializers.CharField(default="", allow_blank=True, max_length=2000, help_text="Of a PDF, as in 1-12, 15.")
    depth = serializers.IntegerField(
        default=None, allow_null=True, min_value=0, max_value=2, help_text="Levels of a PDF's outline to split by."
    )
    keep_answers = serializers.ListField(
        child=serializers.CharField(max_length=40), default=list, help_text="Ids from `pdf.answers`, to leave in."
    )


class SeemingAnswerSerializer(serializers.Serializer):
    id = serializers.CharField()
    page = serializers.IntegerField()
    quote = serializers.CharField()
    is_removed = serializers.BooleanField()


class PdfSurveySerializer(serializers.Serializer):
    page_count = serializers.IntegerField()
    depth = serializers.IntegerField()
    parts_by_depth = serializers.ListField(child=serializers.IntegerField())
    answers = SeemingAnswerSerializer(many=True)


class OutlineSerializer(serializers.Serializer):
    title = serializers.CharField()
    chapter = serializers.CharField()
    words = serializers.IntegerField()
    questions = serializers.IntegerField()
    has_namesake = serializers.BooleanField()
    is_same_file = serializers.BooleanField(default=False, help_text="Its namesake seems to have come from this file.")


class ImportNoteSerializer(serializers.Serializer):
    where = serializers.CharField()
    reason = serializers.CharField()


class ReadingUploadSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    name = serializers.CharField()
    state = serializers.CharField(help_text=", ".join(Upload.State.values))
    progress = serializers.SerializerMethodField()
    error = serializers.CharField()
    outline = OutlineSerializer(many=True)
    notes = ImportNoteSerializer(many=True)
    pdf = PdfSurveySerializer(source="pdf_survey", allow_null=True)
    reading_ids = serializers.ListField(child=serializers.IntegerField())

    def get_progress(self, upload: Upload) -> float:
        return job.progress if (job := self.context["job"]) else 1.0


class ChosenSectionsSerializer(serializers.Serializer):
    sections = serializers.ListField(child=serializers.IntegerField(), help_text="Positions in the outline.")
    revise_namesakes = serializers.BooleanField(default=False)


def _upload_response(upload: Upload, code: int = status.HTTP_200_OK) -> Response:
    return Response(ReadingUploadSerializer(upload, context={"job": importing.follow_upload(upload)}).data, code)


class Uploads(CourseEndpoint):
    roles = TEACHERS
    parser_classes = [MultiPartParser]

    @extend_schema(request=ReadingFileSerializer, responses={202: ReadingUploadSerializer})
    def post(self, request: Request, course_id: int) -> Response:
        """Start importing a file. One with several sections then waits for a choice."""
        fields = self.validated(ReadingFileSerializer)
        choice = PdfChoice(fields["pages"], fields["depth"], dict.fromkeys(fields["keep_answers"], False))
        try:
            upload = importing.start_upload(self.member.course, fields["file"], pdf_choice=choice)
        except InputError as error:
            raise ValidationError({"file": [str(error)]}) from error
        return _upload_response(upload, status.HTTP_202_ACCEPTED)


class OneUpload(CourseEndpoint):
    roles = TEACHERS
    locks_for = NOBODY

    @extend_schema(responses=ReadingUploadSerializer)
    def get(self, request: Request, course_id: int, upload_id: int) -> Response:
        return _upload_response(get_object_or_404(self.member.course.reading_uploads, pk=upload_id))

    @extend_schema(request=ChosenSectionsSerializer, responses={200: ReadingUploadSerializer, 409: Problem})
    def put(self, request: Request, course_id: int, upload_id: int) -> Response:
        upload = get_object_or_404(self.member.course.reading_uploads, pk=upload_id)
        fields = self.validated(ChosenSectionsSerializer)
        importing.choose_sections(upload, fields["sections"], revise_namesakes=fields["revise_namesakes"])
        return _upload_response(upload)
