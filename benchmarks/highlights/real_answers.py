"""Rasch difficulties beside published ones, and prediction on SB-SAT's real answers."""

from pathlib import Path

import numpy as np

from benchmarks.data import public_data
from benchmarks.report import Report
from highlights.model.catalogue import DEFAULT
from highlights.model.evaluation import MAIN_SCHEME, evaluate
from highlights.model.folds import SCHEMES
from highlights.model.from_set import read_answers
from highlights.model.per_section import VARIANTS
from highlights.model.rasch import fit_rasch
from peerlight.formats.answer_sets import AnswerSet
from peerlight.formats.tables import read_table
from peerlight.ml.encoder import Encoder

# With 1,900 answers, one split into folds moves the AUC by about .005.
SPLITS = range(5)


def run(report: Report) -> None:
    for name in ("lsat6", "verbal-aggression"):
        gap, ability_sd = rasch_against_reference(public_data(f"answers/{name}"))
        value = f"{gap:.3f}, with ability sd {ability_sd:.3f}"
        report.check(f"Rasch on {name}: largest gap from the reference", value, "within 0.1", gap <= 0.1)
    _sb_sat(report)


def rasch_against_reference(folder: Path) -> tuple[float, float]:
    """The largest gap between a fitted difficulty and its reference, and the fitted spread of abilities."""
    fit = fit_rasch(read_answers(AnswerSet(folder), encoder=None))
    table = read_table(folder / "reference.csv", ["question", "difficulty"])
    fitted = np.array([fit.difficulty[question] for question in table["question"]])
    return float(np.abs(fitted - table.numbers("difficulty")).max()), fit.ability_sd


def _sb_sat(report: Report) -> None:
    report.progress("Cross-validating on SB-SAT")
    answers = read_answers(AnswerSet(public_data("answers/sb-sat")), Encoder())
    runs = [evaluate(answers, seed=seed) for seed in SPLITS]

    def mean(scheme: str, model: str) -> tuple[float, float]:
        scores = [run["schemes"][scheme]["models"][model] for run in runs]
        auc, prc = np.mean([[each["auc"]["mean"], each["prc"]["mean"]] for each in scores], axis=0)
        return auc, prc

    report.table(
        f"SB-SAT, gaze in place of highlights: AUC / PRC over sections, mean of {len(SPLITS)} splits into five folds",
        ["Model", *(f"Held-out {scheme}" for scheme in SCHEMES)],
        [
            [model, *("{:.3f} / {:.3f}".format(*mean(scheme, model)) for scheme in SCHEMES)]
            for model in runs[0]["schemes"][MAIN_SCHEME]["models"]
        ],
    )
    report.table(
        "SB-SAT: the verdict on each split",
        ["Verdict", "AUC added", "Low", "High", "Calibration error"],
        [
            [run["verdict"], *run["gain"].values(), run["calibration"]["error"]]
            for run in runs
            if run["gain"] and run["calibration"]
        ],
    )
    pooled, per_section = mean(MAIN_SCHEME, DEFAULT)[0], max(mean(MAIN_SCHEME, model)[0] for model in VARIANTS)
    report.check(
        "SB-SAT, held-out student-questions: AUC",
        f"{pooled:.3f}",
        f".69 or more, and above the best per-section model's {per_section:.3f}",
        pooled >= 0.69 and pooled > per_section,
    )
