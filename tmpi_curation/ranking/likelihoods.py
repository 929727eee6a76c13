"""Negative log-likelihoods of pairs and of reviews. `weight` is the chance that each vote was cast with care.

Most explanations get only a vote or two. A plain mode would fit their scores to those votes, and then understate the
spread, every bias and its own errors. So `allow_for` turns each loss into its expectation over the scores' uncertainty.
"""

import numpy as np
from scipy import sparse

from peerlight.ml.arrays import Floats
from peerlight.ml.solver import Expansion
from tmpi_curation.ranking.votes import ABSENT, OWN, Pairs, Reviews

MAX_LOGIT = 300.0
BATCH = 16_384  # pairs, so that every intermediate array stays in the processor's cache


class PairLikelihood:
    """P(winner beats loser) = logistic(score[winner] - score[loser]). The scores come first among `size` parameters."""

    def __init__(self, pairs: Pairs, size: int) -> None:
        self.winner, self.loser, self.size = pairs.winner, pairs.loser, size
        self.weight: Floats | None = None
        self._flattening: Floats | None = None
        self._ends = (pairs.winner.astype(np.int32), pairs.loser.astype(np.int32))

    def chances(self, point: Floats) -> Floats:
        return self._chances(_strengths(point), slice(None))

    def _chances(self, strength: Floats, rows: slice) -> Floats:
        won, lost = strength.take(self.winner[rows]), strength.take(self.loser[rows])
        if self._flattening is not None:
            return 1 / (1 + np.exp(self._flattening[rows] * np.log(lost / won)))
        lost += won
        return np.divide(won, lost, out=won)

    def allow_for(self, point: Floats, variance: Floats) -> Floats:
        """Flattens each logistic by MacKay's probit rule. Returns each vote's chance had it been left out."""
        uncertainty = variance.take(self.winner) + variance.take(self.loser)
        self._flattening = 1 / np.sqrt(1 + np.pi / 8 * uncertainty)
        chance = self.chances(point)
        pull = (1 - chance) if self.weight is None else self.weight * (1 - chance)
        return chance / (chance + (1 - chance) * np.exp(self._flattening * pull * uncertainty))

    def expand(self, point: Floats) -> Expansion:
        value, strength, curvatures = 0.0, _strengths(point), np.empty(len(self.winner))
        # The two parts of a complex number let one pass total both the gradient and the curvature.
        won, lost = np.zeros((2, self.size), dtype=complex)
        for start in range(0, len(curvatures), BATCH):
            rows = slice(start, start + BATCH)
            chance = self._chances(strength, rows)
            value -= self._log_likelihood(chance, rows)
            surprise = 1 - chance
            if self.weight is not None:
                surprise *= self.weight[rows]
            curvature = np.multiply(surprise, chance, out=curvatures[rows])
            if self._flattening is not None:
                curvature *= self._flattening[rows]
            both = surprise.astype(complex)
            both.imag = curvature
            np.add.at(won, self.winner[rows], both)
            np.add.at(lost, self.loser[rows], both)
        # Coordinate form needs no sorting, which would cost more than all the products together.
        links = sparse.coo_array((curvatures, self._ends), shape=(self.size, self.size))
        reverse, diagonal = links.T, won.imag + lost.imag
        return Expansion(
            value, lost.real - won.real, diagonal, lambda vector: diagonal * vector - links @ vector - reverse @ vector
        )

    def _log_likelihood(self, chance: Floats, rows: slice) -> float:
        if self.weight is None and self._flattening is None and len(chance) == BATCH and chance.min() > 1e-30:
            # Logarithms are the dearest step, and eight such chances can be multiplied first without underflow.
            return float(np.log(chance.reshape(8, -1).prod(axis=0)).sum())
        weight = 1.0 if self.weight is None else self.weight[rows]
        return float((np.log(chance) * (weight if self._flattening is None else weight / self._flattening[rows])).sum())

    def doubt(self, point: Floats) -> Floats | float:
        """The information lost by not knowing which votes were careless."""
        if self.weight is None:
            return 0.0
        variance = self.weight * (1 - self.weight) * (1 - self.chances(point)) ** 2
        return np.add(np.bincount(self.winner, variance, self.size), np.bincount(self.loser, variance, self.size))


