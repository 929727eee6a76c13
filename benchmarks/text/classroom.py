"""Students' votes in myDALITE, on held-out questions."""

import numpy as np

from benchmarks.report import Report
from benchmarks.text.held_out import figures, predictions
from benchmarks.text.sets import development_texts, public_set

NAME = "mydalite"
FOLDS = 5
MARGIN = 0.04


def run(report: Report) -> None:
    report.progress("Cross-validating on myDALITE")
    corpus = public_set(NAME).corpus
    group_of = np.array([topic.group for topic in corpus.topics])[corpus.topic_of]
    overall = {"All": np.ones(len(corpus), dtype=bool), "The half never looked at": ~development_texts(NAME)}
    parts = overall | {str(group): group_of == group for group in np.unique(group_of)}
    length, default = (
        {part: figures(NAME, predictions(NAME, model, FOLDS), among).pair_accuracy for part, among in parts.items()}
        for model in ("length", "default")
    )
    report.table(
        f"myDALITE: pair accuracy, {FOLDS} folds of questions",
        ["Questions", "Length", "Default"],
        [[part, length[part], default[part]] for part in parts],
    )
    for part in parts:
        needed = length[part] + MARGIN * (part in overall)
        measure = f"Pair accuracy on myDALITE, {part.lower()}"
        report.check(measure, f"{default[part]:.3f}", f"{needed:.3f}", default[part] >= needed)
