"""Searching and narrowing the long lists. The pages and the API take the same parameters."""

from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from peerlight.courses.models import Course, Section
from peerlight.courses.web.forms import Form


class SectionFilter(Form):
    """A value that makes no sense narrows nothing, and its field says why."""

    section = forms.TypedChoiceField(label=_("Section"), required=False, coerce=int, empty_value=None)

    def __init__(self, data: QueryDict, course: Course) -> None:
        super().__init__(data)
        self.course, self.sections = course, course.sections.in_bulk()
        field: Any = self.fields["section"]
        field.choices = [("", _("All sections")), *self.sections.items()]
        if not self.sections:
            field.widget = forms.HiddenInput()

    def chosen(self, name: str) -> Any:
        self.is_valid()
        return self.cleaned_data.get(name)

    @property
    def chosen_section(self) -> Section | None:
        return self.sections.get(self.chosen("section"))


def search_field() -> forms.CharField:
    return forms.CharField(label=_("Search for"), required=False, max_length=200, widget=forms.SearchInput)
