from typing import Any

from django.http import HttpResponseBase
from django.utils.translation import gettext as _
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers, status
from rest_framework.exceptions import NotFound, ValidationError
from rest_framework.generics import ListAPIView
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from peerlight.courses.library import imports
from peerlight.courses.library.file_views import download_bank
from peerlight.courses.library.finding import library_of
from peerlight.courses.library.samples import add_samples, suggest_samples
from peerlight.courses.library.transfer import copy_into
from peerlight.courses.models import QuestionImport
from peerlight.courses.questions.endpoints import ContentSerializer, QuestionSerializer, SearchSerializer, listed
from peerlight.courses.questions.saving import get_question
from peerlight.courses.questions.searching import search
from peerlight.courses.web.access import TEACHERS, writing_as
from peerlight.courses.web.endpoints import CourseEndpoint, Id, Problem
from peerlight.formats.banks.exporting import FORMATS
from peerlight.formats.errors import InputError


@extend_schema_field(OpenApiTypes.BINARY)
class FileField(serializers.FileField):
    pass


class QuestionFileSerializer(serializers.Serializer):
    file = FileField()


class RemarkSerializer(serializers.Serializer):
    where = serializers.CharField()
    reason = serializers.SerializerMethodField()
    detail = serializers.CharField()

    def get_reason(self, remark: dict[str, str]) -> str:
        return _(remark["reason"])


class QuestionImportSerializer(serializers.ModelSerializer):
    state = serializers.CharField(help_text="reading, ready, adding, added or failed")
    skipped = RemarkSerializer(many=True)
    warnings = RemarkSerializer(many=True)

    class Meta:
        model = QuestionImport
        fields = ["id", "name", "state", "format", "error", "found", "new", "skipped", "warnings"]


class FoundQuestionSerializer(ContentSerializer):
    is_new = serializers.BooleanField()
    is_shuffled = serializers.BooleanField(default=False, help_text="Its choices are not in the file's order.")


class LibraryQuestionSerializer(QuestionSerializer):
    discipline = serializers.CharField()


class QuestionIdsSerializer(serializers.Serializer):
    questions = serializers.ListField(child=Id(), max_length=1000)


class ExportOptionsSerializer(SearchSerializer):
    to = serializers.ChoiceField(list(FORMATS), default="peerlight")


class SamplesAddedSerializer(serializers.Serializer):
    added = serializers.IntegerField()


class TeacherEndpoint(CourseEndpoint):
    roles = TEACHERS


class Imports(TeacherEndpoint):
    parser_classes: Any = [MultiPartParser]

    @extend_schema(request=QuestionFileSerializer, responses={201: QuestionImportSerializer, 409: Problem})
    def post(self, request: Request, course_id: int) -> Response:
        """Upload a question bank. Nothing is added until the import is confirmed. Poll it while it is `reading`."""
        started = imports.start_import(self.member.course, self.validated(QuestionFileSerializer)["file"])
        if started.error:
            raise ValidationError({"file": [started.error]})
        return Response(QuestionImportSerializer(started).data, status.HTTP_201_CREATED)


class Import(TeacherEndpoint):
    serializer_class = QuestionImportSerializer

    def get(self, request: Request, course_id: int, import_id: int) -> Response:
        """What was found, and what was skipped."""
        return Response(QuestionImportSerializer(imports.get_import(self.member, import_id)).data)

    @extend_schema(request=None, responses={200: QuestionImportSerializer, 409: Problem}, operation_id="confirm_import")
    def post(self, request: Request, course_id: int, import_id: int) -> Response:
        """Add its new questions to the course. Poll it while it is `adding`."""
        imports.confirm_import(imports.get_import(self.member, import_id))
        return self.get(request, course_id, import_id)


class ImportedQuestions(TeacherEndpoint, ListAPIView):
    """A preview of the questions in an upload."""

    serializer_class = FoundQuestionSerializer

    def get_queryset(self) -> Any:
        return imports.get_import(self.member, self.kwargs["import_id"]).questions


class Export(TeacherEndpoint):
    @extend_schema(
        parameters=[ExportOptionsSerializer], responses={(200, "application/json"): dict, (200, "*/*"): bytes}
    )
    def get(self, request: Request, course_id: int) -> HttpResponseBase:
        """The course's current questions as one file."""
        options = ExportOptionsSerializer.of(request)
        format_name, course = options.pop("to"), self.member.course
        return download_bank(course, search(course.questions.filter(is_archived=False), **options), format_name)


class Library(TeacherEndpoint):
    serializer_class = LibraryQuestionSerializer

    @extend_schema(parameters=[SearchSerializer], responses=LibraryQuestionSerializer(many=True))
    def get(self, request: Request, course_id: int) -> Response:
        """Questions from your other courses, and those that colleagues share."""
        elsewhere = library_of(self.member).exclude(course=self.member.course)
        return listed(self, search(elsewhere, **SearchSerializer.of(request)))

    @extend_schema(request=QuestionIdsSerializer, responses={201: QuestionIdsSerializer})
    def post(self, request: Request, course_id: int) -> Response:
        """Copy some into this course. Answers with the ids of the copies; those that it has already are passed over."""
        wanted = set(self.validated(QuestionIdsSerializer)["questions"])
        chosen = library_of(self.member).filter(pk__in=wanted)
        if chosen.count() < len(wanted):
            raise NotFound(_("One of those questions is not in the library."))
        return Response(
            {"questions": [copy.pk for copy in copy_into(self.member.course, chosen)]}, status.HTTP_201_CREATED
        )


class Samples(TeacherEndpoint):
    parser_classes: Any = [MultiPartParser]

    @extend_schema(request=QuestionFileSerializer, responses=SamplesAddedSerializer)
    def post(self, request: Request, course_id: int, question_id: int) -> Response:
        """Add the best explanations in myDALITE's answers file for this question as its samples."""
        question = get_question(self.member, question_id)
        try:
            found = suggest_samples(question, self.validated(QuestionFileSerializer)["file"])
        except InputError as error:
            raise ValidationError({"file": [str(error)]}) from error
        with writing_as(self.member):
            return Response({"added": add_samples(get_question(self.member, question_id), found)})
