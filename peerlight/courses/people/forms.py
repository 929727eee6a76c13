from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from peerlight.courses.models import Member, Section
from peerlight.courses.models.courses import MAX_HOURS
from peerlight.courses.people.class_list_files import MAX_BYTES, Entry, Skipped, read_class_list
from peerlight.courses.web.forms import Form
from peerlight.courses.writes.basis_forms import Based
from peerlight.formats.errors import InputError


class MemberForm(Based, Form):
    name = forms.CharField(label=_("Name"), max_length=200)
    student_number = forms.CharField(label=_("Student ID"), max_length=50, required=False)
    section = forms.ModelChoiceField(Section.objects.none(), label=_("Section"), required=False, empty_label=_("None"))
    extra_hours = forms.IntegerField(
        label=_("Extra hours on every deadline"),
        min_value=0,
        max_value=MAX_HOURS,
        help_text=_("A standing accommodation. It also covers deadlines that have passed."),
    )

    def __init__(self, member: Member, *args: Any) -> None:
        super().__init__(*args, initial={name: getattr(member, name) for name in self.base_fields})
        self.fields["section"].queryset = member.course.sections.all()  # type: ignore[attr-defined]
        if member.is_staff:
            del self.fields["student_number"], self.fields["extra_hours"]


class SectionForm(Form):
    name = forms.CharField(label=_("Name of a new section"), max_length=100)


class ClassListForm(Form):
    file = forms.FileField(
        label=_("Class list, as CSV or XLSX"),
        widget=forms.FileInput({"accept": ".csv,.tsv,.txt,.xlsx"}),
        help_text=_("Columns: Name (or First name and Last name), Email or Student ID, and Section if you use them."),
    )

    def clean_file(self) -> tuple[list[Entry], list[Skipped]]:
        upload = self.cleaned_data["file"]
        try:
            return read_class_list(upload.name, upload.read(MAX_BYTES + 1))
        except InputError as error:
            raise forms.ValidationError(str(error)) from error
