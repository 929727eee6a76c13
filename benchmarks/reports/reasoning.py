"""Whether planted lines of reasoning are found, in model-written paraphrases that the grouping was not tuned on."""

import tomllib
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.cluster import KMeans
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import adjusted_rand_score

from benchmarks.report import Report
from peerlight.ml.encoder import Encoder
from peerlight.ml.entailment import Entailment
from peerlight.ml.vector_cache import SqliteCache
from tmpi_curation.insight.reasoning import find_lines
from tmpi_curation.text.soundness.judge import Grounds, Judge

TARGET = 0.6
METHODS = ["Peerlight", "k-means on the same encoder, told k", "k-means on TF-IDF, told k"]


def run(report: Report) -> None:
    encoder = Encoder(cache=SqliteCache())
    rows: list[list[Any]] = []
    for name in ("development", "test"):
        sets = tomllib.loads(Path(__file__).with_name(f"paraphrases_{name}.toml").read_text("utf-8"))["sets"]
        marks = Counter[tuple[bool, bool]]()
        scores = np.mean([_score(each, encoder, marks) for each in sets], axis=0)
        unlike = [f"{marks[truth, True]} of {marks[truth, True] + marks[truth, False]}" for truth in (True, False)]
        rows.append([name, *scores.tolist(), *unlike])
    header = ["Paraphrases", *METHODS, "Other reasoning marked unlike the expert's", "The expert's marked so"]
    report.table("Adjusted Rand index, mean over the choices", header, rows)
    score = rows[-1][1]
    report.check(
        "Planted lines of reasoning, adjusted Rand index", f"{score:.2f}", f"{TARGET} or more", score >= TARGET
    )


def _score(planted: dict[str, Any], encoder: Encoder, marks: Counter[tuple[bool, bool]]) -> list[float]:
    """A stray, and a text left in no line, each count as a group of one."""
    groups = [*planted["lines"], *([stray] for stray in planted["strays"])]
    labelled = [(text, label) for label, group in enumerate(groups) for text in group]
    texts, truth = zip(*(labelled[row] for row in np.random.default_rng(0).permutation(len(labelled))), strict=True)
    found, is_marked = np.arange(len(texts)), np.zeros(len(texts), dtype=bool)
    stem, choice, expert, entailment = planted["stem"], planted["choice"], planted.get("expert", ""), Entailment()
    soundness = Judge(encoder, entailment).soundness(texts, Grounds(stem, texts, expert, choice)) if expert else None
    for line in find_lines(texts, f"{stem} {choice}", expert, encoder, entailment, soundness):
        found[line.texts], is_marked[line.texts] = line.texts[0], line.is_unlike_expert
    if "expert" in planted:
        marks.update(zip((label > 0 for label in truth), is_marked.tolist(), strict=True))
    baselines = (
        KMeans(len(planted["lines"]), n_init=10, random_state=0).fit_predict(points)
        for points in (encoder.sentence_vectors(texts), TfidfVectorizer(stop_words="english").fit_transform(texts))
    )
    return [adjusted_rand_score(truth, labels) for labels in (found, *baselines)]
