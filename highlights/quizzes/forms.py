from django import forms
from django.utils.translation import gettext_lazy as _

from peerlight.courses.assignments.answer_forms import confidence_field
from peerlight.courses.web.forms import Form


class LaterQuizForm(Form):
    days = forms.IntegerField(
        label=_("Days to wait"),
        min_value=1,
        max_value=365,
        initial=14,
        help_text=_("From when this assignment is due, or from now if it has no deadline."),
    )


class AnswerForm(Form):
    version = forms.IntegerField(widget=forms.HiddenInput)
    choice = forms.IntegerField(error_messages={"required": _("Pick an answer.")})
    confidence = confidence_field()
