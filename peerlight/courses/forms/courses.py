from functools import cache
from typing import Any
from zoneinfo import available_timezones

from django import forms
from django.utils.translation import gettext_lazy as _

from peerlight.courses import mail
from peerlight.courses.forms.base import DefaultingForm, ModelForm
from peerlight.courses.forms.basis import Based
from peerlight.courses.models import Course
from peerlight.courses.people import save_course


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


class CourseSettingsForm(Based, DefaultingForm, CourseForm):
    optional = ("drop_lowest", "reminder_hours")

    class Meta(CourseForm.Meta):
        fields = [*CourseForm.Meta.fields, "drop_lowest", "reminder_hours", "is_over"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if not mail.is_set_up():
            self.fields["reminder_hours"].disabled = True
            self.fields["reminder_hours"].help_text = _("Reminders need email, which this site's admin has not set up.")

    def save(self, commit: bool = True) -> Course:
        save_course(self.instance)
        return self.instance
