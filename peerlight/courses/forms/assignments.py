from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from peerlight.courses.extensions import ACTIVITY_KINDS
from peerlight.courses.forms.base import DefaultingForm, Form, LongText, local_time_input
from peerlight.courses.models import Assignment, Question


class AssignmentForm(DefaultingForm):
    optional = ("late_hours", "late_penalty", "weight", "drop_lowest", "reveal")
    instructions = LongText(label=_("Instructions"), required=False, max_length=10_000, rows=2, preview="markdown")

    class Meta:
        model = Assignment
        fields = [
            *("title", "instructions", "opens_at", "due_at", "is_published"),
            *("grace_minutes", "late_hours", "late_penalty"),
            *("completion_weight", "first_answer_weight", "final_answer_weight", "weight", "drop_lowest"),
            *("explanations_shown", "reveal", "asks_confidence", "allows_rewriting"),
        ]
        widgets = {"opens_at": local_time_input(), "due_at": local_time_input()}


def question_kinds() -> list[tuple[str, Any]]:
    kinds = sorted(ACTIVITY_KINDS.values(), key=lambda kind: kind.order)
    return [(kind.name, kind.title) for kind in kinds if kind.asks_a_question]


class AddQuestionsForm(Form):
    questions = forms.ModelMultipleChoiceField(
        Question.objects.none(), error_messages={"required": _("Tick at least one question.")}
    )
    kind = forms.ChoiceField(label=_("Ask them as"), choices=question_kinds)

    def __init__(self, assignment: Assignment, *args: Any) -> None:
        super().__init__(*args)
        assigned = assignment.live_activities().exclude(question=None).values("question")
        self.available = (
            assignment.course.questions.filter(is_archived=False, is_assignable=True)
            .exclude(pk__in=assigned)
            .order_by("pk")
        )
        self.fields["questions"].queryset = self.available  # type: ignore[attr-defined]
