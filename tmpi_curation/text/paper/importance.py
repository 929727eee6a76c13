"""Permutation importance (the paper's 4.5.3): how far Pearson r falls when one feature is shuffled."""

from typing import TypedDict

import numpy as np

from peerlight.ml.arrays import Floats, Ints
from tmpi_curation.text.corpus import Corpus, Labels
from tmpi_curation.text.model import training_targets
from tmpi_curation.text.paper.models import FeatureModel

REPEATS = 30


class Importance(TypedDict):
    group: str
    feature: str
    mean: float
    sd: float


def permutation_importance(
    model: FeatureModel, corpus: Corpus, labels: Labels, repeats: int = REPEATS, seed: int = 0
) -> list[Importance]:
    """For every feature that the model reads, most important first. Pass topics that it was not fitted on.

    r is averaged over topics, so values are shuffled within a topic.
    """
    targets = training_targets(corpus, labels)
    rows = np.concatenate(corpus.topic_rows)
    rows = rows[np.isfinite(targets[rows])]
    matrix, targets, topics = model.matrix(corpus)[rows], targets[rows], corpus.topic_of[rows]
    starts = np.unique(topics, return_index=True)[1]
    shuffles = np.argsort(topics + np.random.default_rng(seed).random((repeats, len(rows))), axis=1)

    intact = _mean_pearson(model.regressor.predict(matrix)[None], targets, starts)
    predict_replacing = model.regressor.replacer(matrix)
    importances = []
    for column, name in enumerate(model.selection.names):
        falls = intact - _mean_pearson(predict_replacing(column, matrix[:, column][shuffles]), targets, starts)
        group, _, feature = name.partition(":")
        importances.append(Importance(group=group, feature=feature, mean=float(falls.mean()), sd=float(falls.std())))
    return sorted(importances, key=lambda importance: -importance["mean"])


def _mean_pearson(predictions: Floats, targets: Floats, starts: Ints) -> Floats:
    """For each row of `predictions`. Topics begin at `starts`, and within each the targets are standard scores."""
    sizes = np.diff(starts, append=len(targets))
    centred = predictions - np.repeat(np.add.reduceat(predictions, starts, axis=1) / sizes, sizes, axis=1)
    spread = np.sqrt(np.add.reduceat(centred**2, starts, axis=1) * sizes)
    return (np.add.reduceat(centred * targets, starts, axis=1) / np.maximum(spread, 1e-9)).mean(axis=1)
