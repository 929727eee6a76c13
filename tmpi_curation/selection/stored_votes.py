"""Stored explanations and votes as the arrays that the ranking code takes."""

from collections import defaultdict
from collections.abc import Collection, Hashable
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property, lru_cache
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

import numpy as np
from django.db.models import F, Q
from django.utils import timezone

from peerlight.courses.models import Choice
from peerlight.ml.arrays import Floats, Ints
from tmpi_curation.counting.tallies import transition_of
from tmpi_curation.models import Explanation, ImportedPair, Review, Shown
from tmpi_curation.models.records import from_the_class, showable
from tmpi_curation.models.texts import learnable
from tmpi_curation.ranking import votes as arrays
from tmpi_curation.ranking.votes import ABSENT, Votes
from tmpi_curation.text.corpus import Labels
from tmpi_curation.text.labels import labels_from_votes

QUESTIONS_REMEMBERED = 16
MOST_READ_BY_ID = 900

# A review's id and time.
Vote = tuple[int, datetime | None]
# Each explanation shown, and whether it backed the voter's first answer.
ShownSets = dict[Vote, list[tuple[int, bool]]]


class Row(NamedTuple):
    """An explanation, as far as ranking and learning need it."""

    pk: int
    question_id: int
    choice_id: int | None
    author_id: int | None
    origin: str
    text: str
    verdict: str
    decision: str
    is_set_aside: bool
    is_showable: bool
    is_learnable: bool
    reference_score: float | None
    prior: float | None
    soundness_value: float | None


@dataclass(frozen=True)
class StoredVotes:
    as_of: datetime
    # In the order of the explanations in `votes`.
    rows: list[Row]
    votes: Votes
    # A member's id, or an imported voter's name, for each voter number.
    voters: list[Hashable]
    correct: frozenset[int]

    @cached_property
    def by_question(self) -> defaultdict[int, list[int]]:
        indices = defaultdict(list)
        for index, row in enumerate(self.rows):
            indices[row.question_id].append(index)
        return indices

    @cached_property
    def times_shown(self) -> Ints:
        return self.votes.times_shown()

    @property
    def priors(self) -> Floats:
        """NaN for a text that has no score."""
        return np.array([row.prior for row in self.rows], dtype=float)

    @cached_property
    def labels(self) -> Labels:
        """From votes alone. Whatever learns from the ranking must not see the priors, or it would learn from itself."""
        return labels_from_votes(self.votes, "choice")


def load_votes(question_ids: Collection[int]) -> StoredVotes:
    as_of = timezone.now()
    # Votes first: whatever they point at then exists by the time that the explanations are read.
    voted = Review.objects.filter(from_the_class("own__author"), own__question__in=question_ids, chosen__isnull=False)
    columns = ("pk", "voted_at", "own", "chosen", "imported_voter", "imported_transition")
    reviews = list(voted.order_by("voted_at", "pk").values_list(*columns))
    shown = _shown_sets(question_ids, [review[:2] for review in reviews])
    imported = ImportedPair.objects.filter(winner__question__in=question_ids).order_by("pk")
    pairs = list(imported.values_list("winner", "loser", "voter", "transition"))
    derived = {
        "is_showable": showable(),
        "is_learnable": learnable(),
        "prior": F("text_score__value"),
        "soundness_value": F("soundness__value"),
    }
    explanations = Explanation.objects.filter(question__in=question_ids).annotate(**derived)
    rows = list(map(Row._make, explanations.order_by("pk").values_list(*Row._fields)))

    keys = dict(Choice.objects.filter(question__in=question_ids, is_correct=True).values_list("pk", "question"))
    keyed = set(keys.values())
    index = {row.pk: position for position, row in enumerate(rows)}
    numbers: dict[Hashable, int] = {}

    def number(voter: Hashable) -> int:
        return numbers.setdefault(voter, len(numbers)) if voter else ABSENT

    def transition(own: Row, chosen: Row) -> str:
        if own.question_id in keyed and own.author_id and own.choice_id and chosen.choice_id:
            return transition_of(own.choice_id, chosen.choice_id, keys)
        return ""

    built = [
        arrays.Review(
            voter=number(rows[index[own]].author_id or imported_voter),
            own=index[own],
            shown=[index[explanation] for explanation, _ in shown[pk, voted_at]],
            same=[same for _, same in shown[pk, voted_at]],
            chosen=index[chosen],
            transition=imported_transition or transition(rows[index[own]], rows[index[chosen]]),
        )
        for pk, voted_at, own, chosen, imported_voter, imported_transition in reviews
    ]
    votes = Votes.from_reviews([row.question_id for row in rows], built).with_pairs(
        [index[pair[0]] for pair in pairs],
        [index[pair[1]] for pair in pairs],
        [number(pair[2]) for pair in pairs],
        [pair[3] for pair in pairs],
    )
    return StoredVotes(as_of, rows, votes, list(numbers), frozenset(keys))


def _shown_sets(question_ids: Collection[int], wanted: list[Vote]) -> ShownSets:
    """These are most of the rows, and final once voted on, so a question's next refit reads only the new."""
    known = _remembered(*question_ids) if len(question_ids) == 1 else {}
    missing = {vote[0]: vote for vote in wanted if vote not in known}
    few = len(missing) <= MOST_READ_BY_ID
    items = Shown.objects.filter(Q(review__in=missing) if few else Q(review__own__question__in=question_ids))
    rows = items.filter(was_withdrawn=False).order_by("review_id", "position")
    found = {
        pk: [item[1:] for item in group]
        for pk, group in groupby(rows.values_list("review", "explanation", "backs_first_answer"), itemgetter(0))
    }
    known.update({vote: found.get(pk, []) for pk, vote in missing.items()})
    # An imported vote has no time by which to tell it from another that later takes its id.
    return known if all(voted_at for _, voted_at in wanted) else {vote: known.pop(vote) for vote in wanted}


@lru_cache(QUESTIONS_REMEMBERED)
def _remembered(question_id: int) -> ShownSets:
    return {}
