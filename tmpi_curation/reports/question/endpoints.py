from django.db.models import QuerySet
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.generics import ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from peerlight.courses.questions.saving import get_question
from tmpi_curation.models import Explanation
from tmpi_curation.moderation.serializers import ExplanationSerializer
from tmpi_curation.reports.endpoints import ReportEndpoint, checked, parameters_of
from tmpi_curation.reports.question import serializers
from tmpi_curation.reports.question.choosing import choose_asking
from tmpi_curation.reports.question.contents import report_on
from tmpi_curation.reports.question.filters import ExplanationFilter
from tmpi_curation.reports.question.reasoning import arguments_in
from tmpi_curation.reports.question.summaries import QuestionSummary, summarise_questions

WHICH_ASKING = [
    OpenApiParameter("activity", int, description="Where it was asked. By default, the last that has answers."),
    OpenApiParameter("version", int, description="A version's number. By default, the last that has answers there."),
]


class Report(ReportEndpoint):
    serializer_class = serializers.ReportSerializer

    @extend_schema(operation_id="question_report", parameters=WHICH_ASKING)
    def get(self, request: Request, course_id: int, question_id: int) -> Response:
        """For one asking: both answers, the transitions, and the most convincing explanations for each choice."""
        asking, among = choose_asking(get_question(self.member, question_id), request.query_params)
        return self.respond(vars(report_on(asking)) | {"askings": among})


@extend_schema(parameters=parameters_of(ExplanationFilter))
class Explanations(ReportEndpoint, ListAPIView):
    """A question's explanations, most convincing first. `show` is a choice's letter, `switched` or `unseen`."""

    serializer_class = ExplanationSerializer

    def get_queryset(self) -> QuerySet[Explanation]:
        question = get_question(self.member, self.kwargs["question_id"])
        return checked(ExplanationFilter(self.request.query_params, self.member.course, question)).explanations()


class QuestionReasoning(ReportEndpoint):
    serializer_class = serializers.ReasoningSerializer

    @extend_schema(parameters=WHICH_ASKING)
    def get(self, request: Request, course_id: int, question_id: int) -> Response:
        """For one asking: the lines of reasoning behind each choice, and the explanations that changed most minds."""
        asking = choose_asking(get_question(self.member, question_id), request.query_params).asking
        arguments = arguments_in(asking)
        choices = [
            {"choice": pk, "lines": arguments.lines_of(pk) if arguments else []} for pk in asking.version.options
        ]
        return self.respond({"asking": asking, "arguments": arguments, "choices": choices})


class Summaries(ReportEndpoint, ListAPIView):
    """Each question that has explanations, by the last asking that has answers."""

    serializer_class = serializers.SummarySerializer

    def get_queryset(self) -> list[QuestionSummary]:  # type: ignore[override]
        return summarise_questions(self.member.course.questions.all())
