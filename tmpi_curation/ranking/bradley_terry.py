import numpy as np

from peerlight.ml.solver import minimise, normal_prior
from tmpi_curation.ranking.curvature import InverseHessian, Topics
from tmpi_curation.ranking.likelihoods import PairLikelihood
from tmpi_curation.ranking.results import Ranking
from tmpi_curation.ranking.votes import Votes

ALPHA = 0.1


def bradley_terry(votes: Votes, alpha: float = ALPHA) -> Ranking:
    """Minimises `alpha * sum(score**2) - log-likelihood`, as `choix.opt_pairwise(alpha=alpha)` does."""
    likelihood, precision = PairLikelihood(votes.all_pairs, votes.size), 2 * alpha
    topics = Topics(votes.topic)
    won, lost = (np.bincount(end, minlength=votes.size) for end in (likelihood.winner, likelihood.loser))
    score, last = minimise(
        lambda point: likelihood.expand(point) + normal_prior(point, precision),
        np.log((won + 0.5) / (lost + 0.5)),  # starting from the odds of winning saves two steps
        tolerance=1e-3,  # Newton converges quadratically, so a last step this short leaves about 1e-6
        preconditioner=lambda diagonal: InverseHessian(diagonal - precision, precision, topics).multiply,
    )
    return Ranking(score, np.sqrt(InverseHessian(last.diagonal - precision, precision, topics).diagonal()))
