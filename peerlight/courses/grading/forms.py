from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from peerlight.courses.models.assignments import validate_year
from peerlight.courses.models.grades import MAX_REASON
from peerlight.courses.web.forms import Form, local_time_input
from peerlight.courses.writes.basis_forms import Based


class ExtensionForm(Based, Form):
    due_at = forms.DateTimeField(
        label=_("Due for this student"),
        required=False,
        validators=[validate_year],
        widget=local_time_input(),
        help_text=_("Leave empty to withdraw an extension."),
    )


class AdjustmentForm(Based, Form):
    merges = False

    percent = forms.FloatField(label=_("Grade in per cent"), required=False, min_value=0, max_value=100)
    reason = forms.CharField(
        label=_("Reason"), max_length=MAX_REASON, help_text=_("Staff see it, and it is in the student's data download.")
    )

    def clean(self) -> dict[str, Any]:
        """Excusing leaves `percent` as None."""
        if self.data.get("action") == "excuse":
            self.cleaned_data["percent"] = None
        elif self.cleaned_data.get("percent", 0) is None:
            self.add_error("percent", _("Give the new grade."))
        return self.cleaned_data
