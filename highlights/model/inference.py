"""Fits a hierarchical logistic model by Gaussian variational approximation (Ormerod and Wand, 2012).

A Laplace fit takes the likelihood's slope and curvature at the mode. With five answers a student, that shrinks both
the spread of abilities and the difficulties. Here they are averaged over the uncertainty in the log-odds instead,
which costs a few more passes over the answers. Units are independent in the approximation; one unit's weights are not.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from scipy import sparse

from highlights.model.terms import Belief, LogOdds, Term, expected_success, log_odds
from peerlight.ml.arrays import Floats
from peerlight.ml.solver import conjugate_gradients

NODES = 5
MAX_ROUNDS = 100
TOLERANCE = 0.005  # in log-odds, and in the logarithm of a scale
MAX_STEP = 3.0  # in log-odds
MAX_SCALE_STEP = 0.5
STEP_ACCURACY = 0.03
SLOWDOWN, MIN_RATE = 0.7, 0.2


def fit(terms: Sequence[Term], correct: Floats, offset: LogOdds | None = None) -> list[Belief]:
    """A belief for each term. Rows where `correct` is NaN are ignored; `offset` is a fixed part of the log-odds."""
    known, outcome = ~np.isnan(correct), np.nan_to_num(correct)
    beliefs = [term.prior() for term in terms]
    if not known.any():
        return beliefs
    newton = _Newton(terms, len(correct))
    # Starting from certainty keeps a wide prior from flattening the first round's curvature.
    beliefs = [belief._replace(covariance=np.zeros_like(belief.covariance)) for belief in beliefs]
    rate, last_move = 1.0, np.zeros(len(correct))
    for _ in range(MAX_ROUNDS):
        odds = log_odds(terms, beliefs, len(correct))
        if offset is not None:
            odds = LogOdds(odds.mean + offset.mean, odds.variance + offset.variance)
        p, curvature = expected_success(odds, NODES)
        curvature *= known
        targets = [_with_covariance(term, belief, curvature) for term, belief in zip(terms, beliefs, strict=True)]
        targets, move = newton.step(targets, (outcome - p) * known, curvature)
        steps = [_scale_step(term, target) for term, target in zip(terms, targets, strict=True)]
        if max(np.abs(change).max(initial=0.0) for change in (move, *steps)) < TOLERANCE:
            return targets
        # Means and variances can chase each other for ever, as on a question that everyone gets right.
        if move @ last_move < -0.5 * (last_move @ last_move):
            rate = max(rate * SLOWDOWN, MIN_RATE)
        beliefs = [_towards(*parts, rate) for parts in zip(beliefs, targets, steps, strict=True)]
        last_move = move
    return beliefs


def _towards(belief: Belief, target: Belief, scale_step: Floats, rate: float) -> Belief:
    return Belief(
        belief.mean + rate * (target.mean - belief.mean),
        belief.covariance + rate * (target.covariance - belief.covariance),
        belief.prior_sd * np.exp(rate * scale_step),
    )


def _with_covariance(term: Term, belief: Belief, curvature: Floats) -> Belief:
    information = term.transposed @ (curvature[term.where, None] * term.features)
    precision = information.reshape(belief.covariance.shape) + belief.prior_sd[:, :, None] ** -2 * np.eye(term.width)
    return belief._replace(covariance=1.0 / precision if term.width == 1 else np.linalg.inv(precision))


def _scale_step(term: Term, belief: Belief) -> Floats:
    """A Fisher-scoring step for the logarithm of each weight's prior deviation.

    The mode is sought on the log scale, where it lies near the posterior median and never at zero.
    """
    if term.scale is None:
        return np.zeros(1)
    sd = belief.prior_sd
    scale = np.broadcast_to(term.scale, sd.shape).ravel()
    learnt = np.eye(term.width) - belief.covariance / (sd[:, :, None] * sd[:, None, :])
    slope = np.bincount(scale, ((belief.mean / sd) ** 2 - np.einsum("uii->ui", learnt)).ravel())[scale]
    # Whole rows are summed, so that scales which explain the same variance do not overshoot together.
    information = np.bincount(scale, np.einsum("uij,uij->ui", learnt, learnt).ravel())[scale]
    pull = (sd.ravel() / term.scale_prior) ** 2
    step = (slope + 1.0 - pull) / (2.0 * (information + np.maximum(pull, 1.0)))
    return np.clip(step, -MAX_SCALE_STEP, MAX_SCALE_STEP).reshape(sd.shape)


class _Newton:
    """Moves all means at once, by conjugate gradients with the units' covariances as the preconditioner."""

    def __init__(self, terms: Sequence[Term], size: int) -> None:
        self.design = sparse.hstack([_on_all_rows(term, size) for term in terms], format="csr")
        self.transposed = self.design.T
        edges = np.cumsum([0] + [term.units * term.width for term in terms])
        self.parts = [slice(start, stop) for start, stop in pairwise(edges)]

    def step(self, beliefs: list[Belief], residual: Floats, curvature: Floats) -> tuple[list[Belief], Floats]:
        """The moved beliefs, and the change that the full step makes to each log-odds."""
        mean = np.concatenate([belief.mean.ravel() for belief in beliefs])
        precision = np.concatenate([belief.prior_sd.ravel() for belief in beliefs]) ** -2
        parts = list(zip(beliefs, self.parts, strict=True))

        def hessian(vector: Floats) -> Floats:
            product: Floats = self.transposed @ (curvature * (self.design @ vector)) + precision * vector
            return product

        def precondition(vector: Floats) -> Floats:
            blocks = [np.einsum("uij,uj->ui", b.covariance, vector[part].reshape(b.mean.shape)) for b, part in parts]
            return np.concatenate(blocks, axis=None)

        slope = self.transposed @ residual - precision * mean
        step = conjugate_gradients(hessian, slope, precondition, STEP_ACCURACY)
        move = self.design @ step
        mean += step * (MAX_STEP / np.abs(move).max(initial=MAX_STEP))
        return [belief._replace(mean=mean[part].reshape(belief.mean.shape)) for belief, part in parts], move


def _on_all_rows(term: Term, size: int) -> sparse.csr_array:
    if term.rows is None:
        return term.design
    count = len(term.rows)
    return sparse.csr_array((np.ones(count), (term.rows, np.arange(count))), shape=(size, count)) @ term.design
