from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework.generics import ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from peerlight.courses.models import Member
from tmpi_curation.reports.course import serializers
from tmpi_curation.reports.course.filters import StudentFilter
from tmpi_curation.reports.course.progress import progress_of
from tmpi_curation.reports.course.quality import Quality, review_questions
from tmpi_curation.reports.course.students import get_student, history_of
from tmpi_curation.reports.endpoints import ReportEndpoint, checked, parameters_of
from tmpi_curation.reports.filters import SectionFilter


class QuestionQuality(ReportEndpoint, ListAPIView):
    """Item analysis of each question that has answers. Those that need a look come first."""

    serializer_class = serializers.QualitySerializer

    def get_queryset(self) -> list[Quality]:  # type: ignore[override]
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

    def get_queryset(self) -> QuerySet[Member]:
        return checked(StudentFilter(self.request.query_params, self.member.course)).students()


class StudentHistory(ReportEndpoint):
    serializer_class = serializers.StudentHistorySerializer

    def get(self, request: Request, course_id: int, member_id: int) -> Response:
        """One student's work on every assigned question."""
        student = get_student(self.member.course, member_id)
        return self.respond({"student": student, "questions": history_of(student, self.member)})
