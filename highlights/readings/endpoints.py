from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.exceptions import ValidationError
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from highlights.models import Reading, Upload
from highlights.models.readings import LONG_FIELDS
from highlights.readings import importing
from highlights.readings.excerpts import with_images
from highlights.readings.forms import MAX_PASTED, current_readings
from highlights.readings.library import get_reading, link_questions, reading_id_of, unlink_questions, visible_readings
from highlights.readings.openings import record_opening
from peerlight.courses.questions.saving import get_question
from peerlight.courses.web.access import EVERYONE, NOBODY, TEACHERS
from peerlight.courses.web.endpoints import CourseEndpoint, Problem
from peerlight.courses.writes.basis import Conflict, basis_of, merge
from peerlight.courses.writes.basis_serializers import BasisField
from peerlight.formats.errors import InputError


class ReadingSummarySerializer(serializers.ModelSerializer):
    class Meta:
        model = Reading
        fields = ["id", "title", "chapter", "words", "version", "is_open", "is_archived"]


class SentenceSerializer(serializers.Serializer):
    start = serializers.IntegerField()
    end = serializers.IntegerField()
    paragraph = serializers.IntegerField()


class ReadingSerializer(ReadingSummarySerializer):
    html = serializers.SerializerMethodField()
    content = serializers.CharField(source="text.content", help_text="Positions count its code points.")
    sentences = SentenceSerializer(many=True, source="text.sentences")

    class Meta(ReadingSummarySerializer.Meta):
        fields = [*ReadingSummarySerializer.Meta.fields, "licence", "html", "content", "sentences"]

    def get_html(self, reading: Reading) -> str:
        return with_images(reading.html, reading.course_id)


class EditableReadingSerializer(ReadingSerializer):
    text = serializers.CharField(source="source", required=False, help_text="For staff: what the editor shows.")
    basis = serializers.SerializerMethodField(required=False, help_text="For staff: send it back with a revision.")

    class Meta(ReadingSerializer.Meta):
        fields = [*ReadingSerializer.Meta.fields, "text", "basis"]

    def get_basis(self, reading: Reading) -> str:
        return basis_of(reading.editable)


class PastedReadingSerializer(serializers.ModelSerializer):
    basis = BasisField()
    text = serializers.CharField(max_length=MAX_PASTED, help_text="Plain text, Markdown or HTML.")

    class Meta:
        model = Reading
        fields = ["title", "chapter", "licence", "is_open", "text", "basis"]


class ReadingFileSerializer(serializers.Serializer):
    file = serializers.FileField()


class OutlineSerializer(serializers.Serializer):
    title = serializers.CharField()
    chapter = serializers.CharField()
    words = serializers.IntegerField()
    questions = serializers.IntegerField()
    has_namesake = serializers.BooleanField()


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
    reading_ids = serializers.ListField(child=serializers.IntegerField())

    def get_progress(self, upload: Upload) -> float:
        return job.progress if (job := self.context["job"]) else 1.0


class ChosenSectionsSerializer(serializers.Serializer):
    sections = serializers.ListField(child=serializers.IntegerField(), help_text="Positions in the outline.")
    revise_namesakes = serializers.BooleanField(default=False)


class QuestionReadingSerializer(serializers.Serializer):
    reading = serializers.IntegerField(allow_null=True, min_value=0, max_value=2**63 - 1)
    basis = BasisField()


class ReadingEndpoint(CourseEndpoint):
    roles = EVERYONE
    writing_roles = TEACHERS
    locks_for = NOBODY

    def save(self, reading: Reading) -> Any:
        fields = self.validated(PastedReadingSerializer)
        basis, loaded = fields.pop("basis", None), basis_of(reading.editable)
        fields = merge(basis if reading.pk else None, fields, reading.editable)
        text = fields.pop("text")
        for name, value in fields.items():
            setattr(reading, name, value)
        try:
            importing.save_pasted(reading, text, loaded)
        except Conflict:
            # Another teacher saved while this text was being parsed, so it is merged again with their version.
            return self.save(get_reading(self.member, reading.pk, *LONG_FIELDS))
        except InputError as error:
            raise ValidationError({"text": [str(error)]}) from error
        return EditableReadingSerializer(reading).data


