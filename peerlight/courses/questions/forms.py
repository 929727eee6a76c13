"""The question editor. Every button posts the whole form back, so it needs no JavaScript and loses no typing."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import asdict, replace
from functools import partial
from string import ascii_uppercase
from typing import Any

import lxml.html
from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext_lazy as _

from peerlight.courses.errors import Refusal
from peerlight.courses.models import Question
from peerlight.courses.questions.saving import (
    MAX_CHOICES,
    ChoiceDraft,
    QuestionDraft,
    basis_of_question,
    check_choices,
    draft_of,
)
from peerlight.courses.web.forms import Form, LongText
from peerlight.courses.writes.basis import Conflict
from peerlight.formats.banks.model import MAX_NAME, MAX_TAG, MAX_TAGS, MAX_TEXT, clean_tags
from peerlight.formats.markup import render_markdown


def check_images(text: str, undescribed: Collection[str] = ()) -> None:
    """`undescribed` are those that the question has without a description already, as an imported one may."""
    for image in _images_in(text):
        if not image.get("src"):
            raise ValidationError(_("Images from other sites are not shown. Use “Add an image” to upload it."))
        if not image.get("alt", "").strip() and image.get("src") not in undescribed:
            raise ValidationError(_("Describe each image between its square brackets, for those who cannot see it."))


def undescribed_images(question: Question) -> set[str]:
    texts = draft_of(question).texts if question.pk else []
    return {image.get("src") for text in texts for image in _images_in(text) if not image.get("alt", "").strip()}


def _images_in(text: str) -> list[lxml.html.HtmlElement]:
    return list(lxml.html.fromstring(f"<div>{render_markdown(text)}</div>").iter("img"))


class Markdown(LongText):
    def __init__(self, **kwargs: Any) -> None:
        super().__init__(max_length=MAX_TEXT, preview="markdown", **kwargs)


class Samples(LongText):
    def __init__(self) -> None:
        help_text = _(
            "Shown until classmates have written enough. Write as a student would, with an empty line between them."
        )
        super().__init__(
            label=_("Sample explanations"), required=False, rows=3, max_length=MAX_TEXT, help_text=help_text
        )


def _paragraphs(text: str) -> list[str]:
    return [paragraph.strip() for paragraph in re.split(r"\n\s*\n", text) if paragraph.strip()]


def check_tags(text: str) -> None:
    names = [name.strip() for name in text.split(",") if name.strip()]
    if len(names) > MAX_TAGS or any(len(name) > MAX_TAG for name in names):
        message = _("Use at most %(count)d tags of up to %(length)d characters each.")
        raise ValidationError(message, params={"count": MAX_TAGS, "length": MAX_TAG})


class QuestionForm(Form):
    basis = forms.CharField(required=False)
    is_open = forms.BooleanField(required=False, widget=forms.HiddenInput)
    samples = Samples()
    stem = Markdown(
        label=_("Question"),
        rows=5,
        help_text=_("Markdown works, and so does maths between dollar signs, as in $F = ma$."),
    )
    expert_explanation = Markdown(
        label=_("Your explanation"), required=False, help_text=_("Students see it with the answer, at the end.")
    )
    title = forms.CharField(
        label=_("Short title"),
        max_length=MAX_NAME,
        required=False,
        help_text=_("Students see it too. Leave empty to use the question's first words."),
    )
    label = forms.CharField(
        label=_("Private name"), max_length=MAX_NAME, required=False, help_text=_("Only staff see it.")
    )
    tags = forms.CharField(
        label=_("Tags"), required=False, validators=[check_tags], help_text=_("With commas between them.")
    )
    bloom = forms.TypedChoiceField(
        label=_("Bloom level"),
        choices=[("", _("Not set")), *Question.Bloom.choices],
        coerce=int,
        empty_value=None,
        required=False,
    )
    start_afresh = forms.BooleanField(
        label=_("This edit changes what the question or its choices mean"),
        required=False,
        help_text=_("Earlier answers then keep their old key, and their explanations are no longer shown to peers."),
    )


class ChoiceForm(Form):
    id = forms.IntegerField(required=False, widget=forms.HiddenInput)
    text = Markdown(label=_("Choice"), rows=1, required=False)
    is_correct = forms.BooleanField(label=_("Correct"), required=False)
    samples = Samples()


ChoiceForms = forms.formset_factory(
    ChoiceForm, extra=0, max_num=MAX_CHOICES, validate_max=True, absolute_max=MAX_CHOICES + 1
)


class ImageForm(Form):
    image = forms.FileField(
        label=_("Image"),
        widget=forms.FileInput({"accept": "image/*"}),
        help_text=_("PNG, JPEG, GIF or WebP, up to 10 MB."),
    )
    alt = forms.CharField(label=_("What it shows"), max_length=500, help_text=_("For students who cannot see it."))

    def markdown_for(self, name: str) -> str:
        alt = re.sub(r"[\[\]\\$<>*_`]", " ", self.cleaned_data["alt"])
        return f"![{alt}]({name})"


def _in_words(name: str, value: Any) -> tuple[str, str]:
    """One value of a question's record, with its label."""
    if name == "choices":
        return str(_("Choices")), "\n".join(map(_choice_in_words, ascii_uppercase, value))
    label = str(QuestionForm.base_fields["expert_explanation" if name == "explanation" else name].label)
    if name == "bloom":
        return label, str(Question.Bloom(value).label) if value else ""
    return label, ", ".join(value) if name == "tags" else value


