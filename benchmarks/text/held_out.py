"""Out-of-question predictions on the public sets, and their figures."""

from functools import cache, partial

import numpy as np

from benchmarks.text.sets import public_set, resources
from peerlight.ml.arrays import Bools, Floats
from tmpi_curation.text import registry
from tmpi_curation.text.evaluation import Evaluation, cross_validate, evaluate, topic_folds
from tmpi_curation.text.labels import labels_from_votes


@cache
def predictions(name: str, model: str, folds: int | None, by_group: bool = False) -> Floats:
    """Models learn the score that `score_texts --train` gives them by default."""
    corpus, _, votes = public_set(name)
    make_model = partial(registry.create, model, resources())
    held_out = topic_folds(corpus, folds, by_group=by_group)
    return cross_validate(make_model, corpus, labels_from_votes(votes), held_out).predictions


def figures(name: str, scores: Floats, among: Bools | bool = True) -> Evaluation:
    corpus, labels, _ = public_set(name)
    return evaluate(np.where(among, scores, np.nan), corpus, labels)
