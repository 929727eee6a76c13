from typing import Any

from django import forms
from django.db.models import QuerySet
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from highlights.models import Reading
from highlights.readings.library import current_readings, reading_id_of
from peerlight.courses.assignments.forms import question_kinds
from peerlight.courses.models import Question
from peerlight.courses.web.forms import Form, LongText, ModelForm
from peerlight.courses.writes.basis_forms import Based

MAX_PASTED = 1_000_000
MAX_PASSAGE = 20_000
SUFFIXES = ".txt,.md,.markdown,.html,.htm,.xhtml,.docx,.pdf,.epub,.cnxml,.xml,.zip"


class ReadingForm(Based, ModelForm):
    text = LongText(
        label=_("Text"),
        rows=16,
        max_length=MAX_PASTED,
        help_text=_("Plain text, Markdown or HTML. Put maths between dollar signs, as in $F = ma$."),
    )
    licence = LongText(
        label=_("Licence notice"), rows=2, required=False, max_length=2000, help_text=_("Shown under the text.")
    )

    class Meta:
        model = Reading
        fields = ["title", "chapter", "licence", "is_open"]


class ImportedReadingForm(ReadingForm):
    """Its text is edited by the passage. A text that is pasted here replaces all of it."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["text"].required = False
        self.initial["text"] = ""

    def clean_text(self) -> str:
        return self.cleaned_data["text"] or self.instance.source


class PassageForm(Form):
    text = LongText(
        label=_("Text"),
        rows=8,
        required=False,
        max_length=MAX_PASSAGE,
        help_text=_(
            "Its formatting and links are kept. Leave equations and pictures as they are, between ⟦ and ⟧, and put new "
            "maths between dollar signs. To remove the passage, delete all of it."
        ),
    )
    text.widget.attrs |= {"dir": "auto", "autofocus": True}


class UploadForm(Form):
    file = forms.FileField(
        label=_("File"),
        widget=forms.FileInput({"accept": SUFFIXES}),
        help_text=_("Word, PDF, EPUB, Markdown, HTML or an OpenStax book as a zip. Up to 300 MB."),
    )
    text_basis = forms.CharField(widget=forms.HiddenInput, required=False, max_length=200)


class AssignForm(Form):
    """Which readings to add to an assignment, and how to ask their questions."""

    readings = forms.ModelMultipleChoiceField(
        Reading.objects.none(), label=_("Readings"), widget=forms.CheckboxSelectMultiple
    )
    kind = forms.ChoiceField(
        label=_("How to ask the questions that belong to each"),
        required=False,
        initial=lambda: question_kinds()[0][0],
        choices=lambda: [*question_kinds(), ("", _("Do not ask them"))],
    )

    def __init__(self, readings: QuerySet[Reading], *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.available = self.fields["readings"].queryset = readings  # type: ignore[attr-defined]


class SectionForm(Based, Form):
    reading = forms.ModelChoiceField(
        Reading.objects.none(), label=_("The reading that it is about"), required=False, empty_label=_("None")
    )

    def __init__(self, question: Question, data: QueryDict | None = None) -> None:
        super().__init__(data, initial={"reading": reading_id_of(question)})
        self.readings = self.fields["reading"].queryset = current_readings(question.course_id)  # type: ignore[attr-defined]


class LinkForm(Based, Form):
    questions = forms.ModelMultipleChoiceField(
        Question.objects.none(), label=_("Questions"), required=False, widget=forms.CheckboxSelectMultiple
    )

    def __init__(self, reading: Reading, data: QueryDict | None = None) -> None:
        questions = Question.objects.filter(course=reading.course_id, is_archived=False).order_by("pk")
        own = questions.filter(reading_link__reading=reading)
        super().__init__(data, initial={"questions": own})
        self.available = own | questions.filter(reading_link=None)
        self.fields["questions"].queryset = self.available  # type: ignore[attr-defined]
