"""Searching and ordering the class list."""

from django import forms
from django.db.models import F, Q, QuerySet
from django.utils.translation import gettext_lazy as _

from peerlight.courses.models import Member
from peerlight.courses.web.searching import people_matching
from tmpi_curation.models.reports import HABIT_TITLES
from tmpi_curation.reports.course.students import class_list
from tmpi_curation.reports.filters import SectionFilter, search_field


class StudentFilter(SectionFilter):
    ORDERS = {
        "": (_("Name"), F("name").asc()),
        "work": (_("Least work done"), F("figures__finished").asc(nulls_first=True)),
        "right": (_("Fewest right"), F("final_right_percent").asc(nulls_last=True)),
    }

    q = search_field()
    habit = forms.ChoiceField(label=_("Show"), required=False, choices={"": _("Everyone"), **HABIT_TITLES})
    order = forms.ChoiceField(label=_("Order"), required=False, choices={k: v[0] for k, v in ORDERS.items()})
    field_order = ["q", "habit", "section", "order"]

    def students(self) -> QuerySet[Member]:
        conditions = [people_matching(self.chosen("q") or "")]
        if self.chosen_section:
            conditions.append(Q(section=self.chosen_section))
        if self.chosen("habit"):
            conditions.append(Q(habits__kind=self.chosen("habit")))
        return class_list(self.course).filter(*conditions).order_by(self.ORDERS[self.chosen("order") or ""][1], "pk")
