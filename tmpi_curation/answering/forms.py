from django import forms
from django.utils.translation import gettext_lazy as _

from peerlight.courses.assignments.answer_forms import confidence_field
from peerlight.courses.web.forms import Form, LongText
from tmpi_curation.models.records import MAX_EXPLANATION


class DraftForm(Form):
    choice = forms.IntegerField(required=False)
    text = LongText(
        label=_("Explain why"),
        required=False,
        max_length=MAX_EXPLANATION,
        preview="plain",
        help_text=_(
            "A sentence or two that would convince a classmate. Put maths between dollar signs, as in $a = F/m$."
        ),
    )
    confidence = confidence_field()
    is_shared = forms.BooleanField(label=_("Classmates may read this, without my name"), required=False, initial=True)


class AnswerForm(DraftForm):
    choice = forms.IntegerField(min_value=0, max_value=2**63 - 1, error_messages={"required": _("Choose an answer.")})
    version = forms.IntegerField()


class RewriteForm(Form):
    rewritten_text = LongText(
        label=_("Your explanation, as you would put it now"),
        required=False,
        max_length=MAX_EXPLANATION,
        preview="plain",
    )


class SecondTryForm(Form):
    rewritten_text = LongText(
        label=_("Explain why"),
        max_length=MAX_EXPLANATION,
        preview="plain",
        help_text=_(
            "Any reason in your own words counts, right or wrong. A copy of what you were shown does not. "
            "Only your teachers see it, and your answer stays as it is."
        ),
    )


class VoteForm(RewriteForm):
    pick = forms.RegexField(
        r"^(own|[0-9]{1,3})$",
        error_messages=dict.fromkeys(
            ["required", "invalid"], _("Pick the most convincing explanation, or stick to your own.")
        ),
    )

    def clean_pick(self) -> int | None:
        return None if self.cleaned_data["pick"] == "own" else int(self.cleaned_data["pick"])
