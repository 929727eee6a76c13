"""The two win rates. An explanation with nothing to count gets its topic's overall rate."""

import numpy as np

from peerlight.ml.arrays import Floats, Ints
from tmpi_curation.ranking.results import Ranking
from tmpi_curation.ranking.votes import Votes


def win_rate(votes: Votes) -> Ranking:
    """Pairs won over pairs played."""
    return Ranking(_rate(votes.count(votes.all_pairs.winner), votes.pairs_played(), votes.topic))


def chosen_rate(votes: Votes) -> Ranking:
    """Times chosen over times shown. On bare pairs this is the win rate."""
    return Ranking(_rate(votes.times_chosen(), votes.times_shown(), votes.topic))


def _rate(hits: Ints, tries: Ints, topic: Ints) -> Floats:
    topic_tries = np.bincount(topic, tries)
    overall = np.where(topic_tries > 0, np.bincount(topic, hits) / np.maximum(topic_tries, 1), 0.5)
    return np.where(tries > 0, hits / np.maximum(tries, 1), overall[topic])
