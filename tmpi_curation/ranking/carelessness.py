"""How likely each vote is to have been cast at random, judged by its voter's other votes."""

import numpy as np

from peerlight.ml.arrays import Floats, Ints
from tmpi_curation.ranking.likelihoods import mix
from tmpi_curation.ranking.results import Effects
from tmpi_curation.ranking.votes import ABSENT, Votes

VOTER_PRIOR_WEIGHT = 2.0  # in votes; small, because care is more a habit than an accident
SHARE_PRIOR_WEIGHT = 10.0  # in voters
MAX_SHARE = 0.6


class Carelessness:
    """Each voter has a rate of careless votes, drawn from a beta distribution whose mean is `share`.

    Anonymous bare pairs count in full, which keeps the choice model equal to Bradley-Terry on them.
    """

    def __init__(self, votes: Votes, review_options: Ints, share: float) -> None:
        self.share = share
        self.reliability = np.full(votes.voters, 1 - share)
        self._named_pairs = np.flatnonzero(votes.pairs.voter != ABSENT)
        self._options = np.concatenate([np.full(len(self._named_pairs), 2), review_options])
        voter = np.concatenate([votes.pairs.voter[self._named_pairs], votes.reviews.voter])
        # An anonymous review stands for a voter of its own.
        self._voter = np.where(voter == ABSENT, votes.voters + np.arange(len(voter)), voter)
        self._votes_cast = np.bincount(self._voter, minlength=votes.voters)
        self.of_pairs = np.zeros(len(votes.pairs)) if len(self._named_pairs) else None
        self._set_rates(np.full(len(voter), share))

    def _set_rates(self, rates: Floats) -> None:
        self._rates = rates
        self.of_reviews = rates[len(self._named_pairs) :]
        if self.of_pairs is not None:
            self.of_pairs[self._named_pairs] = rates[: len(self._named_pairs)]

    def update(self, pair_chances: Floats, review_chances: Floats, learn_share: bool) -> float:
        """One step of expectation-maximisation. Returns the mean change in the rates."""
        if not len(self._voter):
            return 0.0
        chances = np.concatenate([pair_chances[self._named_pairs], review_chances])
        careless = 1 - mix(chances, self._rates, self._options)[1]
        totals = np.bincount(self._voter, careless, len(self._votes_cast))
        if learn_share:
            voted = self._votes_cast > 0
            observed = (totals[voted] / self._votes_cast[voted]).sum()
            share = (observed + SHARE_PRIOR_WEIGHT * Effects.careless) / (voted.sum() + SHARE_PRIOR_WEIGHT)
            self.share = min(float(share), MAX_SHARE)
        totals = totals + VOTER_PRIOR_WEIGHT * self.share
        weights = self._votes_cast + VOTER_PRIOR_WEIGHT
        self.reliability = 1 - (totals / weights)[: len(self.reliability)]
        # A vote is left out of its own prior, or one surprising vote would count against itself twice.
        previous = self._rates
        self._set_rates((totals[self._voter] - careless) / (weights[self._voter] - 1))
        return float(np.abs(self._rates - previous).mean())
