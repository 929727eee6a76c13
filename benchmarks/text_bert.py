"""Fine-tunes bert-base-uncased in the paper's three forms on UKP. It takes over half an hour on one core."""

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

FOLDS = 3
STAND_IN_WORDS = 20
PAPER = {"length": 0.54, "bert": 0.60, "bert_q": 0.64, "bert_a": "", "default": ""}


def run(report: Report) -> None:
    corpus, labels = with_stand_in_experts(*public_set("ukp")[:2])
    folds = topic_folds(corpus, FOLDS, by_group=True)
    shared = replace(resources(), bert_states=SqliteCache(CACHE / "bert-states.sqlite3"))
    rows = []
    for name, published in PAPER.items():
        started = time.process_time()
        result = cross_validate(partial(registry.create, name, shared), corpus, labels, folds)
        rows.append([name, published, result.pearson, result.pair_accuracy, round(time.process_time() - started)])
        report.progress(f"{name}: r = {result.pearson:.3f}, pairs {result.pair_accuracy:.3f}, {rows[-1][-1]} s")
    report.table(
        f"UKP, {FOLDS} folds of whole debates. bert_a reads a stand-in for the expert's text.",
        ["Model", "Paper's r", "Our r", "Pair accuracy", "CPU seconds"],
        rows,
    )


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
