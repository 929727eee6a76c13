import choix
import numpy as np

from peerlight.formats.errors import InputError
from peerlight.ml.metrics import group_rows
from tmpi_curation.ranking.results import Ranking
from tmpi_curation.ranking.votes import Votes

ALPHA = 0.01
MAX_ITERATIONS = 1000
MAX_EXPLANATIONS = 6000  # choix holds several dense square matrices, and factorises one in every iteration


def ilsr(votes: Votes) -> Ranking:
    """Bradley-Terry as the paper's authors fitted it: `choix.ilsr_pairwise` on each topic's compared explanations."""
    score, pairs = np.zeros(votes.size), votes.all_pairs
    for rows in group_rows(votes.topic[pairs.winner]):
        compared, local = np.unique(np.column_stack([pairs.winner[rows], pairs.loser[rows]]), return_inverse=True)
        if len(compared) > MAX_EXPLANATIONS:
            raise InputError(f"bt-ilsr takes up to {MAX_EXPLANATIONS:,} explanations in a topic. Use bt or choice.")
        score[compared] = choix.ilsr_pairwise(len(compared), local.tolist(), alpha=ALPHA, max_iter=MAX_ITERATIONS)
    return Ranking(score)
