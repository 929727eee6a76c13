import numpy as np

from peerlight.ml.solver import minimise, normal_prior
from tmpi_curation.ranking.curvature import InverseHessian
from tmpi_curation.ranking.likelihoods import PairLikelihood
from tmpi_curation.ranking.results import Ranking
from tmpi_curation.ranking.votes import Votes

ALPHA = 0.1


def bradley_terry(votes: Votes, alpha: float = ALPHA) -> Ranking:
    """Minimises `alpha * sum(score**2) - log-likelihood`, as `choix.opt_pairwise(alpha=alpha)` does."""
    likelihood, precision = PairLikelihood(votes.all_pairs, votes.size), 2 * alpha
    score, last = minimise(
        lambda point: likelihood.expand(point) + normal_prior(point, precision),
        np.zeros(votes.size),
        tolerance=1e-4,  # Newton converges quadratically, so the step that is this short leaves far less
        preconditioner=lambda diagonal: InverseHessian(diagonal - precision, precision, votes.topic).multiply,
    )
    return Ranking(score, np.sqrt(InverseHessian(last.diagonal - precision, precision, votes.topic).diagonal()))
