from django import forms
from django.utils.translation import gettext_lazy as _

from peerlight.courses.web.forms import Form
from peerlight.courses.writes.basis_forms import Based


class ConsentForm(Based, Form):
    allows_reuse = forms.BooleanField(
        label=_("My best explanations may help students in later terms"),
        help_text=_("Only those that you share, and never with your name. Turning this off removes them again."),
        required=False,
    )
    allows_research = forms.BooleanField(
        label=_("My work may be used for research"),
        help_text=_(
            "Your teacher can then export your answers, explanations and highlights without your name. "
            "Turning this off keeps you out of later exports."
        ),
        required=False,
    )
    stops_sharing = forms.BooleanField(
        label=_("Stop sharing everything that I have written so far"),
        help_text=_("You can also choose for each explanation, when you write it or on its result page."),
        required=False,
    )
