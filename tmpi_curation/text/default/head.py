"""The linear head: the mean of a regression on scores and a model of the pairs themselves."""

from functools import cache
from typing import NamedTuple

import numpy as np
from scipy import linalg, sparse

from peerlight.ml.arrays import Floats, Ints, Vectors
from peerlight.ml.metrics import group_rows
from peerlight.ml.solver import Expansion, logistic_loss, minimise, normal_prior

NAMED_PENALTIES = (3, 10, 30, 100)
ENCODER_PENALTIES = (5, 10, 20, 50, 200)
USUAL_PENALTIES = (10, 20)  # where the search starts, and ends if there is no second topic
INNER_FOLDS = 4
# In log-odds: the spread of a question's explanations, and the part of it that no text model explains.
SPREAD, UNEXPLAINED = 3.0, 1.5


def fit_head(design: Vectors, named: int, targets: Floats, weights: Floats, topics: Ints, pairs: Ints) -> Floats:
    """The first `named` columns get one penalty and the rest another, both chosen on held-out training topics."""
    fold_of = np.unique(topics, return_inverse=True)[1] % INNER_FOLDS
    folds = [_Sums.of(design[rows], targets[rows], weights[rows]) for rows in group_rows(fold_of)]
    whole = _Sums(*(np.sum(parts, axis=0) for parts in zip(*folds, strict=True)))

    def spread_out(penalties: tuple[float, float]) -> Floats:
        return np.repeat(penalties, [named, design.shape[1] - named]).astype(float)

    @cache
    def held_out_error(penalties: tuple[float, float]) -> float:
        return sum(fold.error(whole.without(fold).ridge(spread_out(penalties))) for fold in folds)

    penalties = USUAL_PENALTIES
    if len(folds) > 1:
        penalties = min(((penalties[0], other) for other in ENCODER_PENALTIES), key=held_out_error)
        penalties = min(((other, penalties[1]) for other in NAMED_PENALTIES), key=held_out_error)
    by_scores = whole.ridge(spread_out(penalties))
    if not len(pairs):
        return by_scores
    by_pairs = fit_pairs(design, pairs, spread_out(penalties) / SPREAD**2)
    # Brought to the regression's scale, so that the mean still predicts a standard score.
    by_pairs *= np.sqrt(whole.energy(by_scores) / max(whole.energy(by_pairs), 1e-12))
    return (by_scores + by_pairs) / 2


class _Sums(NamedTuple):
    """All that a weighted ridge regression needs of its rows, whatever their number."""

    gram: Vectors
    moment: Floats

    @classmethod
    def of(cls, design: Vectors, targets: Floats, weights: Floats) -> "_Sums":
        weighted = design * np.sqrt(weights, dtype=np.float32)[:, None]
        return cls(weighted.T @ weighted, (targets * np.sqrt(weights)) @ weighted)

    def without(self, part: "_Sums") -> "_Sums":
        return _Sums(self.gram - part.gram, self.moment - part.moment)

    def ridge(self, penalty: Floats) -> Floats:
        matrix = self.gram.copy()
        matrix[np.diag_indices_from(matrix)] += penalty
        factor = linalg.cho_factor(matrix.T, overwrite_a=True, check_finite=False)
        return linalg.cho_solve(factor, self.moment.astype(np.float32), check_finite=False).astype(np.float64)

    def energy(self, coefficients: Floats) -> float:
        """The weighted sum of squared predictions."""
        return float(coefficients @ self.gram @ coefficients)

    def error(self, coefficients: Floats) -> float:
        """Squared error, less a constant."""
        return self.energy(coefficients) - 2 * float(coefficients @ self.moment)


def fit_pairs(design: Vectors, pairs: Ints, precision: Floats) -> Floats:
    """Bradley-Terry in which a text's strength is `design @ coefficients` plus a residual of its own.

    The residual keeps a text that won a hundred pairs from counting as a hundred examples.
    """
    size, width = design.shape
    contrasts = sparse.csr_array(
        (np.tile([1.0, -1.0], len(pairs)), pairs.flatten(), 2 * np.arange(len(pairs) + 1)), shape=(len(pairs), size)
    )
    of_strengths, squares = logistic_loss(contrasts, np.ones(len(pairs))), design**2
    precisions = np.concatenate([precision, np.full(size, UNEXPLAINED**-2)])

    def strengths(point: Floats) -> Floats:
        return design @ point[:width].astype(np.float32) + point[width:]

    def pull_back(by_text: Floats, matrix: Vectors = design) -> Floats:
        return np.concatenate([by_text.astype(np.float32) @ matrix, by_text])

    def expand(point: Floats) -> Expansion:
        loss = of_strengths(strengths(point))
        return normal_prior(point, precisions) + Expansion(
            loss.value,
            pull_back(loss.gradient),
            pull_back(loss.diagonal, squares),
            lambda vector: pull_back(loss.hessian(strengths(vector))),
        )

    return minimise(expand, np.zeros(width + size), tolerance=0.02, max_steps=20)[0][:width]
