from typing import Any

from django import forms
from django.db.models import QuerySet
from django.utils.functional import Promise
from django.utils.translation import gettext_lazy as _

from peerlight.courses.models import Assignment, Course, Question
from peerlight.courses.models.activity_kinds import ACTIVITY_KINDS
from peerlight.courses.models.assignments import validate_year
from peerlight.courses.web.forms import DefaultingForm, Form, LongText, local_time_input
from peerlight.courses.writes.basis_forms import Based


class AssignmentForm(Based, DefaultingForm):
    optional = ("late_hours", "late_penalty", "weight", "drop_lowest", "reveal", "requires_explanation")
    instructions = LongText(label=_("Instructions"), required=False, max_length=10_000, rows=2, preview="markdown")
    # No tick box, since a request that left it out would turn it off.
    requires_explanation = forms.TypedChoiceField(
        label=_("Taking part in peer instruction needs"),
        choices=[(True, _("An answer and a real attempt at explaining")), (False, _("An answer alone"))],
        coerce=lambda value: value == "True",
        help_text=_(
            "A blank, mashed keys, giving up or a copied question is no attempt. Quality is never judged, "
            "and students can rewrite until it closes. Answers already sent keep their credit when you turn this on."
        ),
    )

    class Meta:
        model = Assignment
        fields = [
            *("title", "instructions", "opens_at", "due_at", "is_published"),
            *("grace_minutes", "late_hours", "late_penalty"),
            *("completion_weight", "first_answer_weight", "final_answer_weight", "weight", "drop_lowest"),
            *("explanations_shown", "reveal", "asks_confidence", "allows_rewriting", "requires_explanation"),
        ]
        widgets = {"opens_at": local_time_input(), "due_at": local_time_input()}
        help_texts = {"explanations_shown": _("Rounded where that gives each answer the same number.")}


def question_kinds() -> list[tuple[str, str | Promise]]:
    kinds = sorted(ACTIVITY_KINDS.values(), key=lambda kind: kind.order)
    return [(kind.name, kind.title) for kind in kinds if kind.asks_a_question]


class AddQuestionsForm(Form):
    questions = forms.ModelMultipleChoiceField(
        Question.objects.none(), error_messages={"required": _("Tick at least one question.")}
    )
    kind = forms.ChoiceField(label=_("Ask them as"), choices=question_kinds)

    def __init__(self, offered: QuerySet[Question], *args: Any) -> None:
        super().__init__(*args)
        self.available = self.fields["questions"].queryset = offered  # type: ignore[attr-defined]


class AssignToForm(Form):
    """One of the course's assignments, or a new one. Show it with peerlight/parts/assign_to.html."""

    assignment = forms.ModelChoiceField(
        Assignment.objects.none(), label=_("Add to"), required=False, empty_label=_("A new assignment")
    )
    title = forms.CharField(label=_("Title"), max_length=200, required=False)
    due_at = forms.DateTimeField(
        label=_("Due"),
        required=False,
        validators=[validate_year],
        widget=local_time_input(),
        help_text=_("Leave empty for no deadline."),
    )

    def __init__(self, course: Course, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.course, self.existing = course, course.assignments.filter(is_archived=False)
        self.fields["assignment"].queryset = self.existing  # type: ignore[attr-defined]

    def clean(self) -> dict[str, Any]:
        if not self.cleaned_data.get("assignment") and self.cleaned_data.get("title") == "":
            self.add_error("title", _("Give the new assignment a title."))
        return self.cleaned_data

    def target(self) -> Assignment:
        """Saves the new one, where that was chosen."""
        chosen = self.cleaned_data
        return chosen["assignment"] or self.course.assignments.create(title=chosen["title"], due_at=chosen["due_at"])
