"""Searching and ordering a question's explanations."""

from typing import Any

from django import forms
from django.db.models import F, Q, QuerySet
from django.http import QueryDict
from django.utils.functional import Promise
from django.utils.translation import gettext_lazy as _

from peerlight.courses.models import Course, Question
from peerlight.courses.questions.editions import editions_of, numbered
from tmpi_curation.models import Explanation
from tmpi_curation.models.rankings import BEST_FIRST
from tmpi_curation.reports.filters import SectionFilter, search_field
from tmpi_curation.reports.question.contents import ranked_explanations
from tmpi_curation.reports.question.reasoning import in_line_with


def _containing(field: str, words: str | None) -> list[Q]:
    return [Q(**{f"{field}__icontains": word}) for word in (words or "").split()]


class ExplanationFilter(SectionFilter):
    SETS = {
        "switched": (
            _("Authors who changed their answer"),
            Q(attempt__final_choice__isnull=False) & ~Q(attempt__final_choice=F("choice")),
        ),
        "unseen": (_("Not shown to peers"), Q(is_showable=False)),
    }
    ORDERS = {
        "": (_("Most convincing"), BEST_FIRST),
        "moved": (_("Changed most minds"), [F("standing__won_over").desc(nulls_last=True), *BEST_FIRST]),
        "newest": (_("Newest"), [F("created_at").desc(), F("pk").desc()]),
    }

    q = search_field()
    show = forms.ChoiceField(label=_("Show"), required=False)
    order = forms.ChoiceField(label=_("Order"), required=False, choices={k: v[0] for k, v in ORDERS.items()})
    like = forms.IntegerField(
        required=False, widget=forms.HiddenInput, help_text="An explanation's id, for all in its line of reasoning."
    )
    activity = forms.TypedChoiceField(label=_("Written in"), required=False, coerce=int, empty_value=None)
    version = forms.IntegerField(
        required=False, widget=forms.HiddenInput, help_text="A version's number, for answers to the same choices."
    )
    field_order = ["q", "show", "activity", "section", "order"]

    def __init__(self, data: QueryDict, course: Course, question: Question) -> None:
        super().__init__(data, course)
        self.question = question
        number = data.get("version")
        self.edition = numbered(editions_of([question.pk])[question.pk], number) if number else None
        # Whose letters the list uses.
        self.wording = self.edition.version if self.edition else question.version
        self.sets: dict[str, tuple[str | Promise, Q]] = {"": (_("All"), Q())}
        for option in self.wording.option_list if not self.wording.is_open else []:
            self.sets[option.letter] = (_("Choice %(letter)s") % option._asdict(), Q(choice=option.id))
        self.sets |= self.SETS
        field: Any = self.fields["show"]
        field.choices = [(name, label) for name, (label, _condition) in self.sets.items()]
        asked_in = list(question.activities.order_by("pk").values_list("pk", "assignment__title"))
        self.is_asked_again = len(asked_in) > 1
        field = self.fields["activity"]
        field.choices = [("", _("All")), *asked_in]
        if not self.is_asked_again:
            field.widget = forms.HiddenInput()

    def explanations(self) -> QuerySet[Explanation]:
        conditions = [self.sets[self.chosen("show") or ""][1], *_containing("text", self.chosen("q"))]
        if self.chosen_section:
            conditions.append(Q(author__section=self.chosen_section))
        if self.chosen("activity"):
            conditions.append(Q(attempt__activity=self.chosen("activity")))
        if self.chosen("version"):
            conditions.append(Q(attempt__version__in=self.edition.versions if self.edition else []))
        if self.chosen("like"):
            conditions.append(Q(pk__in=in_line_with(self.question, self.chosen("like"))))
        rows = ranked_explanations(self.question).filter(*conditions)
        return rows.order_by(*self.ORDERS[self.chosen("order") or ""][1])
