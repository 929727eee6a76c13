"""A student who never reads: a classifier that guesses the key from the number, order and length of the texts."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier

from benchmarks.simulation.classes import SimulatedQuestion
from peerlight.ml.arrays import Floats

FOLDS = 3


class Guesses(NamedTuple):
    """Shares of pages, above chance."""

    # Chance is one over the question's answers, so an answer that nobody has argued for yet counts as a cue.
    among_all: float
    # Chance is one over the answers on the page.
    among_shown: float


def guess_keys(questions: Sequence[SimulatedQuestion]) -> Guesses:
    """Gradient boosting scores each answer on a page, and the highest is the guess. Whole questions are held out."""
    pages = [(number, *page) for number, question in enumerate(questions) for page in _pages(question)]
    sizes = np.array([len(rows) for _, rows, _ in pages])
    features, is_key = (np.concatenate([page[part] for page in pages]) for part in (1, 2))
    fold = np.repeat([number % FOLDS for number, _, _ in pages], sizes)
    score = np.zeros(len(is_key))
    for tested in range(FOLDS):
        model = HistGradientBoostingClassifier(max_iter=60, max_leaf_nodes=15, min_samples_leaf=50, random_state=0)
        model.fit(features[fold != tested], is_key[fold != tested])
        score[fold == tested] = model.decision_function(features[fold == tested])
    starts = np.cumsum(sizes) - sizes
    is_top = score == np.repeat(np.maximum.reduceat(score, starts), sizes)
    right = np.mean(np.add.reduceat(is_top * is_key, starts) / np.add.reduceat(is_top * 1, starts))
    return Guesses(
        right - 1 / len(questions[0].world.choice_shares), right - np.mean(np.add.reduceat(is_key, starts) / sizes)
    )


def _pages(question: SimulatedQuestion) -> Iterator[tuple[Floats, list[int]]]:
    choice, lengths = question.answers.choice, np.log(question.answers.length)
    for review in question.reviews:
        if shown := list(review.shown):
            answers = list(dict.fromkeys(choice[shown].tolist()))
            groups = [lengths[shown][choice[shown] == answer].tolist() for answer in answers]
            yield _describe(groups), [int(answer == question.world.key) for answer in answers]


def _describe(groups: list[list[float]]) -> Floats:
    """A row for each answer: its own figures, how each differs from the page's mean, and its rank on the page."""
    everything = sorted(length for group in groups for length in group)
    rows = []
    for place, group in enumerate(groups):
        others = [length for other in groups if other is not group for length in other] or group
        mean = sum(group) / len(group)
        rows.append(
            [
                *(place, len(group), group[0], group[-1], mean, min(group), max(group), max(group) - min(group)),
                # Whether it is the odd one out, or the one that the others were matched to.
                abs(mean - sum(others) / len(others)),
                abs(mean - everything[len(everything) // 2]),
                min(abs(own - other) for own in group for other in others),
            ]
        )
    own = np.array(rows)
    ranks = (own[:, None] > own).sum(axis=1) - (own[:, None] < own).sum(axis=1)
    return np.hstack([own, own - own.mean(axis=0), ranks, np.full((len(own), 1), len(own))])
