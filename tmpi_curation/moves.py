"""How a class moved between its first and second answers."""

from collections import Counter
from collections.abc import Collection, Iterable
from datetime import datetime
from typing import Any, NamedTuple

from django.db.models import Count, F, Q, QuerySet

from peerlight.courses.models import Attempt, Question
from peerlight.courses.models.courses import counted
from peerlight.courses.models.questions import Option
from peerlight.prepared import prepared
from tmpi_curation.models import Pool

# Of an attempt. Null where there was no vote.
KEPT_OWN = Q(explanation__review__chosen=F("explanation"))


class Move(NamedTuple):
    """`second` is None until they finish. `kept_own` is None for those who had no review."""

    first: int
    second: int | None
    kept_own: bool | None
    students: int


class Tally(NamedTuple):
    option: Option
    is_correct: bool
    first: int
    second: int
    first_percent: float
    second_percent: float


def transition_of(first: int | None, second: int | None, key: Collection[int]) -> str:
    """The paper's "rr", "rw", "wr" or "ww"."""
    return "".join("r" if choice in key else "w" for choice in (first, second))


def unfinished_moves(question: Question) -> list[Move]:
    return _count(Attempt.objects.filter(question=question, finished_at=None))


def moves_until(question: Question, moment: datetime) -> list[Move]:
    return _count(Attempt.objects.filter(question=question, finished_at__lte=moment))


def finished_moves(question: Question) -> list[Move]:
    """The last refit's count plus those who have finished since, which is exact without reading the whole class."""
    pool = next(iter(_tallied(question.pk)), None)
    recent = _finished_since(question.pk, pool and pool.as_of)
    return [Move(*row) for row in [*(pool.moves if pool else []), *recent]]


@prepared
def _tallied(question_id: int) -> QuerySet[Pool]:
    return Pool.objects.filter(question=question_id).defer("shortlist")


@prepared
def _finished_since(question_id: int, moment: datetime | None) -> QuerySet[Attempt, Any]:
    recent = Q(finished_at__gt=moment) if moment else Q(finished_at__isnull=False)
    return _moves(Attempt.objects.filter(recent, question=question_id))


def tally(moves: Iterable[Move], options: Iterable[Option], key: Collection[int]) -> list[Tally]:
    first, second = Counter[int](), Counter[int | None]()
    shown = {option.id: option for option in options}
    for move in moves:
        first[move.first] += move.students
        second[move.second] += move.students
    firsts, seconds = (sum(counts[choice] for choice in shown) or 1 for counts in (first, second))
    return [
        Tally(option, pk in key, first[pk], second[pk], 100 * first[pk] / firsts, 100 * second[pk] / seconds)
        for pk, option in shown.items()
    ]


def _count(attempts: QuerySet[Attempt]) -> list[Move]:
    return [Move(*row) for row in _moves(attempts)]


def _moves(attempts: QuerySet[Attempt]) -> QuerySet[Attempt, Any]:
    rows = attempts.filter(counted("member"), explanation__isnull=False).annotate(kept_own=KEPT_OWN)
    return rows.values_list("first_choice", "final_choice", "kept_own").annotate(Count("pk"))
