from collections.abc import Mapping

from django import forms
from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _

from peerlight.courses.models import Course, Question
from peerlight.courses.questions.forms import check_tags
from peerlight.courses.questions.searching import search, tags_of
from peerlight.courses.web.forms import Form


class SearchForm(Form):
    q = forms.CharField(label=_("Search for"), required=False, widget=forms.SearchInput)
    tag = forms.CharField(label=_("Tag"), required=False, widget=forms.Select)
    discipline = forms.ChoiceField(
        label=_("Discipline"), required=False, choices=[("", _("Any")), *Course.Discipline.choices]
    )

    def __init__(self, data: Mapping[str, object], questions: QuerySet[Question]) -> None:
        super().__init__(data)
        self.questions, self.tags = questions, tags_of(questions)
        self.fields["tag"].widget.choices = [("", _("Any")), *zip(self.tags, self.tags, strict=True)]

    def matches(self) -> QuerySet[Question]:
        return search(self.questions, **self.cleaned_data) if self.is_valid() else self.questions.none()


class SelectionForm(Form):
    """The ticked questions or, with `everything`, all that the search finds."""

    questions = forms.ModelMultipleChoiceField(Question.objects.none(), required=False)
    everything = forms.BooleanField(required=False)
    tags = forms.CharField(required=False, validators=[check_tags])

    def __init__(self, data: Mapping[str, object], questions: QuerySet[Question]) -> None:
        super().__init__(data)
        self.available = self.fields["questions"].queryset = questions  # type: ignore[attr-defined]

    def chosen(self) -> QuerySet[Question]:
        if not self.is_valid():
            return self.available.none()
        if self.cleaned_data["everything"]:
            return self.available.filter(pk__in=SearchForm(self.data, self.available).matches().values("pk"))
        return self.cleaned_data["questions"]


class UploadForm(Form):
    file = forms.FileField(label=_("File"))


class ExportForm(Form):
    format = forms.ChoiceField(
        label=_("Format"),
        widget=forms.RadioSelect,
        initial="peerlight",
        choices=[
            ("peerlight", _("Peerlight: keeps everything, for a backup or another Peerlight site")),
            ("moodle", _("Moodle XML")),
            ("qti12", _("QTI 1.2: for Canvas and Brightspace")),
            ("qti21", _("QTI 2.1: for Blackboard and others")),
        ],
    )
