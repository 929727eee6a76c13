"""Giving next term's first students something good to review."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager

from django.db.models import Q, Window
from django.db.models.functions import RowNumber

from peerlight.courses.copying.content import Copies
from peerlight.courses.models import Question
from peerlight.courses.writes.locks import hold_course, is_locked
from peerlight.jobs.queueing import enqueue
from tmpi_curation.kinds import REFIT_COURSE
from tmpi_curation.models import Explanation, Pool
from tmpi_curation.models.rankings import BEST_FIRST
from tmpi_curation.models.records import showable
from tmpi_curation.screening.verdicts import is_settled

PER_CHOICE = 5


def carry_best_explanations(copies: Copies) -> None:
    """Each copy keeps its author, so that withdrawing consent or being erased still reaches it."""
    Explanation.objects.bulk_create(
        Explanation(
            question=copies.questions[row.question_id],
            choice_id=copies.choices[row.choice_id or 0],
            author_id=row.author_id,
            origin=Explanation.Origin.EARLIER,
            copied_from=row,
            text=row.text,
            verdict=Explanation.Verdict.PASSED if is_settled(row.verdict, row.decision) else row.verdict,
        )
        for row in _best(copies)
    )
    enqueue(REFIT_COURSE, copies.target.pk)


def copies_of(explanations: Iterable[Explanation]) -> list[Explanation]:
    """Through any number of terms."""
    found, term = [], list(explanations)
    while term := list(Explanation.objects.filter(copied_from__in=term).only("question")):
        found += term
    return found


@contextmanager
def holding_courses_of(explanations: Iterable[Explanation]) -> Iterator[None]:
    """For a change that reaches copies in later terms' courses, whose locks the request does not hold."""
    questions = Question.objects.filter(pk__in={row.question_id for row in explanations})
    with ExitStack() as held:
        for course_id in sorted(set(questions.values_list("course", flat=True))):
            if not is_locked(course_id):
                held.enter_context(hold_course(course_id))
        yield


def _best(copies: Copies) -> list[Explanation]:
    """From the shortlists, which are small. A choice's whole class is read only if too few of those have agreed."""
    shortlists = Pool.objects.filter(question__in=copies.questions).values_list("shortlist", flat=True)
    listed = _leaders(Q(pk__in=[entry["id"] for shortlist in shortlists for entry in shortlist["entries"]]))
    found = Counter(row.choice_id for row in listed)
    filled = {choice for choice in copies.choices if found[choice] == PER_CHOICE}
    return [row for row in listed if row.choice_id in filled] + _leaders(Q(choice__in=copies.choices.keys() - filled))


def _leaders(among: Q) -> list[Explanation]:
    agreed = Explanation.objects.filter(among, showable(), author__allows_reuse=True).only(
        "question", "choice", "author", "text", "verdict", "decision"
    )
    ranked = agreed.annotate(place=Window(RowNumber(), partition_by="choice", order_by=BEST_FIRST))
    return list(ranked.filter(place__lte=PER_CHOICE))
