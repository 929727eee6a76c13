"""The student's flow. Every endpoint answers with the state that the attempt is now in."""

from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from peerlight.courses.availability.held_keys import hold_on
from peerlight.courses.models import Attempt
from peerlight.courses.questions.serializers import HoldSerializer, VersionSerializer
from peerlight.courses.web.access import STUDENTS
from peerlight.courses.web.endpoints import CourseEndpoint, Problem
from peerlight.courses.writes.basis import basis_of
from peerlight.courses.writes.basis_serializers import BasisField
from tmpi_curation.activities import get_question_activity, open_question
from tmpi_curation.answering import drafts, flow
from tmpi_curation.answering.flow import Step
from tmpi_curation.answering.results import Result, result_of
from tmpi_curation.comparison.arms import notice_for
from tmpi_curation.counting.serializers import TallySerializer
from tmpi_curation.credit import earning
from tmpi_curation.models.records import MAX_EXPLANATION
from tmpi_curation.moderation.comments import read_comments
from tmpi_curation.scoring.hints import hints_for


class SharingSerializer(serializers.Serializer):
    is_shared = serializers.BooleanField(help_text="Whether classmates may read it, without your name.")


class DraftSerializer(SharingSerializer):
    choice = serializers.IntegerField(allow_null=True)
    text = serializers.CharField(allow_blank=True, max_length=MAX_EXPLANATION)
    confidence = serializers.ChoiceField(Attempt.Confidence.choices, allow_null=True, default=None)
    basis = BasisField(write_only=True)


class AnswerSerializer(DraftSerializer):
    choice = serializers.IntegerField(min_value=0, max_value=2**63 - 1)
    version = serializers.IntegerField(help_text="The version of the question that you read.")


class VoteSerializer(serializers.Serializer):
    position = serializers.IntegerField(allow_null=True, help_text='Null is "I stick to my own".')
    rewritten_text = serializers.CharField(
        allow_blank=True, max_length=MAX_EXPLANATION, default="", help_text="Kept where the assignment allows it."
    )
    basis = BasisField()


class RewriteSerializer(serializers.Serializer):
    rewritten_text = serializers.CharField(max_length=MAX_EXPLANATION)


class OwnCreditSerializer(serializers.Serializer):
    credit = serializers.ChoiceField(Attempt.Credit.choices, source="attempt.credit")
    is_earned = serializers.BooleanField()
    why = serializers.CharField(help_text="Why your latest text is no attempt at explaining, if it is none.")
    may_rewrite = serializers.BooleanField()


class OwnAnswerSerializer(SharingSerializer):
    choice = serializers.IntegerField(source="choice_id")
    text = serializers.CharField()
    rewritten_text = serializers.CharField()


class ItemSerializer(serializers.Serializer):
    position = serializers.IntegerField()
    choice = serializers.IntegerField(source="explanation.choice_id")
    text = serializers.CharField(source="explanation.text")


class ResultSerializer(serializers.Serializer):
    second_choice = serializers.IntegerField(source="attempt.final_choice_id")
    is_revealed = serializers.BooleanField(help_text="False while the teacher holds the key back.")
    is_right = serializers.BooleanField(allow_null=True, help_text="Null where any answer counts in full.")
    credits_all = serializers.BooleanField(source="key.credits_all", help_text="The teacher gave every answer credit.")
    expert_explanation = serializers.CharField()
    choices = TallySerializer(many=True, source="tallies")
    times_shown = serializers.IntegerField(source="standing.times_shown", default=0)
    times_chosen = serializers.IntegerField(source="standing.times_chosen", default=0)
    hints = serializers.SerializerMethodField(help_text="How your explanation could convince more readers.")

    def get_hints(self, result: Result) -> list[str]:
        return hints_for(result.attempt)


class ReceivedCommentSerializer(serializers.Serializer):
    teacher_name = serializers.CharField()
    text = serializers.CharField()
    created_at = serializers.DateTimeField()


class StateSerializer(serializers.Serializer):
    step = serializers.ChoiceField([step.value for step in Step])
    question = VersionSerializer(allow_null=True, help_text="Null until a live question is opened.")
    asks_confidence = serializers.BooleanField()
    allows_rewriting = serializers.BooleanField()
    requires_explanation = serializers.BooleanField(help_text="Taking part needs a real attempt at explaining.")
    credit_warning = serializers.CharField(help_text="Why your draft would earn nothing for taking part, if so.")
    credit = OwnCreditSerializer(allow_null=True, help_text="Null unless the credit for taking part was in question.")
    draft = DraftSerializer(allow_null=True)
    basis = BasisField(required=True, help_text="Send it with a draft, an answer or a vote, to spare a newer draft.")
    unsent_texts = serializers.ListField(
        child=serializers.CharField(), help_text="What you typed that is in neither your draft nor your answer."
    )
    answer = OwnAnswerSerializer(allow_null=True)
    review = ItemSerializer(many=True, allow_null=True, help_text="Empty when there is nothing to review.")
    sets_drawn = serializers.IntegerField(
        help_text="0 until there is something to review. 2 once all of the first set was reported or hidden, and a "
        "second replaced it. There is no third."
    )
    comparison_notice = serializers.CharField(
        allow_null=True, help_text="Show it before the review, which is part of a randomised comparison."
    )
    is_screening = serializers.BooleanField(
        help_text="The review is empty because classmates' explanations are being screened. Ask again in two seconds."
    )
    result = ResultSerializer(allow_null=True)
    hold = HoldSerializer(allow_null=True, help_text="Why the result is not revealed yet.")
    comments = ReceivedCommentSerializer(many=True, help_text="From your teachers, on your explanation.")


