"""Votes as arrays. Explanations are the indices 0..n-1, and voters are small whole numbers."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from peerlight.formats.vote_sets import TRANSITIONS
from peerlight.ml.arrays import Bools, Ints

ABSENT = -1
"""An unknown voter or transition, or an explanation that is not there."""

OWN = 0
"""The column of a review's options that holds the voter's own explanation."""

_TRANSITION_CODES = {"": ABSENT} | {name: code for code, name in enumerate(TRANSITIONS)}


class Review(NamedTuple):
    """One student's vote. `chosen == own` is "I stick to my own".

    `shown` is in page order, and `same` says which of those back the voter's first answer. `own`, or one that was
    shown and passed over, may be ABSENT, such as after erasure. A transition is "rr", "rw", "wr", "ww" or "".
    """

    voter: int
    own: int
    shown: Sequence[int]
    same: Sequence[bool]
    chosen: int
    transition: str = ""


@dataclass(frozen=True)
class Pairs:
    """Oldest first. `transition` indexes TRANSITIONS."""

    winner: Ints
    loser: Ints
    voter: Ints
    transition: Ints

    @classmethod
    def build(
        cls,
        winner: ArrayLike,
        loser: ArrayLike,
        voter: ArrayLike | None = None,
        transition: Iterable[str] | None = None,
    ) -> "Pairs":
        unknown = np.full(np.shape(winner), ABSENT)
        codes = unknown if transition is None else [_TRANSITION_CODES[name] for name in transition]
        pairs = cls(_ints(winner), _ints(loser), unknown if voter is None else _ints(voter), _ints(codes))
        if len({len(column) for column in vars(pairs).values()}) > 1 or (pairs.winner == pairs.loser).any():
            raise ValueError("Each pair needs a winner and a different loser.")
        return pairs

    def __len__(self) -> int:
        return len(self.winner)

    def __getitem__(self, rows: Bools | Ints) -> "Pairs":
        return Pairs(*(column[rows] for column in vars(self).values()))

    def __add__(self, later: "Pairs") -> "Pairs":
        return Pairs(*map(np.concatenate, zip(vars(self).values(), vars(later).values(), strict=True)))


@dataclass(frozen=True)
class Reviews:
    """A row each, oldest first.

    A row of `options` holds the voter's own explanation and then those shown, padded with ABSENT. `same` has the same
    shape, and `pick` is the column that was chosen.
    """

    options: Ints
    same: Bools
    pick: Ints
    voter: Ints
    transition: Ints

    @classmethod
    def build(cls, reviews: Iterable[Review]) -> "Reviews":
        # With nothing shown there was no choice to make.
        rows = [review for review in reviews if review.shown]
        shape = (len(rows), 1 + max((len(review.shown) for review in rows), default=0))
        options, same, picks = np.full(shape, ABSENT), np.zeros(shape, dtype=bool), []
        for row, review in enumerate(rows):
            offered = [review.own, *review.shown]
            options[row, : len(offered)] = offered
            same[row, : len(offered)] = [True, *review.same]
            picks.append(offered.index(review.chosen))
        voters, codes = [review.voter for review in rows], [_TRANSITION_CODES[review.transition] for review in rows]
        return cls(options, same, _ints(picks), _ints(voters), _ints(codes))

    def __len__(self) -> int:
        return len(self.pick)

    def __getitem__(self, rows: Bools | Ints) -> "Reviews":
        return Reviews(*(column[rows] for column in vars(self).values()))

    @property
    def shown(self) -> Ints:
        return self.options[:, OWN + 1 :]

    @property
    def chosen(self) -> Ints:
        return self.options[np.arange(len(self)), self.pick]

    def as_pairs(self) -> Pairs:
        """The paper's pairs (4.1): a chosen peer beats each other one shown and the voter's own.

        "I stick to my own" makes no pairs, since they could not allow for the bias towards one's own.
        """
        chosen = self.chosen
        beaten = (self.options != ABSENT) & (self.options != chosen[:, None])
        row, column = np.nonzero(beaten & ((self.pick != OWN) & (chosen != ABSENT))[:, None])
        return Pairs(chosen[row], self.options[row, column], self.voter[row], self.transition[row])


@dataclass(frozen=True)
class Votes:
    """Each explanation's topic as 0..k-1, and the votes: bare pairs, whole reviews, or both."""

    topic: Ints
    pairs: Pairs
    reviews: Reviews

    @classmethod
    def from_pairs(
        cls,
        topic: ArrayLike,
        winner: ArrayLike,
        loser: ArrayLike,
        voter: ArrayLike | None = None,
        transition: Iterable[str] | None = None,
    ) -> "Votes":
        """`topic` has a label for each explanation, such as its question's id."""
        return cls.from_reviews(topic, []).with_pairs(winner, loser, voter, transition)

    @classmethod
    def from_reviews(cls, topic: ArrayLike, reviews: Iterable[Review]) -> "Votes":
        """`topic` has a label for each explanation, such as its question's id."""
        return cls(_ints(np.unique(topic, return_inverse=True)[1]), Pairs.build([], []), Reviews.build(reviews))

    def with_pairs(
        self,
        winner: ArrayLike,
        loser: ArrayLike,
        voter: ArrayLike | None = None,
        transition: Iterable[str] | None = None,
    ) -> "Votes":
        """These votes and some bare pairs, which count as older than every review."""
        return replace(self, pairs=self.pairs + Pairs.build(winner, loser, voter, transition))

    @property
    def size(self) -> int:
        """How many explanations there are."""
        return len(self.topic)

    @property
    def voters(self) -> int:
        """One more than the highest voter number."""
        return 1 + int(max(self.pairs.voter.max(initial=ABSENT), self.reviews.voter.max(initial=ABSENT)))

    @cached_property
    def all_pairs(self) -> Pairs:
        """The bare pairs, then those made from reviews."""
        return self.pairs + self.reviews.as_pairs() if len(self.reviews) else self.pairs

    def times_shown(self) -> Ints:
        """To peers. A bare pair shows both of its explanations."""
        return self.count(self.reviews.shown) + self.count(self.pairs.winner) + self.count(self.pairs.loser)

    def times_chosen(self) -> Ints:
        """By peers."""
        return self.count(self.reviews.chosen[self.reviews.pick != OWN]) + self.count(self.pairs.winner)

    def pairs_played(self) -> Ints:
        return self.count(self.all_pairs.winner) + self.count(self.all_pairs.loser)

    def count(self, explanations: Ints) -> Ints:
        """How often each explanation appears in the array."""
        return np.bincount(explanations[explanations != ABSENT], minlength=self.size)


def distinct_voters(voter: Ints, known: int) -> Ints:
    """Gives each anonymous vote a voter of its own, numbered from `known`."""
    return np.where(voter == ABSENT, known + np.cumsum(voter == ABSENT) - 1, voter)


def _ints(values: ArrayLike) -> Ints:
    return np.asarray(values, dtype=np.int64)
