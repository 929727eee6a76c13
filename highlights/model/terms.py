"""The parts of a hierarchical logistic model, and the predictions that they add up to."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import expit, ndtri

from peerlight.ml.arrays import Floats, Ints

INTERVAL = 0.9
PREDICTION_NODES = 21


@dataclass(frozen=True)
class Term:
    """Adds `features[i] @ weights[unit[i]]` to the log-odds of answer `rows[i]`.

    A unit is a student, a question or the whole course. Each weight has a normal prior around zero with deviation
    `sd`. Where `scale` numbers the weights (it broadcasts to units by features), `sd` is only a start: weights with
    one number share a fitted deviation, whose own prior is half-normal with deviation `scale_prior`.
    """

    unit: Ints
    units: int
    features: Floats
    rows: Ints | None = None  # None for all
    sd: float = 1.0
    scale: Ints | None = None
    scale_prior: float = 2.5

    @property
    def width(self) -> int:
        return int(self.features.shape[1])

    @property
    def where(self) -> Ints | slice:
        return slice(None) if self.rows is None else self.rows

    @cached_property
    def design(self) -> sparse.csr_array:
        """A row for each of `rows`, and a column for each weight of each unit."""
        columns = self.unit[:, None] * self.width + np.arange(self.width)
        starts = np.arange(len(self.unit) + 1) * self.width
        shape = (len(self.unit), self.units * self.width)
        return sparse.csr_array((self.features.ravel(), columns.ravel(), starts), shape=shape)

    @cached_property
    def transposed(self) -> sparse.csc_array:
        return self.design.T

    def prior(self) -> "Belief":
        return Belief.from_prior(np.full((self.units, self.width), self.sd))


class Belief(NamedTuple):
    """A normal distribution over each unit's weights, and the prior deviations behind it."""

    mean: Floats  # units by features
    covariance: Floats  # units by features by features
    prior_sd: Floats  # units by features

    @classmethod
    def from_prior(cls, sd: Floats) -> "Belief":
        return cls(np.zeros_like(sd), sd[:, :, None] ** 2 * np.eye(sd.shape[1]), sd)


class LogOdds(NamedTuple):
    mean: Floats
    variance: Floats


class Prediction(NamedTuple):
    """For each row, the chance of a correct answer and a 90% interval for that chance."""

    p: Floats
    low: Floats
    high: Floats


def log_odds(terms: Sequence[Term], beliefs: Sequence[Belief], size: int) -> LogOdds:
    mean, variance = np.zeros(size), np.zeros(size)
    for term, belief in zip(terms, beliefs, strict=True):
        mean[term.where] += term.design @ belief.mean.ravel()
        spread = term.design @ belief.covariance.reshape(-1, term.width)
        variance[term.where] += np.einsum("ij,ij->i", spread, term.features)
    return LogOdds(mean, variance)


def expected_success(odds: LogOdds, nodes: int) -> tuple[Floats, Floats]:
    """E[p] and E[p(1 - p)] under normal log-odds, by Gauss-Hermite quadrature."""
    sd = np.sqrt(odds.variance)
    first, second = np.zeros_like(sd), np.zeros_like(sd)
    for node, weight in _quadrature(nodes):
        p = expit(odds.mean + node * sd)
        weighted = weight * p
        first += weighted
        second += weighted * p
    return first, first - second


def prediction(odds: LogOdds) -> Prediction:
    margin = ndtri(0.5 + INTERVAL / 2) * np.sqrt(odds.variance)
    p, _ = expected_success(odds, PREDICTION_NODES)
    return Prediction(p, expit(odds.mean - margin), expit(odds.mean + margin))


@cache
def _quadrature(nodes: int) -> list[tuple[float, float]]:
    points, weights = np.polynomial.hermite_e.hermegauss(nodes)
    return list(zip(points.tolist(), (weights / weights.sum()).tolist(), strict=True))
