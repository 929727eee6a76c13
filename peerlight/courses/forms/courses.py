from functools import cache
from zoneinfo import available_timezones

from django import forms
from django.utils.translation import gettext_lazy as _

from peerlight.courses.forms.base import ModelForm
from peerlight.courses.models import Course


@cache
def time_zones() -> list[tuple[str, str]]:
    return [(name, name.replace("_", " ")) for name in sorted(available_timezones() - {"localtime"})]


class CourseForm(ModelForm):
    time_zone = forms.ChoiceField(
        label=_("Time zone"), choices=time_zones, help_text=_("Open and due times are in this zone.")
    )

    class Meta:
        model = Course
        fields = ["title", "discipline", "time_zone"]
