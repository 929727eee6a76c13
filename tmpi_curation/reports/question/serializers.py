from rest_framework import serializers

from peerlight.courses.questions.serializers import VersionSerializer
from tmpi_curation.counting.serializers import TallySerializer
from tmpi_curation.moderation.serializers import ExplanationSerializer


class QuotationSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    text = serializers.CharField()


class MoverSerializer(serializers.Serializer):
    id = serializers.IntegerField(source="quote.pk")
    text = serializers.CharField(source="quote.text")
    moved = serializers.IntegerField()
    shown = serializers.IntegerField(help_text="To students on the other side of the key, in this asking.")


class ReasoningLineSerializer(serializers.Serializer):
    students = serializers.IntegerField()
    quote = QuotationSerializer(allow_null=True)
    example = serializers.IntegerField(
        allow_null=True, help_text="For `like`, to list the line. Null for those in no line."
    )
    is_unlike_expert = serializers.BooleanField()


class MoversSerializer(serializers.Serializer):
    to_right = MoverSerializer(many=True)
    to_wrong = MoverSerializer(many=True)
    best_wrong = QuotationSerializer(allow_null=True, help_text="The most convincing case for a wrong answer.")


class ChoiceReasoningSerializer(serializers.Serializer):
    choice = serializers.IntegerField()
    lines = ReasoningLineSerializer(many=True)


class ReasoningSerializer(serializers.Serializer):
    activity = serializers.IntegerField(source="asking.activity.pk", allow_null=True)
    version = serializers.IntegerField(source="asking.version.number")
    as_of = serializers.DateTimeField(source="arguments.reasoning.as_of", allow_null=True)
    state = serializers.CharField(source="arguments.reasoning.state", allow_null=True)
    choices = ChoiceReasoningSerializer(many=True)
    movers = MoversSerializer(source="arguments", allow_null=True)


class TransitionSerializer(serializers.Serializer):
    name = serializers.CharField()
    students = serializers.IntegerField()


class BestSerializer(serializers.Serializer):
    choice = serializers.IntegerField(source="tally.option.id", allow_null=True)
    explanations = ExplanationSerializer(many=True)


class AskingSerializer(serializers.Serializer):
    activity = serializers.IntegerField(source="activity.pk", allow_null=True)
    assignment = serializers.IntegerField(source="activity.assignment_id", allow_null=True)
    version = serializers.IntegerField(source="version.number")
    finished = serializers.IntegerField()


class ReportSerializer(serializers.Serializer):
    question = VersionSerializer(source="asking.version")
    activity = serializers.IntegerField(source="asking.activity.pk", allow_null=True)
    askings = AskingSerializer(many=True, help_text="What `activity` and `version` can choose from.")
    answered = serializers.IntegerField(source="asking.answered")
    finished = serializers.IntegerField(source="asking.finished")
    choices = TallySerializer(many=True, source="asking.tallies", help_text="Of those who have finished.")
    transitions = TransitionSerializer(many=True)
    best = BestSerializer(many=True, help_text="By the votes of every asking.")
    rested = ExplanationSerializer(many=True, source="set_aside")


class SummarySerializer(serializers.Serializer):
    activity = serializers.IntegerField(source="asking.activity.pk", allow_null=True)
    version = serializers.IntegerField(source="asking.version.number")
    question = serializers.IntegerField(source="question.pk")
    title = serializers.CharField(source="question.title")
    students = serializers.IntegerField()
    first_right_percent = serializers.FloatField(allow_null=True)
    second_right_percent = serializers.FloatField(allow_null=True)
