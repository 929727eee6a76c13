"""An explanation as staff see it, in the queue and in the reports."""

from rest_framework import serializers

from tmpi_curation.models import Explanation
from tmpi_curation.moderation.decisions import basis_of_decision


class ExplanationSerializer(serializers.Serializer):
    decision = serializers.ChoiceField(
        Explanation.Decision.choices, allow_blank=True, help_text="Empty leaves it to screening."
    )
    id = serializers.IntegerField()
    choice = serializers.IntegerField(source="choice_id", allow_null=True)
    author = serializers.SerializerMethodField(help_text="Null unless a student of this course wrote it.")
    origin = serializers.CharField()
    text = serializers.CharField()
    is_shared = serializers.BooleanField()
    is_showable = serializers.BooleanField()
    is_rested = serializers.BooleanField(source="is_set_aside")
    withheld_for = serializers.CharField()
    times_shown = serializers.IntegerField(source="standing.times_shown", allow_null=True)
    times_chosen = serializers.IntegerField(source="standing.times_chosen", allow_null=True)
    score = serializers.FloatField(source="standing.score", allow_null=True)
    sd = serializers.FloatField(source="standing.sd", allow_null=True)
    basis = serializers.SerializerMethodField(help_text="Send it with a decision, so as not to undo a newer one.")

    def get_basis(self, explanation: Explanation) -> str:
        return basis_of_decision(explanation)

    def get_author(self, explanation: Explanation) -> int | None:
        return explanation.author_id if explanation.origin == Explanation.Origin.STUDENT else None
