"""From a vote set's files to arrays."""

from collections import defaultdict
from dataclasses import dataclass, replace
from itertools import count

import numpy as np

from peerlight.formats.errors import InputError
from peerlight.formats.vote_sets import Text, VoteSet
from peerlight.ml.arrays import Bools, Floats, Ints
from tmpi_curation.ranking import presets
from tmpi_curation.ranking.votes import ABSENT, Review, Votes

MAX_SHOWN = 50  # every review is padded to the longest


@dataclass(frozen=True)
class LoadedVotes:
    """`keys[i]` is the (topic, id) of explanation i, and `texts[i]` its row of texts.csv, where that file exists.

    `kept` is false for the explanations that a preset filtered out.
    """

    votes: Votes
    keys: list[tuple[str, str]]
    texts: list[Text] | None
    voters: list[str]
    kept: Bools

    @property
    def topics(self) -> list[str]:
        """The name of each topic number in `votes.topic`."""
        return list(dict.fromkeys(topic for topic, _ in self.keys))

    @property
    def reference(self) -> Floats:
        """NaN where there is no reference score."""
        return np.array([text.reference for text in self.texts]) if self.texts else np.full(len(self.keys), np.nan)

    @property
    def words(self) -> Ints | None:
        return None if self.texts is None else np.array([len(text.text.split()) for text in self.texts], dtype=np.int64)


def load_votes(vote_set: VoteSet, paper_preset: bool = False) -> LoadedVotes:
    """Explanations are numbered in the order of texts.csv, or without it as the votes first name them."""
    vote_set.require_votes()
    texts = vote_set.texts if vote_set.has("texts.csv") else None
    if crowded := next((review for review in vote_set.reviews if len(review.shown) > MAX_SHOWN), None):
        problem = f"voter {crowded.voter!r} is shown over {MAX_SHOWN} explanations in topic {crowded.topic!r}."
        raise InputError(problem, vote_set.folder / "reviews.csv")
    index = defaultdict(count(len(texts or ())).__next__, {(t.topic, t.id): i for i, t in enumerate(texts or ())})
    voters = defaultdict(count().__next__, {"": ABSENT})
    reviews = [
        Review(
            voters[review.voter],
            index[review.topic, review.own],
            [index[review.topic, shown] for shown in review.shown],
            review.same,
            index[review.topic, review.chosen],
            review.transition,
        )
        for review in vote_set.reviews
    ]
    pairs = vote_set.pairs
    winners = [index[pair.topic, pair.winner] for pair in pairs]
    losers = [index[pair.topic, pair.loser] for pair in pairs]
    topics: dict[str, int] = defaultdict(count().__next__)
    votes = Votes.from_reviews([topics[topic] for topic, _ in index], reviews).with_pairs(
        winners, losers, [voters[pair.voter] for pair in pairs], [pair.transition for pair in pairs]
    )
    loaded = LoadedVotes(votes, list(index), texts, list(voters)[1:], np.ones(votes.size, dtype=bool))
    if not paper_preset:
        return loaded
    if (words := loaded.words) is None:
        raise InputError("the paper's preset counts words, so it needs texts.csv.", vote_set.folder)
    votes, kept = presets.paper_preset(votes, words)
    return replace(loaded, votes=votes, kept=kept)
