"""The paper's two checks on a ranking method (4.5), as plain data that JSON can hold."""

import math
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import TypedDict

import numpy as np

from peerlight.formats.errors import InputError
from peerlight.formats.vote_sets import TRANSITIONS
from peerlight.formats.wording import gettext_noop
from peerlight.ml import metrics
from peerlight.ml.arrays import Floats, Ints
from tmpi_curation.ranking.methods import METHODS, rank
from tmpi_curation.ranking.votes import Pairs, Votes, distinct_voters

LENGTH = "length"
ALL = "all"
TITLES = {name: method.title for name, method in METHODS.items()} | {LENGTH: gettext_noop("Longer text wins")}
SUBSET_TITLES = {
    ALL: gettext_noop("All"),
    "rr": gettext_noop("Right → right"),
    "rw": gettext_noop("Right → wrong"),
    "wr": gettext_noop("Wrong → right"),
    "ww": gettext_noop("Wrong → wrong"),
}
MIN_REFERENCES = 3  # in a topic; two points always correlate perfectly
Z_95 = 1.96


class Estimate(TypedDict):
    """`margin` is half the width of a 95% interval, or None where there is too little to tell."""

    method: str
    subset: str
    value: float
    margin: float | None
    count: int


class Correlations(Estimate):
    """`value` is the mean of `per_topic`, and `count` its length."""

    per_topic: list[float]


def external_validity(
    votes: Votes, reference: Floats, words: Ints | None = None, methods: Iterable[str] = METHODS
) -> list[Correlations]:
    """Each method's Pearson correlation with independent scores, topic by topic. Empty where there are none.

    `reference` is NaN where unknown. A method that scores a whole topic alike has a correlation of 0 there.
    """
    rated = np.isfinite(reference) & (votes.pairs_played() > 0)
    groups = [np.flatnonzero(rated)[rows] for rows in metrics.group_rows(votes.topic[rated])]
    topics = [rows for rows in groups if len(rows) >= MIN_REFERENCES and np.ptp(reference[rows]) > 0]
    results: list[Correlations] = []
    for method, score in _scores(votes, methods, words, None) if topics else ():
        per_topic = np.nan_to_num([metrics.pearson(score[rows], reference[rows]) for rows in topics])
        results.append({**_estimate(method, ALL, per_topic, np.arange(len(topics))), "per_topic": per_topic.tolist()})
    return results


def internal_validity(
    votes: Votes,
    words: Ints | None = None,
    methods: Iterable[str] = METHODS,
    text_scores: Floats | None = None,
    seed: int = 0,
) -> list[Estimate]:
    """Splits the voters in two, and gives the share of each half's pairs that the other half's scores predict.

    Every method is scored on the same pairs: those whose explanations were both compared in the other half. A tie
    counts half. The subsets are "all" and each transition that occurs. Empty where no pair qualifies.
    """
    rng, methods = np.random.default_rng(seed), list(methods)
    voter = distinct_voters(np.concatenate([votes.pairs.voter, votes.reviews.voter]), votes.voters)
    everyone = np.unique(voter)
    pair_side, review_side = np.split(np.isin(voter, rng.permutation(everyone)[::2]), [len(votes.pairs)])
    halves = [Votes(votes.topic, votes.pairs[pair_side == s], votes.reviews[review_side == s]) for s in (True, False)]

    tested = Pairs.build([], [])
    hits: dict[str, list[Floats]] = {}
    for fitted, held_out in (halves, halves[::-1]):
        compared = fitted.pairs_played() > 0
        pairs = held_out.all_pairs[compared[held_out.all_pairs.winner] & compared[held_out.all_pairs.loser]]
        tested += pairs
        for method, score in _scores(fitted, methods, words, text_scores):
            hits.setdefault(method, []).append(metrics.pair_hits(score, pairs.winner, pairs.loser))

    # One voter's pairs rise and fall together, so the margins count voters.
    cluster = distinct_voters(tested.voter, votes.voters)
    subsets = {ALL: np.ones(len(tested), dtype=bool)}
    subsets |= {name: tested.transition == code for code, name in enumerate(TRANSITIONS)}
    return [
        _estimate(method, subset, np.concatenate(both)[rows], cluster[rows])
        for subset, rows in subsets.items()
        for method, both in hits.items()
        if rows.any() and len(both) == len(halves)
    ]


def _scores(
    votes: Votes, methods: Iterable[str], words: Ints | None, text_scores: Floats | None
) -> Iterator[tuple[str, Floats]]:
    for method in methods:
        # A method that refuses a topic of this size is left out, so that the others are still compared.
        with suppress(InputError):
            yield method, rank(votes, method, text_scores).score
    if words is not None:
        yield LENGTH, np.asarray(words, dtype=float)


def _estimate(method: str, subset: str, values: Floats, cluster: Ints) -> Estimate:
    totals = np.bincount(np.unique(cluster, return_inverse=True)[1], values - values.mean())
    clusters = len(totals)
    margin = Z_95 * math.sqrt(totals @ totals * clusters / (clusters - 1)) / len(values) if clusters > 1 else None
    return {"method": method, "subset": subset, "value": float(values.mean()), "margin": margin, "count": len(values)}
