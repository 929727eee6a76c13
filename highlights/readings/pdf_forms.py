from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext

from highlights.models import Upload
from peerlight.courses.web.forms import Form
from peerlight.formats.documents.pdf_model import PdfChoice, format_pages, parse_pages
from peerlight.formats.errors import InputError

REMOVE, LEAVE_PAGE_OUT, KEEP = "remove", "page", "keep"
MOST_ANSWERS = 300  # a form can send only so many fields; the rest follow the default


class PdfForm(Form):
    """Which pages of a PDF to take, how to split them, and what to do about each seeming answer."""

    pages = forms.CharField(label=_("Pages"), required=False, max_length=2000)
    depth = forms.TypedChoiceField(
        label=_("Readings"),
        coerce=int,
        required=False,
        widget=forms.RadioSelect,
        help_text=_("After a change of split, you choose among the new sections."),
    )

    def __init__(self, upload: Upload, data: QueryDict | None = None) -> None:
        self.survey, self.stored = upload.pdf_survey, PdfChoice(**upload.pdf_choice or {})
        super().__init__(data, initial={"pages": self.stored.pages, "depth": self.survey["depth"]})
        self.fields["pages"].help_text = _(
            "As in 1-12, 15, counting the file's pages from 1 to %(count)d. Leave it empty for all. "
            "Other pages are not kept, so students can never see them."
        ) % {"count": self.survey["page_count"]}
        self.fields["depth"].choices = self.depths = self._depths()  # type: ignore[attr-defined]
        self.answers = self.survey["answers"][:MOST_ANSWERS]
        for answer in self.answers:
            self.fields[f"answer-{answer['id']}"] = forms.ChoiceField(
                label=_("Page %(page)d: “%(quote)s”") % answer,
                choices=[
                    (REMOVE, _("Remove this part")),
                    (LEAVE_PAGE_OUT, _("Leave the page out")),
                    (KEEP, _("Show it to students")),
                ],
                initial=REMOVE if answer["is_removed"] else KEEP,
                required=False,
            )

    @property
    def answer_fields(self) -> list[forms.BoundField]:
        return [self[f"answer-{answer['id']}"] for answer in self.answers]

    def clean(self) -> dict[str, Any]:
        """Gives `choice`, which equals the stored one unless the teacher changed something."""
        data, count = self.cleaned_data, self.survey["page_count"]
        wishes = [(answer, wish) for answer in self.answers if (wish := data.get(f"answer-{answer['id']}"))]
        try:
            numbers = set(parse_pages(data.get("pages", "") if "pages" in self.data else self.stored.pages, count))
        except InputError as error:
            raise forms.ValidationError({"pages": str(error)}) from error
        numbers -= {answer["page"] for answer, wish in wishes if wish == LEAVE_PAGE_OUT}
        if not numbers:
            raise forms.ValidationError({"pages": _("That leaves no page.")})
        changed = {each["id"]: wish != KEEP for each, wish in wishes if (wish != KEEP) != each["is_removed"]}
        is_same_range = sorted(numbers) == parse_pages(self.stored.pages, count)
        depth = data.get("depth")
        self.choice = PdfChoice(
            self.stored.pages if is_same_range else format_pages(numbers),
            self.stored.depth if depth in (None, "", self.survey["depth"]) else depth,
            self.stored.removals | changed,
        )
        return data

    def _depths(self) -> list[tuple[int, str]]:
        counts, choices = self.survey["parts_by_depth"], [(0, str(_("Keep it as one reading")))]
        for depth, count in enumerate(counts):
            if depth and (count > counts[depth - 1] or depth == self.survey["depth"]):
                label = ngettext(
                    "Split it by its outline: %(count)d reading", "Split it by its outline: %(count)d readings", count
                )
                choices.append((depth, label % {"count": count}))
        return choices
