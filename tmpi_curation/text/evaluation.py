"""Cross-topic evaluation: every text is scored by a model that saw nothing of its topic (the paper's 4.5.3)."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from peerlight.formats.errors import InputError
from peerlight.ml.arrays import Bools, Floats
from peerlight.ml.metrics import mean, pair_accuracy, pearson
from tmpi_curation.text.corpus import Corpus, Labels, standard_scores
from tmpi_curation.text.model import TextModel

# Two points always correlate perfectly.
FEWEST_TEXTS_TO_CORRELATE = 3


@dataclass(frozen=True)
class Evaluation:
    """A figure is NaN where there was nothing to measure it on."""

    predictions: Floats  # NaN for texts that were never held out
    pearson_by_topic: dict[str, float]  # 0 where a model gave every text the same score
    pair_accuracy: float  # a tie counts as half right
    pairs: int

    @property
    def pearson(self) -> float:
        return mean(list(self.pearson_by_topic.values()))

    def no_worse_than(self, other: "Evaluation") -> bool:
        """By Pearson r, on the topics that both were measured on; False if there are none."""
        shared = self.pearson_by_topic.keys() & other.pearson_by_topic.keys()
        return bool(shared) and sum(self.pearson_by_topic[t] - other.pearson_by_topic[t] for t in shared) >= 0


def topic_folds(corpus: Corpus, folds: int | None = 5, *, by_group: bool = False, seed: int = 0) -> list[Bools]:
    """For each fold, which texts it holds out. `folds=None` leaves out one topic, or one group, at a time."""
    names = [topic.group if by_group and topic.group else topic.name for topic in corpus.topics]
    units, unit_of_topic = np.unique(names, return_inverse=True)
    if len(units) < 2:
        raise InputError(f"Evaluation needs at least two {'groups' if by_group else 'topics'}: one is held out.")
    count = min(folds or len(units), len(units))
    fold_of_text = (np.random.default_rng(seed).permutation(len(units)) % count)[unit_of_topic[corpus.topic_of]]
    return [fold_of_text == fold for fold in range(count)]


def fitted_folds(
    make_model: Callable[[], TextModel], corpus: Corpus, labels: Labels, folds: list[Bools]
) -> Iterator[tuple[TextModel, Bools]]:
    """Each fold's model, with the texts that it did not see."""
    for held_out in folds:
        yield make_model().fit(corpus.subset(~held_out), labels.subset(~held_out)), held_out


def cross_validate(
    make_model: Callable[[], TextModel], corpus: Corpus, labels: Labels, folds: list[Bools]
) -> Evaluation:
    """Pass only some of the folds to save time. Candidates must be compared on the same ones."""
    predictions = np.full(len(corpus), np.nan)
    for model, held_out in fitted_folds(make_model, corpus, labels, folds):
        predictions[held_out] = model.predict(corpus.subset(held_out))
    return evaluate(predictions, corpus, labels)


def evaluate(predictions: Floats, corpus: Corpus, labels: Labels) -> Evaluation:
    """Score predictions made elsewhere, leaving out texts whose prediction is NaN."""
    usable = np.isfinite(predictions) & np.isfinite(standard_scores(corpus, labels))
    by_topic = {}
    for topic, rows in zip(corpus.topics, corpus.topic_rows, strict=True):
        if len(rows := rows[usable[rows]]) >= FEWEST_TEXTS_TO_CORRELATE:
            by_topic[topic.name] = float(np.nan_to_num(pearson(predictions[rows], labels.scores[rows])))
    pairs = labels.pairs[np.isfinite(predictions)[labels.pairs].all(axis=1)]
    return Evaluation(predictions, by_topic, pair_accuracy(predictions, *pairs.T), len(pairs))
