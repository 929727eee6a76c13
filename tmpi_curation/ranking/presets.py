"""The paper's research filters (3.1). They are for reproducing it: a class of 25 would have nothing left."""

import numpy as np

from peerlight.ml.arrays import Bools, Ints
from tmpi_curation.ranking.votes import Reviews, Votes

MIN_TIMES_SHOWN = 5
MIN_WORDS = 10
MIN_EXPLANATIONS = 100


def paper_preset(votes: Votes, words: Ints) -> tuple[Votes, Bools]:
    """The pairs that the paper would keep, and which explanations pass. Indices stay as they are.

    Making pairs drops "I stick to my own". An explanation that its author did not share is never shown, so it fails.
    """
    kept = (votes.times_shown() >= MIN_TIMES_SHOWN) & (words >= MIN_WORDS)
    kept &= np.bincount(votes.topic, kept)[votes.topic] >= MIN_EXPLANATIONS
    pairs = votes.all_pairs
    pairs = pairs[kept[pairs.winner] & kept[pairs.loser]]
    first_of_each = np.sort(np.unique(pairs.winner * votes.size + pairs.loser, return_index=True)[1])
    return Votes(votes.topic, pairs[first_of_each], Reviews.build([])), kept
