"""The starter model's recipe, refitted without the texts that it is measured on. The shipped file has seen them all."""

import numpy as np

from benchmarks.report import Report
from benchmarks.text.held_out import figures, predictions
from benchmarks.text.sets import TITLES, public_set, resources
from tmpi_curation.text.corpus import join
from tmpi_curation.text.evaluation import cross_validate, topic_folds
from tmpi_curation.text.labels import labels_from_votes
from tmpi_curation.text.starter import STARTER_FILE
from tmpi_curation.text.starter.model import Starter

SETS = ("mydalite", "ukp", "ibm-argq")
FOLDS = 4


def run(report: Report) -> None:
    report.progress("Cross-validating the starter model")
    parts = {name: (public_set(name).corpus, labels_from_votes(public_set(name).votes)) for name in SETS}
    by_set = [topic_folds(corpus, FOLDS, by_group=name != "mydalite") for name, (corpus, _) in parts.items()]
    folds = [np.concatenate(fold) for fold in zip(*by_set, strict=True)]
    joined = cross_validate(lambda: Starter(resources()), *join(list(parts.values())), folds).predictions
    ends = np.cumsum([len(corpus) for corpus, _ in parts.values()])
    rows = []
    for name, scores in zip(SETS, np.split(joined, ends[:-1]), strict=True):
        stranger = Starter(resources()).fit(*join([parts[other] for other in SETS if other != name]))
        candidates = (predictions(name, "length", FOLDS), scores, stranger.predict(parts[name][0]))
        rows.append([TITLES[name], *(figures(name, candidate).pair_accuracy for candidate in candidates)])
    report.table(
        "The starter model: pair accuracy",
        ["Set", "Length", f"{FOLDS} folds of questions or debates", "The whole set held out"],
        rows,
    )
    size = STARTER_FILE.stat().st_size
    report.check("Size of the starter model", f"{size / 1000:.0f} kB", "under 2 MB", size < 2_000_000)
