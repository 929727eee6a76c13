from django.http import Http404
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from highlights.models import Analysis
from highlights.predictions.needing_help import MAX_NAMED
from highlights.quizzes.answering import get_quiz
from highlights.readings.library import get_reading
from highlights.reports.contents import ReadingReport, analysis_of, answered_quiz_counts, quiz_counts
from peerlight.courses.questions.editions import numbered
from peerlight.courses.web.access import STAFF
from peerlight.courses.web.endpoints import CourseEndpoint


class RightAnswersSerializer(serializers.Serializer):
    right = serializers.IntegerField()
    answered = serializers.IntegerField()


class RetentionSerializer(serializers.Serializer):
    students = serializers.IntegerField(help_text="Those who answered both at first and in a later quiz.")
    first = serializers.IntegerField(help_text="How many of them were right at first.")
    later = serializers.IntegerField(help_text="How many of them were right in the later quiz.")


class ChanceSerializer(serializers.Serializer):
    p = serializers.FloatField()
    low = serializers.FloatField()
    high = serializers.FloatField()


class QuestionOutlookSerializer(serializers.Serializer):
    question = serializers.IntegerField(source="link.question_id")
    first = RightAnswersSerializer()
    later = RightAnswersSerializer()
    retention = RetentionSerializer(help_text="Compare these, since `first` and `later` count different students.")
    waiting = serializers.IntegerField()
    expected = ChanceSerializer(allow_null=True, help_text="For the students who have not answered it.")


class KeySentenceSerializer(serializers.Serializer):
    sentence = serializers.IntegerField()
    html = serializers.CharField()
    marked_by = serializers.IntegerField()


class ReadingConcernSerializer(serializers.Serializer):
    member = serializers.IntegerField(source="student.pk")
    name = serializers.CharField(source="student.name")
    expected = serializers.FloatField()
    reasons = serializers.ListField(child=serializers.CharField())


class ReadingReportSerializer(serializers.Serializer):
    students = serializers.IntegerField(source="class_size")
    readers = serializers.IntegerField(help_text="How many have opened it.")
    highlighters = serializers.IntegerField()
    marks = serializers.ListField(child=serializers.IntegerField(), help_text="How many marked each sentence.")
    overlooked = KeySentenceSerializer(many=True)
    questions = QuestionOutlookSerializer(many=True)
    concern_count = serializers.IntegerField(source="needing_help.count")
    concerns = ReadingConcernSerializer(many=True, source="needing_help.named", help_text=f"The lowest {MAX_NAMED}.")


class QuizCountSerializer(serializers.Serializer):
    choice = serializers.IntegerField(source="option.id")
    is_correct = serializers.BooleanField()
    students = serializers.IntegerField()
    certain = serializers.IntegerField()


class AnalysisSerializer(serializers.ModelSerializer):
    evaluation = serializers.DictField(help_text="As `evaluate_answers` prints it. Empty before the first.")

    class Meta:
        model = Analysis
        fields = ["evaluation", "evaluated_at", "encoder_failed_at"]


class Report(CourseEndpoint):
    roles = STAFF

    @extend_schema(responses=ReadingReportSerializer)
    def get(self, request: Request, course_id: int, reading_id: int) -> Response:
        report = ReadingReport(get_reading(self.member, reading_id, "html", "sentences"))
        return Response(ReadingReportSerializer(report).data)


class QuizReport(CourseEndpoint):
    roles = STAFF
    pagination_class = None  # type: ignore[assignment]

    @extend_schema(parameters=[OpenApiParameter("version", int)], responses=QuizCountSerializer(many=True))
    def get(self, request: Request, course_id: int, activity_id: int) -> Response:
        """Answers to other choices are counted apart. With no `version`, it gives the last that was answered."""
        activity, number = get_quiz(self.member, activity_id), request.query_params.get("version")
        found = quiz_counts(activity) if number else answered_quiz_counts(activity)
        for counts in found:
            if not number or numbered([counts.edition], number):
                return Response(QuizCountSerializer(counts.choices, many=True).data)
        raise Http404


class Evaluation(CourseEndpoint):
    roles = STAFF

    @extend_schema(responses=AnalysisSerializer)
    def get(self, request: Request, course_id: int) -> Response:
        return Response(AnalysisSerializer(analysis_of(self.member.course_id)).data)
