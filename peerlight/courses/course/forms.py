from datetime import datetime
from functools import cache
from typing import Any
from zoneinfo import ZoneInfo, available_timezones

from django import forms
from django.utils.formats import date_format
from django.utils.translation import gettext_lazy as _

from peerlight.courses.course.saving import save_course
from peerlight.courses.course.time_zones import Keep, latest_time
from peerlight.courses.mail import outbox
from peerlight.courses.models import Course
from peerlight.courses.web.forms import DefaultingForm, ModelForm
from peerlight.courses.writes.basis_forms import Based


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

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.instance.pk and "deadlines_keep" not in self.fields:
            self.fields["time_zone"].disabled = True
            self.fields["time_zone"].help_text = _("Change it in the course's settings, which ask about deadlines.")


class CourseSettingsForm(Based, DefaultingForm, CourseForm):
    optional = ("drop_lowest", "reminder_hours")
    field_order = ["title", "discipline", "time_zone", "deadlines_keep"]
    # Shown only once the zone has been changed.
    deadlines_keep = forms.ChoiceField(
        label=_("Opening times, deadlines and extensions"),
        choices=Keep.choices,
        required=False,
        widget=forms.HiddenInput,
    )

    class Meta(CourseForm.Meta):
        fields = [*CourseForm.Meta.fields, "drop_lowest", "reminder_hours", "is_over"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if not outbox.is_set_up():
            self.fields["reminder_hours"].disabled = True
            self.fields["reminder_hours"].help_text = _("Reminders need email, which this site's admin has not set up.")

    def clean(self) -> dict[str, Any] | None:
        zone = self.cleaned_data.get("time_zone", self.instance.time_zone)
        if zone != self.instance.time_zone and (example := latest_time(self.instance)):
            self._ask_what_deadlines_keep(example.astimezone(self.instance.zone), example.astimezone(ZoneInfo(zone)))
        return super().clean()

    def _ask_what_deadlines_keep(self, old: datetime, new: datetime) -> None:
        times = {"old": date_format(old, "j M, H:i"), "new": date_format(new, "j M, H:i")}
        clock = _(
            "Keep the clock time: %(old)s stays as it reads. Past deadlines move too, which can change who was late."
        )
        moment = _("Keep the moment: %(old)s becomes %(new)s. No grade changes.")
        choices = [(Keep.CLOCK.value, clock % times), (Keep.MOMENT.value, moment % times)]
        self.fields["deadlines_keep"].widget = forms.RadioSelect(choices=choices)
        if not self.cleaned_data.get("deadlines_keep"):
            self.add_error("deadlines_keep", _("Nothing is saved yet. Choose what the new time zone does to them."))

    def save(self, commit: bool = True) -> Course:
        save_course(self.instance, self.cleaned_data["deadlines_keep"] or Keep.MOMENT)
        return self.instance
