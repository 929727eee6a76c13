"""Cross-validates the models on one course, and says whether highlights improve prediction there."""

from collections.abc import Callable
from typing import Literal, TypedDict

import numpy as np
from scipy.special import stdtrit

from highlights.model.answers import Answers
from highlights.model.catalogue import BASELINE, DEFAULT, WITH_HIGHLIGHTS
from highlights.model.folds import SCHEMES, assign_folds, held_out_predictions
from highlights.model.per_section import VARIANTS
from highlights.model.scoring import Scores, auc_gain, compare, split_into_cells
from peerlight.ml.arrays import Floats, Ints
from peerlight.ml.metrics import brier, group_rows, log_loss

MAIN_SCHEME = "student-questions"
BLOOM_CLUSTERS = {"1": (1,), "2-3": (2, 3), "4-6": (4, 5, 6)}
CALIBRATION_BINS = 10
MIN_HIGHLIGHTERS = 20
MIN_HIGHLIGHTED_ANSWERS = 200
# With fewer, the model may not yet have learnt a real effect, and a gain of zero would look like evidence against it.
MIN_ANSWERS_TO_RULE_OUT = 1000
# In AUC. Highlights help when the gain is surely above zero and at least the first; they do not when it is surely
# below the second.
SMALLEST_GAIN = 0.005
USEFUL_GAIN = 0.02

Verdict = Literal["helps", "no_benefit", "too_little_data"]


class Counts(TypedDict):
    students: int
    questions: int
    sections: int
    answers: int
    highlighters: int
    highlighted_answers: int


class Gain(TypedDict):
    """A difference in AUC, with its 95% interval."""

    auc: float
    low: float
    high: float


class SchemeResult(TypedDict):
    models: dict[str, Scores]
    gain: Gain | None  # pooled over no-highlights
    semantic_over_positional: Gain | None


class CalibrationBin(TypedDict):
    predicted: float
    observed: float
    answers: int


class Calibration(TypedDict):
    bins: list[CalibrationBin]
    error: float  # the mean gap between predicted and observed
    brier: float
    log_loss: float


class Evaluation(TypedDict):
    """`verdict`, `gain`, `bloom` and `calibration` come from held-out student-questions."""

    verdict: Verdict
    gain: Gain | None
    counts: Counts
    schemes: dict[str, SchemeResult]
    bloom: dict[str, dict[str, Scores]]
    calibration: Calibration | None


def evaluate(
    answers: Answers, *, quick: bool = False, seed: int = 0, progress: Callable[[int, int], None] | None = None
) -> Evaluation:
    """`quick` leaves out the paper's models, which take most of the time. `progress` is told (done, total)."""
    counts = count(answers)
    models = [DEFAULT, BASELINE, *(() if quick else VARIANTS)]
    if not counts["highlighted_answers"]:
        models = [model for model in models if model not in WITH_HIGHLIGHTS]
    folds = {scheme: assign_folds(answers, scheme, seed) for scheme in SCHEMES}
    held_out: dict[str, dict[str, Floats]] = {scheme: {} for scheme in SCHEMES}
    for scheme, fold in folds.items():
        for model in models:
            held_out[scheme][model] = held_out_predictions(answers, model, fold)
            if progress:
                progress(sum(map(len, held_out.values())), len(SCHEMES) * len(models))
    schemes = {scheme: score_scheme(answers, held_out[scheme], fold) for scheme, fold in folds.items()}
    gain, main, known = schemes[MAIN_SCHEME]["gain"], held_out[MAIN_SCHEME], answers.known
    return Evaluation(
        verdict=verdict(gain, counts),
        gain=gain,
        counts=counts,
        schemes=schemes,
        bloom=_by_bloom(answers, main, folds[MAIN_SCHEME]),
        calibration=calibration(main[models[0]][known], answers.correct[known]) if known.any() else None,
    )


def count(answers: Answers) -> Counts:
    known = answers.known
    highlighted = answers.markings.rows[known[answers.markings.rows]]
    return Counts(
        students=len(np.unique(answers.student[known])),
        questions=len(np.unique(answers.question[known])),
        sections=len(np.unique(answers.section[known])),
        answers=int(known.sum()),
        highlighters=len(np.unique(answers.student[highlighted])),
        highlighted_answers=len(highlighted),
    )


def score_scheme(answers: Answers, held_out: dict[str, Floats], fold: Ints) -> SchemeResult:
    sections = split_into_cells(answers, fold)
    students = len(np.unique(answers.student[fold >= 0]))

    def gain(model: str, baseline: str) -> Gain | None:
        if not sections or students < 2 or not {model, baseline} <= held_out.keys():
            return None
        auc, se = auc_gain(held_out[model], held_out[baseline], sections, answers.student)
        margin = float(stdtrit(students - 1, 0.975)) * se
        return Gain(auc=auc, low=auc - margin, high=auc + margin)

    return SchemeResult(
        models=compare(held_out, sections),
        gain=gain(DEFAULT, BASELINE),
        semantic_over_positional=gain("a+d+h", "positional"),
    )


def verdict(gain: Gain | None, counts: Counts) -> Verdict:
    enough = counts["highlighters"] >= MIN_HIGHLIGHTERS and counts["highlighted_answers"] >= MIN_HIGHLIGHTED_ANSWERS
    if gain is None or not enough:
        return "too_little_data"
    if gain["low"] > 0 and gain["auc"] >= SMALLEST_GAIN:
        return "helps"
    if gain["high"] < USEFUL_GAIN and counts["highlighted_answers"] >= MIN_ANSWERS_TO_RULE_OUT:
        return "no_benefit"
    return "too_little_data"


def calibration(p: Floats, correct: Floats) -> Calibration:
    band = np.minimum((p * CALIBRATION_BINS).astype(int), CALIBRATION_BINS - 1)
    bins = [
        CalibrationBin(predicted=float(p[rows].mean()), observed=float(correct[rows].mean()), answers=len(rows))
        for rows in group_rows(band)
    ]
    return Calibration(
        bins=bins,
        error=sum(abs(each["predicted"] - each["observed"]) * each["answers"] for each in bins) / len(p),
        brier=brier(correct, p),
        log_loss=log_loss(correct, p),
    )


def _by_bloom(answers: Answers, held_out: dict[str, Floats], fold: Ints) -> dict[str, dict[str, Scores]]:
    level = answers.bloom[answers.question]
    return {
        cluster: scores
        for cluster, levels in BLOOM_CLUSTERS.items()
        if (scores := compare(held_out, split_into_cells(answers, np.where(np.isin(level, levels), fold, -1))))
    }
