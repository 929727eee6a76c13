from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework.generics import ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from peerlight.courses.assignments.deadlines import get_assignment
from peerlight.courses.web.endpoints import Problem
from tmpi_curation.reports import serializers
from tmpi_curation.reports.briefing import subscriptions
from tmpi_curation.reports.briefing.contents import brief
from tmpi_curation.reports.course.overview import summarise_questions
from tmpi_curation.reports.course.progress import progress_of
from tmpi_curation.reports.course.quality import review_questions
from tmpi_curation.reports.course.students import get_student, history_of
from tmpi_curation.reports.endpoints import ReportEndpoint, checked, parameters_of
from tmpi_curation.reports.filters import SectionFilter, StudentFilter


class Summaries(ReportEndpoint, ListAPIView):
    """Each question that has explanations, by the last asking that has answers."""

    serializer_class = serializers.SummarySerializer

    def get_queryset(self) -> Any:
        return summarise_questions(self.member.course.questions.all())


class AssignmentBriefing(ReportEndpoint):
    serializer_class = serializers.BriefingSerializer

    def get(self, request: Request, course_id: int, assignment_id: int) -> Response:
        """Which questions need class time and why, the most pressing first, and which students may need a word."""
        return self.respond(brief(get_assignment(self.member, assignment_id)))


class Subscription(ReportEndpoint):
    """Whether the caller gets each of this course's briefings by mail."""

    serializer_class = serializers.BriefingSubscriptionSerializer

    def get(self, request: Request, course_id: int) -> Response:
        return self.respond({"is_subscribed": subscriptions.is_subscribed(self.member)})

    @extend_schema(responses={200: serializer_class, 409: Problem})
    def put(self, request: Request, course_id: int) -> Response:
        subscriptions.set_subscribed(self.member, self.validated(self.serializer_class)["is_subscribed"])
        return self.get(request, course_id)


class QuestionQuality(ReportEndpoint, ListAPIView):
    """Item analysis of each question that has answers. Those that need a look come first."""

    serializer_class = serializers.QualitySerializer

    def get_queryset(self) -> Any:
        return review_questions(self.member.course)


class CourseProgress(ReportEndpoint):
    serializer_class = serializers.CourseProgressSerializer

    @extend_schema(parameters=parameters_of(SectionFilter))
    def get(self, request: Request, course_id: int) -> Response:
        """The work done in each week, and by each section."""
        form = checked(SectionFilter(request.query_params, self.member.course))
        return self.respond(progress_of(self.member.course, form.chosen_section))


@extend_schema(parameters=parameters_of(StudentFilter))
class Students(ReportEndpoint, ListAPIView):
    """Each student's totals and habits."""

    serializer_class = serializers.StudentReportSerializer

    def get_queryset(self) -> Any:
        return checked(StudentFilter(self.request.query_params, self.member.course)).students()


class StudentHistory(ReportEndpoint):
    serializer_class = serializers.StudentHistorySerializer

    def get(self, request: Request, course_id: int, member_id: int) -> Response:
        """One student's work on every assigned question."""
        student = get_student(self.member.course, member_id)
        return self.respond({"student": student, "questions": history_of(student, self.member)})
