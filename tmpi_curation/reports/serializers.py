"""The reports' shapes in the API."""

from rest_framework import serializers

from peerlight.courses.questions.serializers import VersionSerializer
from tmpi_curation.answering.serializers import ExplanationSerializer, TallySerializer
from tmpi_curation.reports.course.students import reason_for
from tmpi_curation.reports.models import Habit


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


class AnswerCountsSerializer(serializers.Serializer):
    students = serializers.IntegerField()
    first_right_percent = serializers.FloatField(allow_null=True)
    first_right_interval = serializers.ListField(
        child=serializers.FloatField(), allow_null=True, help_text="Wilson's, at 95%."
    )
    final_right_percent = serializers.FloatField(allow_null=True)
    gain = serializers.FloatField(allow_null=True, help_text="In percentage points, among those who had a review.")
    wrong_to_right = serializers.IntegerField()
    right_to_wrong = serializers.IntegerField()
    certain_and_wrong = serializers.IntegerField()
    peers_do_harm = serializers.BooleanField()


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


class QualitySerializer(serializers.Serializer):
    question = serializers.IntegerField(source="question.pk")
    title = serializers.CharField(source="question.title")
    version = serializers.IntegerField(source="edition.version.number")
    counts = AnswerCountsSerializer()
    discrimination = serializers.FloatField(allow_null=True)
    unused_distractors = serializers.ListField(child=serializers.IntegerField(), source="counts.unused_distractors")
    likely_key = serializers.IntegerField(source="rival.id", allow_null=True)
    remarks = serializers.ListField(child=serializers.CharField())


class WorkTotalsSerializer(serializers.Serializer):
    students = serializers.IntegerField(source="totals.students")
    active = serializers.IntegerField(source="totals.active")
    finished = serializers.IntegerField(source="totals.finished")
    first_right_percent = serializers.FloatField(source="totals.first_right_percent", allow_null=True)
    final_right_percent = serializers.FloatField(source="totals.final_right_percent", allow_null=True)


class WeekSerializer(WorkTotalsSerializer):
    monday = serializers.DateField()


class SectionProgressSerializer(WorkTotalsSerializer):
    section = serializers.IntegerField(source="section.pk", allow_null=True)
    name = serializers.CharField(source="section.name", allow_null=True)


class CourseProgressSerializer(serializers.Serializer):
    as_of = serializers.DateTimeField(allow_null=True)
    weeks = WeekSerializer(many=True)
    sections = SectionProgressSerializer(many=True)


class HabitSerializer(serializers.Serializer):
    kind = serializers.CharField()
    times = serializers.IntegerField()
    out_of = serializers.IntegerField()
    reason = serializers.SerializerMethodField()

    def get_reason(self, habit: Habit) -> str:
        return reason_for(habit)


class StudentReportSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    name = serializers.CharField()
    section = serializers.IntegerField(source="section_id", allow_null=True)
    finished = serializers.IntegerField(source="figures.finished", allow_null=True)
    last_finished_at = serializers.DateTimeField(source="figures.last_finished_at", allow_null=True)
    first_right_percent = serializers.FloatField(allow_null=True)
    final_right_percent = serializers.FloatField(allow_null=True)
    habits = HabitSerializer(many=True, source="found_habits")


class HistoryEntrySerializer(serializers.Serializer):
    activity = serializers.IntegerField(source="activity.pk")
    assignment = serializers.IntegerField(source="activity.assignment_id")
    question = serializers.IntegerField(source="activity.question_id")
    first_choice = serializers.IntegerField(source="first.id", allow_null=True)
    final_choice = serializers.IntegerField(source="final.id", allow_null=True)
    first_is_right = serializers.BooleanField(source="outcome.first_is_right", allow_null=True)
    final_is_right = serializers.BooleanField(source="outcome.final_is_right", allow_null=True)
    confidence = serializers.IntegerField(source="attempt.confidence", allow_null=True)
    kept_own = serializers.BooleanField(allow_null=True)
    seconds = serializers.FloatField(allow_null=True)
    explanation = serializers.CharField(source="explanation.text", allow_null=True)


class StudentHistorySerializer(serializers.Serializer):
    student = StudentReportSerializer()
    questions = HistoryEntrySerializer(many=True)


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
