from django import forms
from django.utils.translation import gettext_lazy as _

from peerlight.courses.models import Attempt


def confidence_field() -> forms.TypedChoiceField:
    """Optional here, since it is the assignment that says whether it is asked."""
    return forms.TypedChoiceField(
        label=_("How sure are you?"),
        choices=Attempt.Confidence.choices,
        coerce=int,
        empty_value=None,
        required=False,
        widget=forms.RadioSelect,
    )
