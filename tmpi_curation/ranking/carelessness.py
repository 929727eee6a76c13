"""How likely each vote is to have been cast at random, judged by itself and by its voter's other votes."""

import numpy as np
from scipy.special import expit, logit

from peerlight.ml.arrays import Floats, Ints
from tmpi_curation.ranking.results import Effects
from tmpi_curation.ranking.votes import distinct_voters

# The share of votes cast at random by a careful voter, and by a careless one.
LAPSES = np.array([[0.02], [0.95]])
SHARE_PRIOR_WEIGHT = 10.0  # in voters
MAX_SHARE = 0.6
SHARE_STEPS = 5  # they cost little beside a Newton step, and expectation-maximisation creeps


class Carelessness:
    """A `share` of voters are careless. Which ones is inferred from all their votes together."""

    def __init__(self, voter: Ints, offered: Ints, voters: int, share: float, learning: bool) -> None:
        """`voter` and `offered` give each vote's voter and how many options it had."""
        self.share, self._learning, self._at_random = share, learning, LAPSES / offered
        self.reliability = np.full(voters, 1 - share)
        self.careful = np.ones(len(voter))
        self._voter = distinct_voters(voter, voters)
        self._voted = np.bincount(self._voter, minlength=voters) > 0

    def update(self, chances: Floats) -> float:
        """From each vote's chance if cast with care. Returns the mean change in `careful`."""
        if not len(chances):
            return 0.0
        considered = (1 - LAPSES) * chances
        likelihood = considered + self._at_random
        evidence = np.bincount(self._voter, np.log(likelihood[1] / likelihood[0]), len(self._voted))
        for _ in range(SHARE_STEPS if self._learning else 0):
            expected = expit(logit(self.share) + evidence[self._voted]).sum() + SHARE_PRIOR_WEIGHT * Effects.careless
            self.share = min(float(expected / (self._voted.sum() + SHARE_PRIOR_WEIGHT)), MAX_SHARE)
        careless = expit(logit(self.share) + evidence)
        self.reliability = 1 - careless[: len(self.reliability)]
        if_careful, if_careless = considered / likelihood
        previous, self.careful = self.careful, if_careful + careless[self._voter] * (if_careless - if_careful)
        return float(np.abs(self.careful - previous).mean())
