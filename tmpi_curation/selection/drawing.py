"""Drawing the explanations that one student reviews: two bounded queries, and a few more where a pool is thin."""

import random
from collections.abc import Collection, Iterable
from typing import Any, NamedTuple, cast

from django.db.models import Q
from django.utils.functional import SimpleLazyObject

from peerlight.courses.models import Question, QuestionVersion
from peerlight.courses.models.lookups import one_or_none
from tmpi_curation.models import Explanation, Pool, Shown
from tmpi_curation.models.records import showable
from tmpi_curation.ranking.showing.entries import Candidate
from tmpi_curation.ranking.showing.selection import draw
from tmpi_curation.ranking.showing.shortlist import under_policy
from tmpi_curation.screening.standing_in import encoder_has_failed, no_worker_runs, screen_by_rules
from tmpi_curation.screening.verdicts import awaits_screening, is_settled

Verdict = Explanation.Verdict

# Of each verdict, for a thin pool.
LATEST = 24


class Drawn(NamedTuple):
    # In page order, and empty when there is nothing to review.
    items: list[Shown]
    # The pool is thin, and texts that would fill it are on their way through screening.
    more_are_coming: bool = False


class _Text(NamedTuple):
    pk: int
    choice_id: int
    origin: str
    text: str
    verdict: str
    decision: str


# As plain rows, since most of them are not drawn.
_ROWS = Explanation.objects.values_list("author_id", *_Text._fields)
_SHOWABLE, _SHOWABLE_SOON = _ROWS.filter(showable()), _ROWS.filter(showable() | awaits_screening())


def draw_for(
    own: Explanation,
    question: Question,
    version: QuestionVersion,
    count: int,
    policy: str | None = None,
    seen: Collection[int] = (),
) -> Drawn:
    """The items are unsaved. `policy` stands in for the course's, and the explanations `seen` are left out."""
    shortlist = under_policy(
        one_or_none(Pool.objects.filter(pk=question.pk).values_list("shortlist", flat=True)), policy
    )
    listed = {entry["id"] for entry in shortlist["entries"]} if shortlist else set()
    is_sample = Q(question=question, origin=Explanation.Origin.SAMPLE)
    texts = _read(_SHOWABLE.filter(Q(pk__in=listed) | is_sample), own, version.options, seen)
    if thin := _thin_choices(texts - _unsettled(texts), version, count):
        texts |= _read(_SHOWABLE_SOON.filter(_is_among_latest(question)), own, thin, seen)
    ready, waiting = _ready_and_waiting(question, texts)
    by_id = {text.pk: text for text in ready}
    picks = draw(
        shortlist,
        first_choice=own.choice_id or 0,
        # Most draws never look at it.
        correct=cast(Collection[int], SimpleLazyObject(lambda: question.key)),
        own_id=own.pk,
        own_text=own.text,
        count=count,
        rng=random.Random(),
        exclude=listed - by_id.keys(),
        newcomers=[
            Candidate(text.pk, text.choice_id, text.text, sample=text.origin == Explanation.Origin.SAMPLE)
            for text in ready
            if text.pk not in listed
        ],
    )
    items = [
        Shown(
            explanation=Explanation(pick.id, choice_id=pick.choice, text=by_id[pick.id].text),
            position=position,
            reason=pick.reason,
            backs_first_answer=pick.choice == own.choice_id,
        )
        for position, pick in enumerate(picks, start=1)
    ]
    thin = _thin_choices(ready, version, count)
    return Drawn(items, any(text.choice_id in thin for text in waiting))


def _read(
    rows: Iterable[tuple[Any, ...]], own: Explanation, choices: Collection[int], seen: Collection[int]
) -> set[_Text]:
    others = (_Text._make(row[1:]) for row in rows if not own.author_id or row[0] != own.author_id)
    return {text for text in others if text.choice_id in choices and text.pk not in seen}


def _is_among_latest(question: Question) -> Q:
    """Some that have passed are not on the shortlist yet, since ranking follows screening."""
    ids = Explanation.objects.values("pk")
    newest = ids.filter(question=question).order_by("-created_at")
    verdicts = (Verdict.PASSED, Verdict.PROVISIONAL, Verdict.PENDING)
    first, *others = (ids.filter(pk__in=newest.filter(verdict=verdict)[:LATEST]) for verdict in verdicts)
    # A union, because PostgreSQL would answer an OR of these by reading the whole table.
    return Q(pk__in=first.union(*others, all=True))


def _unsettled(texts: set[_Text]) -> set[_Text]:
    return {text for text in texts if not is_settled(text.verdict, text.decision)}


def _thin_choices(ready: set[_Text], version: QuestionVersion, count: int) -> set[int]:
    """All of them if classmates' texts cannot fill a review, and otherwise those that nobody argues for."""
    backed = [text.choice_id for text in ready if text.origin != Explanation.Origin.SAMPLE]
    return set(version.options) - (set(backed) if len(backed) >= count else set())


def _ready_and_waiting(question: Question, texts: set[_Text]) -> tuple[set[_Text], set[_Text]]:
    waiting = _unsettled(texts)
    pending = {text for text in waiting if text.verdict == Verdict.PENDING}
    if waiting and no_worker_runs():
        passed = screen_by_rules(question, {text.pk: text.text for text in pending}, Verdict.PROVISIONAL)
        return texts - {text for text in pending if text.pk not in passed}, set()
    if waiting != pending and encoder_has_failed():
        waiting = pending
    return texts - waiting, waiting