class Readings(ReadingEndpoint):
    @extend_schema(operation_id="list_readings", responses=ReadingSummarySerializer(many=True))
    def get(self, request: Request, **kwargs: Any) -> Response:
        page = self.paginate_queryset(visible_readings(self.member))
        return self.get_paginated_response(ReadingSummarySerializer(page, many=True).data)

    @extend_schema(request=PastedReadingSerializer, responses={201: EditableReadingSerializer})
    def post(self, request: Request, **kwargs: Any) -> Response:
        return Response(self.save(Reading(course=self.member.course)), status.HTTP_201_CREATED)


class OneReading(ReadingEndpoint):
    @extend_schema(responses=EditableReadingSerializer)
    def get(self, request: Request, reading_id: int, **kwargs: Any) -> Response:
        if self.member.is_staff:
            return Response(EditableReadingSerializer(get_reading(self.member, reading_id, *LONG_FIELDS)).data)
        reading = get_reading(self.member, reading_id, "html", "sentences")
        record_opening(self.member, reading)
        return Response(ReadingSerializer(reading).data)

    @extend_schema(request=PastedReadingSerializer, responses={200: EditableReadingSerializer, 409: Problem})
    def put(self, request: Request, reading_id: int, **kwargs: Any) -> Response:
        """Revise it. Highlights follow the text, or are kept as unplaced."""
        return Response(self.save(get_reading(self.member, reading_id, *LONG_FIELDS)))


def _upload_response(upload: Upload, code: int = status.HTTP_200_OK) -> Response:
    return Response(ReadingUploadSerializer(upload, context={"job": importing.follow_upload(upload)}).data, code)


class Uploads(CourseEndpoint):
    roles = TEACHERS
    parser_classes = [MultiPartParser]

    @extend_schema(request=ReadingFileSerializer, responses={202: ReadingUploadSerializer})
    def post(self, request: Request, **kwargs: Any) -> Response:
        """Start importing a file. One with several sections then waits for a choice."""
        try:
            upload = importing.start_upload(self.member.course, self.validated(ReadingFileSerializer)["file"])
        except InputError as error:
            raise ValidationError({"file": [str(error)]}) from error
        return _upload_response(upload, status.HTTP_202_ACCEPTED)


class OneUpload(CourseEndpoint):
    roles = TEACHERS
    locks_for = NOBODY

    @extend_schema(responses=ReadingUploadSerializer)
    def get(self, request: Request, upload_id: int, **kwargs: Any) -> Response:
        return _upload_response(get_object_or_404(self.member.course.reading_uploads, pk=upload_id))

    @extend_schema(request=ChosenSectionsSerializer, responses={200: ReadingUploadSerializer, 409: Problem})
    def put(self, request: Request, upload_id: int, **kwargs: Any) -> Response:
        upload = get_object_or_404(self.member.course.reading_uploads, pk=upload_id)
        fields = self.validated(ChosenSectionsSerializer)
        importing.choose_sections(upload, fields["sections"], revise_namesakes=fields["revise_namesakes"])
        return _upload_response(upload)


class QuestionReading(CourseEndpoint):
    roles = TEACHERS

    @extend_schema(responses=QuestionReadingSerializer)
    def get(self, request: Request, question_id: int, **kwargs: Any) -> Response:
        return self._show({"reading": reading_id_of(get_question(self.member, question_id))})

    @extend_schema(request=QuestionReadingSerializer, responses={200: QuestionReadingSerializer, 409: Problem})
    def put(self, request: Request, question_id: int, **kwargs: Any) -> Response:
        """Say which reading a question is about."""
        question, fields = get_question(self.member, question_id), self.validated(QuestionReadingSerializer)
        fields = merge(fields.pop("basis", None), fields, {"reading": reading_id_of(question)})
        if fields["reading"] is None:
            unlink_questions([question])
        else:
            link_questions(get_object_or_404(current_readings(question.course_id), pk=fields["reading"]), [question])
        return self._show(fields)

    def _show(self, fields: dict[str, Any]) -> Response:
        return Response(fields | {"basis": basis_of(fields)})
