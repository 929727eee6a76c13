"""The report on one asking of a question."""

from dataclasses import dataclass
from typing import NamedTuple

from django.db.models import Case, QuerySet, When, Window
from django.db.models.functions import RowNumber

from peerlight.courses.models import Question
from tmpi_curation.counting.askings import Asking
from tmpi_curation.counting.tallies import Tally
from tmpi_curation.models import Explanation
from tmpi_curation.models.rankings import BEST_FIRST
from tmpi_curation.models.records import from_the_class, showable, unseen
from tmpi_curation.reports.course.quality import Quality, quality_in
from tmpi_curation.reports.question.sankey import Transition, count_transitions

BEST_PER_CHOICE = 3


class Best(NamedTuple):
    """`tally` is None for imported texts that do not say which answer they back."""

    tally: Tally | None
    explanations: list[Explanation]


@dataclass(frozen=True)
class QuestionReport:
    asking: Asking
    quality: Quality
    transitions: list[Transition]
    # These two are of the question's pool, which all its askings share.
    best: list[Best]
    set_aside: list[Explanation]


def ranked_explanations(question: Question) -> QuerySet[Explanation]:
    rows = question.explanations.filter(from_the_class()).exclude(
        origin__in=[Explanation.Origin.SAMPLE, Explanation.Origin.ERASED], is_shared=False
    )
    ranked = rows.select_related("standing", "author").order_by(*BEST_FIRST)
    return ranked.annotate(is_showable=showable(), is_unseen=unseen())  # type: ignore[no-redef]


def report_on(asking: Asking) -> QuestionReport:
    question = asking.question
    # Those that peers have seen come first, so that the list rests on votes wherever it can.
    place = Window(
        RowNumber(),
        partition_by="choice",
        order_by=[Case(When(standing__times_shown__gt=0, then=0), default=1).asc(), *BEST_FIRST],
    )
    leaders: list[Explanation] = list(
        ranked_explanations(question)
        .filter(showable())
        .annotate(place=place)
        .filter(place__lte=BEST_PER_CHOICE)
        .order_by("place")
    )
    best = [Best(row, [each for each in leaders if each.choice_id == row.option.id]) for row in asking.tallies]
    if unsided := [each for each in leaders if each.choice_id is None]:
        best.append(Best(None, unsided))
    return QuestionReport(
        asking=asking,
        quality=quality_in(asking),
        transitions=count_transitions(asking.groups, asking.edition.grading_key),
        best=best,
        set_aside=list(ranked_explanations(question).filter(is_set_aside=True, decision="")),
    )
