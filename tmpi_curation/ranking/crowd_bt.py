"""CrowdBT (Chen et al. 2013; the paper's 4.1): Bradley-Terry with a reliability for each voter, across topics."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, log_expit

from peerlight.ml.arrays import Floats
from tmpi_curation.ranking.bradley_terry import ALPHA, bradley_terry
from tmpi_curation.ranking.likelihoods import PairLikelihood
from tmpi_curation.ranking.results import Ranking
from tmpi_curation.ranking.votes import ABSENT, Votes

# Imagined votes for each voter. Reversing every score and every reliability fits the data equally well, so something
# must say that most voters mean what they pick.
PRIOR_AGREEMENTS, PRIOR_DISAGREEMENTS = 4.0, 1.0


def crowd_bt(votes: Votes) -> Ranking:
    """Anonymous votes count as fully reliable, so with no voter known this is `bt`."""
    plain = bradley_terry(votes)
    if not votes.voters:
        return Ranking(plain.score, reliability=np.zeros(0))
    loss = CrowdLoss(votes)
    start = np.concatenate([plain.score, np.full(votes.voters, np.log(PRIOR_AGREEMENTS / PRIOR_DISAGREEMENTS))])
    # L-BFGS converges several times sooner when every parameter has about the same curvature.
    played = np.concatenate([votes.pairs_played(), loss.per_voter(np.ones(len(votes.all_pairs)))])
    unit = 1 / np.sqrt(2 + played)

    def rescaled(point: Floats) -> tuple[float, Floats]:
        value, gradient = loss(point * unit)
        return value, gradient * unit

    best = unit * minimize(rescaled, start / unit, jac=True, method="L-BFGS-B", options={"maxiter": 500}).x
    return Ranking(best[: votes.size], reliability=expit(best[votes.size :]))


class CrowdLoss:
    """The negative log posterior and its gradient, in the scores followed by the logits of the reliabilities."""

    def __init__(self, votes: Votes) -> None:
        self.pairs, self.size, self.voters = votes.all_pairs, votes.size, votes.voters
        self.likelihood = PairLikelihood(self.pairs, self.size)

    def per_voter(self, values: Floats) -> Floats:
        return np.bincount(self.pairs.voter - ABSENT, values, self.voters + 1)[1:].astype(float)

    def __call__(self, point: Floats) -> tuple[float, Floats]:
        score, logit = point[: self.size], point[self.size :]
        reliability = np.append(expit(logit), 1.0)[self.pairs.voter]  # ABSENT indexes the appended one
        chance = self.likelihood.chances(score)
        likelihood = reliability * chance + (1 - reliability) * (1 - chance)
        agreed = reliability * chance / likelihood
        prior = PRIOR_AGREEMENTS * log_expit(logit) + PRIOR_DISAGREEMENTS * log_expit(-logit)
        pull = agreed - chance
        by_score = np.bincount(self.pairs.loser, pull, self.size) - np.bincount(self.pairs.winner, pull, self.size)
        by_prior = PRIOR_DISAGREEMENTS * expit(logit) - PRIOR_AGREEMENTS * expit(-logit)
        return (
            float(ALPHA * score @ score - np.log(likelihood).sum() - prior.sum()),
            np.concatenate([by_score + 2 * ALPHA * score, self.per_voter(reliability - agreed) + by_prior]),
        )
