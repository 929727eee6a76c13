"""The paper's measures: taken in each fold of each section, averaged over folds, and then over sections."""

from collections.abc import Mapping
from typing import NamedTuple, TypedDict

import numpy as np

from highlights.model.answers import Answers
from peerlight.ml.arrays import Floats, Ints
from peerlight.ml.metrics import auc, average_precision


class Estimate(TypedDict):
    """A mean over sections, and its standard error, which one section alone cannot give.

    `within_se` leaves out what all the compared models share, as the paper's error bars do (Masson and Loftus, 2003).
    """

    mean: float
    se: float | None
    within_se: float | None


class Scores(TypedDict):
    auc: Estimate
    prc: Estimate


class Cell(NamedTuple):
    """The rows of one fold of one section, by outcome."""

    right: Ints
    wrong: Ints


def split_into_cells(answers: Answers, fold: Ints) -> list[list[Cell]]:
    """For each section, its folds. Those without both a right and a wrong answer have no AUC, and are left out."""
    rows, section = np.flatnonzero(fold >= 0), answers.section
    rows = rows[np.lexsort((fold[rows], section[rows]))]
    starts = np.flatnonzero((np.diff(section[rows]) != 0) | (np.diff(fold[rows]) != 0)) + 1
    sections: dict[int, list[Cell]] = {}
    for part in np.split(rows, starts):
        right = answers.correct[part] == 1
        if right.any() and not right.all():
            sections.setdefault(section[part[0]], []).append(Cell(part[right], part[~right]))
    return list(sections.values())


def compare(predictions: Mapping[str, Floats], sections: list[list[Cell]]) -> dict[str, Scores]:
    """AUC and PRC for each model. Empty where there is nothing to score."""
    if not sections:
        return {}
    scores = np.array(
        [
            [np.mean([_cell_scores(p, cell) for cell in cells], axis=0) for cells in sections]
            for p in predictions.values()
        ]
    )
    aucs, prcs = _estimates(scores[:, :, 0]), _estimates(scores[:, :, 1])
    return {model: Scores(auc=roc, prc=prc) for model, roc, prc in zip(predictions, aucs, prcs, strict=True)}


def auc_gain(p: Floats, baseline: Floats, sections: list[list[Cell]], student: Ints) -> tuple[float, float]:
    """How much higher the mean AUC of `p` is than the baseline's, and the standard error of that.

    This is DeLong's paired estimate, with each student's answers as one cluster (Obuchowski, 1997). Unlike a standard
    error over sections, it exists for a course with a single reading.
    """
    gain, influence = 0.0, np.zeros(len(p))
    for cells in sections:
        weight = 1.0 / (len(sections) * len(cells))
        for right, wrong in cells:
            on_right = _share_below(p[right], p[wrong]) - _share_below(baseline[right], baseline[wrong])
            on_wrong = _share_below(baseline[wrong], baseline[right]) - _share_below(p[wrong], p[right])
            gain += weight * float(on_right.mean())
            for rows, placement in ((right, on_right), (wrong, on_wrong)):
                # Dividing by sqrt(n (n - 1)), not n, keeps the variance unbiased in a fold of a few answers.
                influence[rows] = weight * (placement - placement.mean()) / np.sqrt(len(rows) * max(len(rows) - 1, 1))
    return gain, float(np.linalg.norm(np.bincount(student, influence)))


def _cell_scores(p: Floats, cell: Cell) -> tuple[float, float]:
    """AUC, and the area under the precision-recall curve for right answers (average precision)."""
    scores = p[np.concatenate(cell)]
    outcome = np.arange(len(scores)) < len(cell.right)
    return auc(outcome, scores), average_precision(outcome, scores)


def _share_below(values: Floats, others: Floats) -> Floats:
    """For each value, the share of `others` below it, with ties counting half."""
    others = np.sort(others)
    return (np.searchsorted(others, values, "left") + np.searchsorted(others, values, "right")) / (2 * len(others))


def _estimates(scores: Floats) -> list[Estimate]:
    """From models by sections."""
    models, sections = scores.shape

    def standard_error(values: Floats) -> float | None:
        return float(values.std(ddof=1) / np.sqrt(sections)) if sections > 1 else None

    within = (scores - scores.mean(axis=0)) * np.sqrt(models / max(models - 1, 1))
    return [
        Estimate(mean=float(row.mean()), se=standard_error(row), within_se=standard_error(centred))
        for row, centred in zip(scores, within, strict=True)
    ]
