from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from peerlight.courses.questions.images import render_with_images


@extend_schema_field(str)
class MarkdownAsHtml(serializers.ReadOnlyField):
    def to_representation(self, value: str) -> str:
        return render_with_images(value, self.context["view"].member.course_id)


class OptionSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    letter = serializers.CharField()
    text = serializers.CharField()
    html = MarkdownAsHtml(source="text")


class VersionSerializer(serializers.Serializer):
    """A question as a student may see it before answering."""

    version = serializers.IntegerField(source="number")
    stem = serializers.CharField()
    html = MarkdownAsHtml(source="stem")
    choices = OptionSerializer(many=True, source="option_list")


class HoldSerializer(serializers.Serializer):
    reason = serializers.CharField(help_text="A sentence for the student.")
    until = serializers.DateTimeField(source="shown_end", allow_null=True, help_text="Null if no time is set for it.")
