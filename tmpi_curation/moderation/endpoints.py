from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers, status
from rest_framework.generics import ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from peerlight.courses.web.access import STAFF, STUDENTS
from peerlight.courses.web.endpoints import CourseEndpoint, Problem
from peerlight.courses.writes.basis_serializers import BasisField
from tmpi_curation.activities import get_question_activity, open_question
from tmpi_curation.models import Explanation
from tmpi_curation.models.moderation import MAX_COMMENT, Comment, Flag
from tmpi_curation.moderation import comments, decisions, flags
from tmpi_curation.moderation.serializers import ExplanationSerializer


class RulingSerializer(serializers.Serializer):
    decision = serializers.RegexField(
        f"^({'|'.join(decisions.DECISIONS)})$",
        allow_blank=True,
        help_text="hidden, approved, pinned, or empty to leave it to screening.",
    )
    basis = BasisField(write_only=True)


class QueuedSerializer(ExplanationSerializer):
    question = serializers.IntegerField(source="question_id")
    is_reported = serializers.BooleanField()


class CommentSerializer(serializers.Serializer):
    text = serializers.CharField(max_length=MAX_COMMENT)
    delivery = serializers.SerializerMethodField(help_text="A sentence that says when the author will see it.")

    def get_delivery(self, comment: Comment) -> str:
        return comments.delivery(comment.explanation)


class FlagSerializer(serializers.Serializer):
    position = serializers.IntegerField(min_value=1, max_value=100)
    reason = serializers.ChoiceField(Flag.Reason.choices)


@extend_schema(parameters=[OpenApiParameter("show", enum=[*decisions.QUEUES], description="One of the page's lists.")])
class Queue(CourseEndpoint, ListAPIView):
    """Explanations that were reported, set aside or withheld, the most urgent first."""

    roles = STAFF
    serializer_class = QueuedSerializer

    def get_queryset(self) -> QuerySet[Explanation]:
        name = self.request.query_params.get("show")
        return decisions.queue(self.member, name if name in decisions.QUEUES else None)


class Decision(CourseEndpoint):
    roles = STAFF
    serializer_class = RulingSerializer

    def put(self, request: Request, course_id: int, explanation_id: int) -> Response:
        """Hides, approves or pins an explanation."""
        explanation = get_object_or_404(decisions.course_explanations(self.member), pk=explanation_id)
        ruling = self.validated(RulingSerializer)
        decisions.require_seen([explanation], ruling["decision"], ruling.pop("basis", None))
        decisions.decide([explanation], **ruling)
        return Response(ruling)


class Comments(CourseEndpoint):
    roles = STAFF

    @extend_schema(request=CommentSerializer, responses={201: CommentSerializer, 409: Problem})
    def post(self, request: Request, course_id: int, explanation_id: int) -> Response:
        """Writes to an explanation's author."""
        explanation = get_object_or_404(decisions.course_explanations(self.member), pk=explanation_id)
        comment = comments.comment_on(explanation, self.member, **self.validated(CommentSerializer))
        return Response(CommentSerializer(comment).data, status.HTTP_201_CREATED)


class Report(CourseEndpoint):
    roles = STUDENTS

    @extend_schema(request=FlagSerializer, responses={204: None, 409: Problem})
    def post(self, request: Request, course_id: int, activity_id: int) -> Response:
        """Reports an explanation that you were shown."""
        attempt = open_question(self.member, get_question_activity(self.member, activity_id))
        flags.report(attempt, **self.validated(FlagSerializer))
        return Response(status=status.HTTP_204_NO_CONTENT)