class ReviewLikelihood:
    """A softmax over `score + own * [mine] + same * [backs my first answer] + position[slot]`.

    The parameters are the `scores`, then own, same and each position, then any others up to `size`.
    """

    def __init__(self, reviews: Reviews, scores: int, size: int) -> None:
        # Options run down the first axis, because numpy sums a few long rows much faster than many short ones.
        self._options = options = np.ascontiguousarray(reviews.options.T)
        column = np.broadcast_to(np.arange(len(options))[:, None], options.shape)
        offered = (options != ABSENT) | (column == OWN)
        applies = np.stack([options != ABSENT, offered, reviews.same.T & offered], axis=-1).reshape(-1, 3)
        place = np.where(column == OWN, scores, scores + 1 + column)
        parameter = np.stack([options, place, np.full(options.shape, scores + 1)], axis=-1).reshape(-1, 3)[applies]
        row_starts = np.concatenate([[0], np.cumsum(applies.sum(axis=1))])
        self._design = sparse.csr_array((np.ones(len(parameter)), parameter, row_starts), shape=(options.size, size))
        self._transposed = self._design.T
        self._picked = (column == reviews.pick).astype(float)
        self._offset = self._closed = np.where(offered, 0.0, -MAX_LOGIT)
        self._uncertainty = np.zeros(options.shape)
        self.offered = offered.sum(axis=0)
        self.weight = np.ones(len(reviews))

    def allow_for(self, point: Floats, variance: Floats) -> Floats:
        """Tilts each softmax (Knowles and Minka 2011). Returns each vote's chance had it been left out."""
        self._uncertainty = np.append(variance, 0.0)[self._options]
        utility = self._utilities(point)
        shares = _softmax(utility + self._offset)
        # Half-way steps, since whole ones overshoot where the variance is large.
        self._offset = (self._offset + self._closed + (0.5 - shares) * self._uncertainty) / 2
        pull = self.weight * (self._picked - shares)
        return (_softmax(utility + self._offset - pull * self._uncertainty) * self._picked).sum(axis=0)

    def expand(self, point: Floats) -> Expansion:
        shares = _softmax(self._utilities(point) + self._offset)
        weighted = self.weight * shares

        def hessian(vector: Floats) -> Floats:
            change = self._utilities(vector)
            change -= (shares * change).sum(axis=0)
            return self._transposed @ (weighted * change).ravel()

        return Expansion(
            -float(self.weight @ np.log((shares * self._picked).sum(axis=0))),
            self._transposed @ (weighted - self.weight * self._picked).ravel(),
            self._transposed @ (weighted * (1 - shares)).ravel(),
            hessian,
        )

    def doubt(self, point: Floats) -> Floats:
        """The information lost by not knowing which votes were careless, nor each option's exact share."""
        shares = _softmax(self._utilities(point) + self._offset)
        curvature = shares * (1 - shares)
        of_care = (1 - self.weight) * (self._picked - shares) ** 2
        of_shares = curvature - curvature / (1 + self._uncertainty * curvature)
        return self._transposed @ (self.weight * (of_care + of_shares)).ravel()

    def _utilities(self, point: Floats) -> Floats:
        return (self._design @ point).reshape(self._options.shape)


def _strengths(point: Floats) -> Floats:
    return np.exp(np.clip(point, -MAX_LOGIT, MAX_LOGIT))


def _softmax(utility: Floats) -> Floats:
    odds = np.exp(np.maximum(utility - utility.max(axis=0), -MAX_LOGIT))
    return odds / odds.sum(axis=0)
