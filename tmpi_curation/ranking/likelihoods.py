"""Negative log-likelihoods of pairs and of reviews, where some votes may have been cast at random."""

import numpy as np
from scipy import sparse

from peerlight.ml.arrays import Floats
from peerlight.ml.solver import Expansion
from tmpi_curation.ranking.votes import ABSENT, OWN, Pairs, Reviews

MAX_LOGIT = 300.0


class PairLikelihood:
    """P(winner beats loser) = logistic(score[winner] - score[loser]). The scores come first among `size` parameters."""

    def __init__(self, pairs: Pairs, size: int) -> None:
        self.pairs, self.size = pairs, size
        self.options = np.full(len(pairs), 2)
        self._ends = (pairs.winner.astype(np.int32), pairs.loser.astype(np.int32))

    def chances(self, point: Floats) -> Floats:
        """Of each vote, from a careful voter."""
        odds = point.take(self.pairs.loser)
        odds -= point.take(self.pairs.winner)
        np.exp(np.minimum(odds, MAX_LOGIT, out=odds), out=odds)
        odds += 1
        return np.reciprocal(odds, out=odds)

    def expand(self, point: Floats, careless: Floats | None = None) -> Expansion:
        chance = self.chances(point)
        surprise = 1 - chance
        if careless is None:
            likelihood = chance
        else:
            likelihood, careful = mix(chance, careless, self.options)
            surprise *= careful
        curvature = surprise * chance
        # Coordinate form needs no sorting, which would cost more than all the products together.
        links = sparse.coo_array((curvature, self._ends), shape=(self.size, self.size))
        reverse = links.T
        diagonal = self._total(self.pairs.winner, curvature) + self._total(self.pairs.loser, curvature)
        return Expansion(
            -float(np.log(likelihood).sum()),
            self._total(self.pairs.loser, surprise) - self._total(self.pairs.winner, surprise),
            diagonal,
            lambda vector: diagonal * vector - links @ vector - reverse @ vector,
        )

    def _total(self, index: np.ndarray, values: Floats) -> Floats:
        return np.bincount(index, values, self.size).astype(float, copy=False)


class ReviewLikelihood:
    """A softmax over `score + own * [mine] + same * [backs my first answer] + position[slot]`.

    The parameters are the `scores`, then own, same and each position, then any others up to `size`.
    """

    def __init__(self, reviews: Reviews, scores: int, size: int) -> None:
        # Options run down the first axis, because numpy sums a few long rows much faster than many short ones.
        options, same = reviews.options.T, reviews.same.T
        column = np.broadcast_to(np.arange(len(options))[:, None], options.shape)
        offered = (options != ABSENT) | (column == OWN)
        terms = [
            (options != ABSENT, options),
            (offered, np.where(column == OWN, scores, scores + 1 + column)),
            (same & offered, np.full(options.shape, scores + 1)),
        ]
        rows = np.concatenate([np.flatnonzero(applies) for applies, _ in terms])
        parameters = np.concatenate([parameter[applies] for applies, parameter in terms])
        self._design = sparse.csr_array((np.ones(len(rows)), (rows, parameters)), shape=(options.size, size))
        self._transposed = self._design.T
        self._closed = np.where(offered, 0.0, -np.inf)
        self._picked = (reviews.pick, np.arange(len(reviews)))
        self.options = offered.sum(axis=0)

    def chances(self, point: Floats) -> Floats:
        """Of each vote, from a careful voter."""
        return self._shares(point)[self._picked]

    def expand(self, point: Floats, careless: Floats) -> Expansion:
        shares = self._shares(point)
        likelihood, careful = mix(shares[self._picked], careless, self.options)
        weighted = careful * shares
        excess = weighted.copy()
        excess[self._picked] -= careful

        def hessian(vector: Floats) -> Floats:
            change = self._utilities(vector)
            change -= (shares * change).sum(axis=0)
            return self._transposed @ (weighted * change).ravel()

        return Expansion(
            -float(np.log(likelihood).sum()),
            self._transposed @ excess.ravel(),
            self._transposed @ (weighted * (1 - shares)).ravel(),
            hessian,
        )

    def _utilities(self, point: Floats) -> Floats:
        return (self._design @ point).reshape(self._closed.shape)

    def _shares(self, point: Floats) -> Floats:
        utility = self._utilities(point) + self._closed
        odds = np.exp(utility - utility.max(axis=0)) + np.exp(self._closed - MAX_LOGIT)
        return odds / odds.sum(axis=0)


def mix(chance: Floats, careless: Floats, options: np.ndarray) -> tuple[Floats, Floats]:
    """Each vote's likelihood if a share `careless` are random, and the posterior chance that it was not.

    Weighting a vote's gradient by that chance is exact. Weighting its Hessian is the EM bound, which stays positive.
    """
    considered = (1 - careless) * chance
    likelihood = considered + careless / options
    return likelihood, considered / likelihood
