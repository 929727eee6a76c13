from django import forms
from django.utils.translation import gettext_lazy as _

from peerlight.courses.copying.next_term import YEARS
from peerlight.courses.web.forms import Form


class RolloverForm(Form):
    title = forms.CharField(label=_("Title of the new course"), max_length=200)
    starts_on = forms.DateField(
        label=_("New date of the first assignment"),
        validators=YEARS,
        widget=forms.DateInput({"type": "date"}, "%Y-%m-%d"),
    )
    carries_explanations = forms.BooleanField(
        label=_("Bring the best explanations along"),
        help_text=_("Up to five for each choice, only from students who agreed, and without their names."),
        initial=True,
        required=False,
    )
