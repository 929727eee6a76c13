from django import forms
from django.utils.translation import gettext_lazy as _

from peerlight.courses.web.forms import Form


class TokenForm(Form):
    name = forms.CharField(label=_("What it is for"), max_length=100)
    days = forms.TypedChoiceField(
        label=_("Works for"),
        coerce=int,
        initial=180,
        choices=[(30, _("A month")), (180, _("Six months")), (365, _("A year"))],
    )