RESPONSES = {200: StateSerializer, 409: Problem}
WAIT = OpenApiParameter(
    "wait", bool, description="Put off a thin review for up to 20 s while more is screened, as the page does."
)


@extend_schema(parameters=[WAIT])
class FlowEndpoint(CourseEndpoint):
    roles = STUDENTS

    def attempt(self) -> Attempt:
        return open_question(self.member, get_question_activity(self.member, self.kwargs["activity_id"]))

    def state(self) -> Response:
        attempt = self.attempt()
        step = flow.step_of(attempt)
        result = result_of(attempt) if step == Step.RESULT else None
        may_wait = self.request.query_params.get("wait") in serializers.BooleanField.TRUE_VALUES
        review = flow.review_of(attempt, may_wait=may_wait) if step == Step.REVIEW else None
        draft = None if attempt.answered_at else attempt.draft or None
        state = {
            "step": step,
            "question": flow.visible_version(attempt),
            "asks_confidence": attempt.activity.assignment.asks_confidence,
            "allows_rewriting": attempt.activity.assignment.allows_rewriting,
            "requires_explanation": earning.needs_explanation(attempt.activity),
            "credit_warning": earning.warning_for(attempt, draft["text"]) if draft else "",
            "credit": earning.status_of(attempt),
            "draft": draft,
            "basis": basis_of(drafts.stored_draft(attempt)),
            "unsent_texts": drafts.unsent_texts(attempt, draft["text"] if draft else ""),
            "answer": attempt.explanation if attempt.answered_at else None,
            "review": review and review.items,
            "sets_drawn": flow.sets_drawn(attempt),
            "comparison_notice": notice_for(attempt),
            "is_screening": bool(review and review.more_are_coming),
            "result": result,
            "hold": hold_on(attempt) if result and not result.is_revealed else None,
            "comments": read_comments(attempt),
        }
        return Response(StateSerializer(state, context=self.get_serializer_context()).data)


class State(FlowEndpoint):
    @extend_schema(responses=StateSerializer)
    def get(self, request: Request, **ids: int) -> Response:
        """Where you are in a question. The key comes only with the result."""
        return self.state()


class Draft(FlowEndpoint):
    @extend_schema(request=DraftSerializer, responses=RESPONSES)
    def put(self, request: Request, **ids: int) -> Response:
        """Keeps an answer that you have not sent yet."""
        sent = self.validated(DraftSerializer)
        basis = sent.pop("basis", None)
        drafts.save_draft(self.attempt(), sent, basis)
        return self.state()


class Answer(FlowEndpoint):
    @extend_schema(request=AnswerSerializer, responses=RESPONSES)
    def post(self, request: Request, **ids: int) -> Response:
        """Your first answer, which is final. Sending the same one again is safe."""
        drafts.send_answer(self.attempt(), **self.validated(AnswerSerializer))
        return self.state()


class Vote(FlowEndpoint):
    @extend_schema(request=VoteSerializer, responses=RESPONSES)
    def post(self, request: Request, **ids: int) -> Response:
        """The most convincing explanation, which is your second answer. Only the first vote counts."""
        drafts.send_vote(self.attempt(), **self.validated(VoteSerializer))
        return self.state()


class Finish(FlowEndpoint):
    @extend_schema(request=None, responses=RESPONSES)
    def post(self, request: Request, **ids: int) -> Response:
        """Goes to the result when there is nothing to review."""
        flow.finish_without_review(self.attempt())
        return self.state()


class Rewrite(FlowEndpoint):
    @extend_schema(request=RewriteSerializer, responses=RESPONSES)
    def post(self, request: Request, **ids: int) -> Response:
        """Another try at explaining, for the credit for taking part. `credit` says whether it earned it."""
        drafts.send_rewrite(self.attempt(), **self.validated(RewriteSerializer))
        return self.state()


class Sharing(FlowEndpoint):
    @extend_schema(request=SharingSerializer, responses=RESPONSES)
    def put(self, request: Request, **ids: int) -> Response:
        """Shares or withdraws your explanation, at any time."""
        flow.set_sharing(self.attempt(), **self.validated(SharingSerializer))
        return self.state()
