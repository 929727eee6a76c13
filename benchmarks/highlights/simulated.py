"""Whether the models find a planted effect of highlights, and claim none where there is none."""

from collections import Counter
from typing import NamedTuple, get_args

import numpy as np

from benchmarks.report import Report
from highlights.model.answers import Answers
from highlights.model.catalogue import DEFAULT, predict
from highlights.model.evaluation import MAIN_SCHEME, Evaluation, Verdict, evaluate
from highlights.model.folds import SCHEMES, assign_folds, held_out_predictions
from highlights.model.scoring import auc_gain, split_into_cells
from highlights.model.simulation import PLANTED_EFFECT, Readers, simulate_course
from peerlight.ml.arrays import Floats

# Tests and development use seeds below 1000.
SEEDS = range(3000, 3010)


class Course(NamedTuple):
    students: int = 100
    sections: int = 10
    effect: float = PLANTED_EFFECT

    def simulate(self, seed: int) -> tuple[Answers, Floats]:
        return simulate_course(Readers(self.students, self.effect), seed, self.sections)


PLANTED, NO_EFFECT = Course(), Course(effect=0.0)
COURSES = [
    NO_EFFECT,
    Course(effect=PLANTED_EFFECT / 2),
    PLANTED,
    Course(30, 4, effect=0.0),
    Course(30, 4),
]


def run(report: Report) -> None:
    report.progress("Cross-validating on simulated readers")
    results = {course: [evaluate(course.simulate(seed)[0], quick=True) for seed in SEEDS] for course in COURSES}
    report.table(
        f"AUC that highlights add to the pooled model: mean and standard error over {len(SEEDS)} simulated courses",
        [*Course._fields, *(f"held-out {scheme}" for scheme in SCHEMES), " / ".join(get_args(Verdict))],
        [
            [*map(str, course), *(_summary(_gains(runs, scheme)) for scheme in SCHEMES), _verdicts(runs)]
            for course, runs in results.items()
        ],
    )
    _report_details(report)
    gain = np.mean(_gains(results[PLANTED], "questions"))
    report.check("Planted effect, held-out questions: AUC added", f"{gain:.3f}", ".04 or more", bool(gain >= 0.04))
    cost = max(-np.mean(_gains(results[NO_EFFECT], scheme)) for scheme in SCHEMES)
    report.check("No effect: AUC lost, worst scheme", f"{cost:.4f}", "under .005", bool(cost < 0.005))
    verdicts = [run["verdict"] for course in COURSES if not course.effect for run in results[course]]
    claims = verdicts.count("helps")
    report.check("No effect: verdicts that claim a benefit", f"{claims} of {len(verdicts)}", "none", claims == 0)


def _report_details(report: Report) -> None:
    paper_gains, pooled_gains, covered = [], [], []
    for seed in SEEDS:
        answers, truth = PLANTED.simulate(seed)
        fold = assign_folds(answers, "questions")
        cells = split_into_cells(answers, fold)
        p = {model: held_out_predictions(answers, model, fold) for model in ("a+d+h", "a+d", DEFAULT)}
        paper_gains.append(auc_gain(p["a+d+h"], p["a+d"], cells, answers.student)[0])
        pooled_gains.append(auc_gain(p[DEFAULT], p["a+d+h"], cells, answers.student)[0])
        hidden = assign_folds(answers, MAIN_SCHEME) == 0
        _, low, high = predict(answers.hiding(hidden))
        covered.append(float(np.mean(((low < truth) & (truth < high))[hidden])))
    report.table(
        f"{PLANTED.students} students and {PLANTED.sections} sections, with the planted effect",
        ["Measure", "Figure"],
        [
            ["Held-out questions: AUC of a+d+h over a+d", _summary(paper_gains)],
            ["Held-out questions: AUC of pooled over a+d+h", _summary(pooled_gains)],
            ["Held-out true chances inside the pooled model's 90% interval", f"{np.mean(covered):.1%}"],
        ],
    )


def _gains(runs: list[Evaluation], scheme: str) -> list[float]:
    return [gain["auc"] for run in runs if (gain := run["schemes"][scheme]["gain"])]


def _summary(values: list[float]) -> str:
    return f"{np.mean(values):+.3f} ± {np.std(values, ddof=1) / np.sqrt(len(values)):.3f}"


def _verdicts(runs: list[Evaluation]) -> str:
    counts = Counter(run["verdict"] for run in runs)
    return " / ".join(str(counts[verdict]) for verdict in get_args(Verdict))