def _choice_in_words(letter: str, choice: dict[str, Any]) -> str:
    heading = _("%(letter)s. %(text)s (correct)") if choice["correct"] else "%(letter)s. %(text)s"
    return "\n    ".join([heading % {"letter": letter, "text": choice["text"]}, *choice["samples"]])


class Editor:
    # The label and newer value of each part that someone else has changed too.
    conflicts: Sequence[tuple[str, str]] = ()

    def __init__(self, data: Mapping[str, Any] | None = None, *, initial: dict[str, Any] | None = None) -> None:
        initial = initial or {"choices": [{}, {}, {}]}
        self.question = QuestionForm(data, initial=initial, use_required_attribute=False)
        self.choices = ChoiceForms(
            data,
            initial=None if data else initial["choices"],
            prefix="choice",
            form_kwargs={"renderer": Form.default_renderer},
        )
        for letter, form in zip(ascii_uppercase, self.choices, strict=False):
            form.fields["text"].label = _("Choice %(letter)s") % {"letter": letter}

    @classmethod
    def showing(cls, draft: QuestionDraft) -> "Editor":
        choices = [asdict(choice) | {"samples": "\n\n".join(choice.samples)} for choice in draft.choices]
        initial = asdict(draft) | {"choices": choices, "tags": ", ".join(draft.tags), "basis": basis_of_question(draft)}
        if draft.is_open:
            initial |= {"is_open": True, "samples": choices[0]["samples"], "choices": [{}, {}, {}]}
        return cls(initial=initial)

    @property
    def is_open(self) -> bool:
        return bool(self.question.fields["is_open"].to_python(self.question["is_open"].value()))

    @property
    def basis(self) -> str:
        return self.question["basis"].value() or ""

    def after_conflict(self, conflict: Conflict) -> "Editor":
        """What was typed, under the newer texts. Saving again replaces them."""
        editor = self.rearranged()
        editor.question.initial["basis"] = conflict.basis
        editor.conflicts = [_in_words(name, value) for name, value in conflict.current.items()]
        return editor

    def rearranged(self, action: str = "", addition: str = "") -> "Editor":
        """What was typed, unchecked, after a button other than Save, and with `addition` at the question's end."""
        values = {field.name: field.value() for field in self.question}
        values["stem"] = "\n\n".join(filter(None, [(values["stem"] or "").strip(), addition]))
        rows = [{field.name: field.value() for field in form} for form in self.choices]
        values["is_open"] = self.is_open != (action == "switch")
        if action == "add" and len(rows) < MAX_CHOICES:
            rows.append({})
        for index in range(len(rows)):
            if action == f"remove-{index}":
                del rows[index]
            elif action == f"up-{index}" and index:
                rows.insert(index - 1, rows.pop(index))
        return Editor(initial=values | {"choices": rows})

    def draft(self, undescribed: Collection[str] = ()) -> QuestionDraft | None:
        """None if there are errors, which the forms then hold."""
        for field in (field for form in (self.question, *self.choices) for field in form.fields.values()):
            if isinstance(field, Markdown):
                field.validators.append(partial(check_images, undescribed=undescribed))
        if not all([self.question.is_valid(), self.is_open or self.choices.is_valid()]):
            return None
        fields = self.question.cleaned_data
        choices = [ChoiceDraft("", samples=_paragraphs(fields["samples"]))] if self.is_open else self._choices()
        details = fields["title"], fields["bloom"], clean_tags(fields["tags"].split(",")), fields["label"]
        draft = QuestionDraft(fields["stem"], choices, fields["expert_explanation"], *details)
        try:
            # One empty choice is how an open question is stored, so it must not be left over from an unfinished list.
            check_choices(draft if self.is_open == draft.is_open else replace(draft, choices=[]))
        except Refusal as refusal:
            self.question.add_error(None, str(refusal))
            return None
        return draft

    def _choices(self) -> list[ChoiceDraft]:
        return [
            ChoiceDraft(row["text"], row["is_correct"], _paragraphs(row["samples"]), row["id"])
            for row in (form.cleaned_data for form in self.choices)
            if row.get("text") or row.get("is_correct") or row.get("samples")
        ]
