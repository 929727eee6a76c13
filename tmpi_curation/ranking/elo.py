import numpy as np

from tmpi_curation.ranking.results import Ranking
from tmpi_curation.ranking.votes import Votes

START = 1500.0
K = 24.0
SCALE = 400.0


def elo(votes: Votes) -> Ranking:
    """Plays the pairs in order. Each moves `K * (outcome - expected)` points from the loser to the winner."""
    rating = [START] * votes.size
    for winner, loser in zip(votes.all_pairs.winner.tolist(), votes.all_pairs.loser.tolist(), strict=True):
        points = K / (1 + 10 ** ((rating[winner] - rating[loser]) / SCALE))
        rating[winner] += points
        rating[loser] -= points
    return Ranking(np.array(rating))
