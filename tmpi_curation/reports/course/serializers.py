from rest_framework import serializers

from tmpi_curation.models.reports import Habit
from tmpi_curation.reports.course.students import reason_for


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
