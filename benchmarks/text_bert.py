"""Fine-tunes bert-base-uncased on UKP, in the paper's three forms. It takes about half an hour on one core."""

import time
from dataclasses import replace
from functools import partial

import numpy as np

from benchmarks.report import Report
from benchmarks.text.sets import CACHE, public_set, resources
from peerlight.ml.vector_cache import SqliteCache
from tmpi_curation.text import registry
from tmpi_curation.text.corpus import Corpus, Labels
from tmpi_curation.text.evaluation import cross_validate, topic_folds

STAND_IN_WORDS = 10


def run(report: Report) -> None:
    compare(report, ["length", "bert", "default"], debates=16, folds=3)
    compare(report, ["length", "bert_q", "bert_a", "bert", "default"], debates=6, folds=2)


def compare(report: Report, models: list[str], debates: int, folds: int) -> None:
    """On the first few debates in name order."""
    corpus, labels = with_stand_in_experts(*public_set("ukp")[:2])
    keep = np.unique([topic.group for topic in corpus.topics], return_inverse=True)[1][corpus.topic_of] < debates
    corpus, labels = corpus.subset(keep), labels.subset(keep)
    held_out = topic_folds(corpus, folds, by_group=True)
    shared = replace(resources(), bert_states=SqliteCache(CACHE / "bert-states.sqlite3"))
    rows = []
    for name in models:
        started = time.process_time()
        result = cross_validate(partial(registry.create, name, shared), corpus, labels, held_out)
        rows.append([name, result.pearson, result.pair_accuracy])
        seconds = time.process_time() - started
        report.progress(f"{name}: r = {result.pearson:.3f}, pairs {result.pair_accuracy:.3f}, {seconds:.0f} s")
    title = f"UKP: {len(corpus):,} arguments of {debates} debates, in {folds} folds of whole debates"
    report.table(title, ["Model", "Pearson r", "Pair accuracy"], rows)


def with_stand_in_experts(corpus: Corpus, labels: Labels) -> tuple[Corpus, Labels]:
    """No public set has experts' texts, so the start of each topic's best argument plays that part.

    Those arguments leave the set, for every model, so that none is scored on a text that it was given.
    """
    best = [rows[np.nanargmax(labels.scores[rows])] for rows in corpus.topic_rows]
    topics = [
        topic._replace(expert=" ".join(corpus.texts[row].split()[:STAND_IN_WORDS]))
        for topic, row in zip(corpus.topics, best, strict=True)
    ]
    keep = ~np.isin(np.arange(len(corpus)), best)
    return replace(corpus, topics=topics).subset(keep), labels.subset(keep)
