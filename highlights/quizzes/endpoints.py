"""A student's way through quiz questions."""

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from highlights.quizzes import answering, guidance
from peerlight.courses.assignments.attempts import open_attempt
from peerlight.courses.availability.deadlines import window_of
from peerlight.courses.availability.held_keys import hold_on
from peerlight.courses.availability.visibility import get_activity
from peerlight.courses.models import Attempt
from peerlight.courses.questions.serializers import HoldSerializer, VersionSerializer
from peerlight.courses.web.access import STUDENTS
from peerlight.courses.web.endpoints import CourseEndpoint, Problem


class PassageSerializer(serializers.Serializer):
    reading = serializers.IntegerField(source="reading.pk")
    sentence = serializers.IntegerField(help_text="The position of its first sentence.")
    html = serializers.CharField()
    was_marked = serializers.BooleanField()


class QuizAnswerSerializer(serializers.Serializer):
    version = serializers.IntegerField(help_text="The version of the question that you read.")
    choice = serializers.IntegerField()
    confidence = serializers.IntegerField(min_value=1, max_value=3, allow_null=True, default=None)


class QuizResultSerializer(serializers.Serializer):
    key = serializers.ListField(child=serializers.IntegerField())
    is_right = serializers.BooleanField(allow_null=True, help_text="Null where any answer counts in full.")
    credits_all = serializers.BooleanField(source="key.credits_all", help_text="The teacher gave every answer credit.")
    expert_explanation = serializers.CharField()


class QuizStateSerializer(serializers.Serializer):
    question = VersionSerializer()
    asks_confidence = serializers.BooleanField()
    has_closed = serializers.BooleanField()
    choice = serializers.IntegerField(allow_null=True)
    result = QuizResultSerializer(allow_null=True, help_text="Null until the assignment shows the correct answer.")
    hold = HoldSerializer(allow_null=True, help_text="Why an answer has no result yet.")
    passages = PassageSerializer(many=True, help_text="After a miss, the sentences that bear on the question.")


class Quiz(CourseEndpoint):
    roles = STUDENTS

    @extend_schema(responses=QuizStateSerializer)
    def get(self, request: Request, course_id: int, activity_id: int) -> Response:
        """This starts the attempt. Highlights made after it do not count towards predicting the answer."""
        return self._state(open_attempt(self.member, answering.get_quiz(self.member, activity_id)))

    @extend_schema(request=QuizAnswerSerializer, responses={200: QuizStateSerializer, 409: Problem})
    def post(self, request: Request, course_id: int, activity_id: int) -> Response:
        attempt = open_attempt(self.member, answering.get_quiz(self.member, activity_id))
        answering.submit_answer(attempt, **self.validated(QuizAnswerSerializer))
        return self._state(attempt)

    def _state(self, attempt: Attempt) -> Response:
        result = answering.result_of(attempt)
        state = {
            "question": attempt.version_seen,
            "asks_confidence": attempt.activity.assignment.asks_confidence,
            "has_closed": window_of(attempt.activity).has_closed,
            "choice": attempt.first_choice_id,
            "result": result,
            "hold": hold_on(attempt) if attempt.finished_at and not result else None,
            "passages": guidance.after_miss(attempt),
        }
        return Response(QuizStateSerializer(state, context={"view": self}).data)


class LookAgain(CourseEndpoint):
    roles = STUDENTS
    pagination_class = None  # type: ignore[assignment]

    @extend_schema(responses=PassageSerializer(many=True))
    def get(self, request: Request, course_id: int, activity_id: int) -> Response:
        """Passages worth another look before this question and the others on its reading."""
        passages = guidance.before_questions(self.member, get_activity(self.member, activity_id))
        return Response(PassageSerializer(passages, many=True).data)
