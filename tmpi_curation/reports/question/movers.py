"""The explanations that changed minds in one asking."""

from collections import Counter, defaultdict
from typing import NamedTuple

from django.db.models import Count, F, Q

from peerlight.courses.models import Question
from peerlight.courses.models.courses import counted
from peerlight.courses.questions.editions import Edition
from peerlight.ml.intervals import wilson
from tmpi_curation.insight.misleading import stands_out
from tmpi_curation.models import Shown, Standing
from tmpi_curation.reports.question.reasoning import StoredMover, quotable, scope_of

# More than a page shows, so that hiding one brings up the next at once.
MOVERS_KEPT = 5
MIN_MOVED = 2


class Pull(NamedTuple):
    """On the students whose first answer was on the other side of the key."""

    explanation: int
    is_right: bool
    moved: int
    shown: int


def find_movers(question: Question, editions: list[Edition]) -> tuple[dict[str, list[StoredMover]], list[str]]:
    """By scope, and then the scopes in which one explanation stands out for misleading."""
    pulls = _pulls(question, editions) if question.is_assignable else _imported_pulls(question, editions[-1])
    # Only those that can be quoted, since the teacher will want to see them.
    is_set_aside = dict(question.explanations.filter(quotable()).values_list("pk", "is_set_aside"))
    movers = {
        scope: _strongest([each for each in own if each.explanation in is_set_aside]) for scope, own in pulls.items()
    }
    return movers, [scope for scope, own in pulls.items() if _has_misled(own, is_set_aside)]


def _pulls(question: Question, editions: list[Edition]) -> dict[str, list[Pull]]:
    attempt = "review__own__attempt"
    showings = Shown.objects.filter(
        counted("review__own__author"),
        review__own__question=question,
        review__own__attempt__is_complete=True,
        review__chosen__isnull=False,
        was_withdrawn=False,
    )
    columns = f"{attempt}__activity", f"{attempt}__version", "review__own__choice", "explanation", "explanation__choice"
    counts = {"wins": Count("pk", filter=Q(review__chosen=F("explanation"))), "times": Count("pk")}
    edition_of = {version.pk: edition for edition in editions for version in edition.versions}
    moved, shown = Counter[tuple[str, int, bool]](), Counter[tuple[str, int, bool]]()
    for activity, version, own, pk, backed, wins, times in showings.order_by().values_list(*columns).annotate(**counts):
        # A version made since the editions were read waits for the grouping that its edit brings.
        if (edition := edition_of.get(version)) and (own in edition.key) != (backed in edition.key):
            cell = scope_of(activity, edition), pk, backed in edition.key
            moved[cell] += wins
            shown[cell] += times
    pulls = defaultdict(list)
    for cell in sorted(shown):
        pulls[cell[0]].append(Pull(cell[1], cell[2], moved[cell], shown[cell]))
    return pulls


def _imported_pulls(question: Question, edition: Edition) -> dict[str, list[Pull]]:
    standings = Standing.objects.filter(explanation__question=question, shown_to_other_side__gt=0).order_by("pk")
    rows = standings.values_list("pk", "explanation__choice", "won_over", "shown_to_other_side")
    return {scope_of(None, edition): [Pull(pk, choice in edition.key, *counts) for pk, choice, *counts in rows]}


def _strongest(pulls: list[Pull]) -> list[StoredMover]:
    """By the least that their pull per showing could be, so that 2 of 2 does not outrank 30 of 40."""
    sides = defaultdict(list)
    for each in sorted(pulls, key=lambda each: -wilson(each.moved, each.shown)[0]):
        if each.moved >= MIN_MOVED:
            sides[each.is_right].append(StoredMover(each.explanation, each.moved, each.shown))
    return [mover for side in sides.values() for mover in side[:MOVERS_KEPT]]


def _has_misled(pulls: list[Pull], is_set_aside: dict[int, bool]) -> bool:
    wrong = [each for each in pulls if not each.is_right]
    flags = stands_out([each.shown for each in wrong], [each.moved for each in wrong])
    return any(
        flag or (each.moved and is_set_aside[each.explanation])
        for flag, each in zip(flags, wrong, strict=True)
        if each.explanation in is_set_aside
    )
