from rest_framework import serializers

from tmpi_curation.reports.course.serializers import AnswerCountsSerializer
from tmpi_curation.reports.question.serializers import MoversSerializer, ReasoningLineSerializer


class BriefingSideSerializer(serializers.Serializer):
    choice = serializers.IntegerField(source="option.id")
    is_correct = serializers.BooleanField()
    first = serializers.IntegerField()
    final = serializers.IntegerField()
    lines = ReasoningLineSerializer(many=True)


class BriefingTopicSerializer(serializers.Serializer):
    activity = serializers.IntegerField(source="activity.pk")
    question = serializers.IntegerField(source="question.pk")
    title = serializers.CharField(source="question.title")
    version = serializers.IntegerField(source="asking.version.number")
    priority = serializers.CharField(
        source="priority.name", help_text="CHECK_KEY, TEACH, MENTION, MOVE_ON, NO_KEY or TOO_FEW."
    )
    concerns = serializers.ListField(child=serializers.CharField(), source="warning_signs")
    reasons = serializers.ListField(child=serializers.CharField())
    counts = AnswerCountsSerializer()
    choices = BriefingSideSerializer(many=True, source="sides")
    movers = MoversSerializer(source="arguments", allow_null=True)


class NamedStudentSerializer(serializers.Serializer):
    id = serializers.IntegerField(source="student.pk")
    name = serializers.CharField(source="student.name")
    reason = serializers.CharField()


class HabitGroupSerializer(serializers.Serializer):
    kind = serializers.CharField()
    students = serializers.IntegerField()
    named = NamedStudentSerializer(many=True)


class BriefingTaskSerializer(serializers.Serializer):
    activity = serializers.IntegerField(source="activity.pk")
    title = serializers.CharField(source="activity.label")
    finished = serializers.IntegerField()


class BriefingSerializer(serializers.Serializer):
    as_of = serializers.DateTimeField(allow_null=True)
    class_size = serializers.IntegerField()
    taking_part = serializers.IntegerField()
    grouping_state = serializers.CharField(
        help_text="Empty, or why reasoning is not grouped: waiting, off or unavailable."
    )
    questions = BriefingTopicSerializer(many=True, source="topics")
    readings = BriefingTaskSerializer(many=True, source="tasks")
    habits = HabitGroupSerializer(many=True)


class BriefingSubscriptionSerializer(serializers.Serializer):
    is_subscribed = serializers.BooleanField()
