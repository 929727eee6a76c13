from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.exceptions import ValidationError
from rest_framework.request import Request
from rest_framework.response import Response

from highlights.kinds import READING
from highlights.models import Reading
from highlights.models.readings import LONG_FIELDS
from highlights.readings import importing
from highlights.readings.excerpts import with_images
from highlights.readings.forms import MAX_PASTED
from highlights.readings.library import (
    current_readings,
    get_reading,
    link_questions,
    reading_id_of,
    unlink_questions,
    visible_readings,
)
from highlights.readings.openings import finish_reading, record_opening
from peerlight.courses.assignments.attempts import open_attempt
from peerlight.courses.availability.visibility import get_activity
from peerlight.courses.models import Attempt
from peerlight.courses.questions.saving import get_question
from peerlight.courses.web.access import EVERYONE, NOBODY, STUDENTS, TEACHERS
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


class QuestionReadingSerializer(serializers.Serializer):
    reading = serializers.IntegerField(allow_null=True, min_value=0, max_value=2**63 - 1)
    basis = BasisField()


class ReadingEndpoint(CourseEndpoint):
    roles = EVERYONE
    writing_roles = TEACHERS
    locks_for = NOBODY

    def save(self, reading: Reading) -> dict[str, object]:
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
    def get(self, request: Request, course_id: int) -> Response:
        page = self.paginate_queryset(visible_readings(self.member))
        return self.get_paginated_response(ReadingSummarySerializer(page, many=True).data)

    @extend_schema(request=PastedReadingSerializer, responses={201: EditableReadingSerializer})
    def post(self, request: Request, course_id: int) -> Response:
        return Response(self.save(Reading(course=self.member.course)), status.HTTP_201_CREATED)


class OneReading(ReadingEndpoint):
    @extend_schema(responses=EditableReadingSerializer)
    def get(self, request: Request, course_id: int, reading_id: int) -> Response:
        if self.member.is_staff:
            return Response(EditableReadingSerializer(get_reading(self.member, reading_id, *LONG_FIELDS)).data)
        reading = get_reading(self.member, reading_id, "html", "sentences")
        record_opening(self.member, reading)
        return Response(ReadingSerializer(reading).data)

    @extend_schema(request=PastedReadingSerializer, responses={200: EditableReadingSerializer, 409: Problem})
    def put(self, request: Request, course_id: int, reading_id: int) -> Response:
        """Revise it. Highlights follow the text, or are kept as unplaced."""
        return Response(self.save(get_reading(self.member, reading_id, *LONG_FIELDS)))


class QuestionReading(CourseEndpoint):
    roles = TEACHERS

    @extend_schema(responses=QuestionReadingSerializer)
    def get(self, request: Request, course_id: int, question_id: int) -> Response:
        return self._show({"reading": reading_id_of(get_question(self.member, question_id))})

    @extend_schema(request=QuestionReadingSerializer, responses={200: QuestionReadingSerializer, 409: Problem})
    def put(self, request: Request, course_id: int, question_id: int) -> Response:
        """Say which reading a question is about."""
        question, fields = get_question(self.member, question_id), self.validated(QuestionReadingSerializer)
        fields = merge(fields.pop("basis", None), fields, {"reading": reading_id_of(question)})
        if fields["reading"] is None:
            unlink_questions([question])
        else:
            link_questions(get_object_or_404(current_readings(question.course_id), pk=fields["reading"]), [question])
        return self._show(fields)

    def _show(self, fields: dict[str, object]) -> Response:
        return Response(fields | {"basis": basis_of(fields)})


class ReadingStateSerializer(serializers.Serializer):
    reading = serializers.IntegerField()
    finished_at = serializers.DateTimeField(allow_null=True)


class ReadingActivity(CourseEndpoint):
    roles = STUDENTS

    @extend_schema(responses=ReadingStateSerializer)
    def get(self, request: Request, course_id: int, activity_id: int) -> Response:
        return self._state(open_attempt(self.member, get_activity(self.member, activity_id, READING)))

    @extend_schema(request=None, responses={200: ReadingStateSerializer, 409: Problem})
    def post(self, request: Request, course_id: int, activity_id: int) -> Response:
        """Mark it as read."""
        attempt = open_attempt(self.member, get_activity(self.member, activity_id, READING))
        finish_reading(attempt)
        return self._state(attempt)

    def _state(self, attempt: Attempt) -> Response:
        reading_id = attempt.activity.assigned_reading.reading_id
        return Response(ReadingStateSerializer({"reading": reading_id, "finished_at": attempt.finished_at}).data)
