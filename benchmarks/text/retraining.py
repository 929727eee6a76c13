"""A night's retraining at the paper's size, on a simulated class: public texts dealt out again, with made-up votes."""

import multiprocessing
import resource
import sys
import time
from collections.abc import Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from benchmarks.report import Report
from benchmarks.text.sets import TITLES, public_set, resources
from peerlight.formats.vote_sets import Topic
from peerlight.ml.encoder import Encoder, text_digest
from peerlight.ml.vector_cache import VectorCache
from tmpi_curation.ranking.votes import Votes
from tmpi_curation.text import registry
from tmpi_curation.text.corpus import Corpus
from tmpi_curation.text.evaluation import cross_validate, topic_folds
from tmpi_curation.text.labels import labels_from_votes

PER_QUESTION = 250
PAIRS_PER_TEXT = 8
SIZES = (3_500, 36_000)


def run(report: Report) -> None:
    rows = []
    for size in SIZES:
        # A fresh process, so that its peak memory is this job's alone. A spawned one would inherit our peak.
        with ProcessPoolExecutor(1, multiprocessing.get_context("forkserver")) as pool:
            seconds, cpu_seconds, gigabytes = pool.submit(retrain, size).result()
        rows.append([f"{size:,}", f"{seconds:.1f}", f"{cpu_seconds:.1f}", f"{gigabytes:.2f}"])
    title = "Retraining on simulated votes: Bradley-Terry, a fit to evaluate on held-out questions, and the final fit"
    report.table(title, ["Explanations", "Seconds", "CPU seconds", "Peak GB"], rows)
    value = f"{seconds:.0f} s and {gigabytes:.1f} GB"
    report.check(f"Retraining on {size:,} explanations", value, "120 s and 4 GB", seconds < 120 and gigabytes < 4)


@dataclass
class Borrowed:
    """Gives each simulated text the stored vectors of the public text that it was made from."""

    real: VectorCache
    originals: dict[str, str]

    def get_many(self, encoder: str, digests: Sequence[str]) -> Mapping[str, bytes]:
        asked = {digest: self.originals.get(digest, digest) for digest in digests}
        found = self.real.get_many(encoder, list(asked.values()))
        return {digest: found[original] for digest, original in asked.items() if original in found}

    def put_many(self, encoder: str, vectors: Mapping[str, bytes]) -> None:
        self.real.put_many(encoder, vectors)


def retrain(size: int) -> tuple[float, float, float]:
    random = np.random.default_rng(0)
    public = [text for name in TITLES for text in public_set(name).corpus.texts]
    originals = [public[row] for row in random.integers(len(public), size=size)]
    texts = [f"{text} {number}" for number, text in enumerate(originals)]
    corpus = Corpus.of(texts, [Topic(str(row // PER_QUESTION)) for row in range(size)])
    quality = np.log1p([len(text) for text in texts]) + random.normal(size=size)
    first = random.integers(size, size=size * PAIRS_PER_TEXT)
    second = first - first % PER_QUESTION + (first + random.integers(1, PER_QUESTION, len(first))) % PER_QUESTION
    won = quality[first] - quality[second] > random.logistic(size=len(first))
    votes = Votes.from_pairs(corpus.topic_of, np.where(won, first, second), np.where(won, second, first))
    real = resources().encoder.cache
    assert real is not None
    cache = Borrowed(real, dict(zip(map(text_digest, texts), map(text_digest, originals), strict=True)))
    make_model = partial(registry.create, "default", replace(resources(), encoder=Encoder(cache=cache)))

    started, cpu_started = time.perf_counter(), time.process_time()
    labels = labels_from_votes(votes)
    cross_validate(make_model, corpus, labels, topic_folds(corpus)[:1])
    registry.to_bytes(make_model().fit(corpus, labels))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return time.perf_counter() - started, time.process_time() - cpu_started, peak / 1e9
