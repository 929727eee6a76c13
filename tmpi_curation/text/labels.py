"""From votes to what a text model learns. Scores come from votes alone, or a model would learn from itself."""

import numpy as np

from peerlight.formats.errors import InputError
from peerlight.formats.vote_sets import VoteSet
from tmpi_curation.ranking.loading import load_votes
from tmpi_curation.ranking.methods import METHODS, rank
from tmpi_curation.ranking.votes import Votes
from tmpi_curation.text.corpus import Labels

DEFAULT_TARGET = "bt"
TARGETS = (*METHODS, "reference")


def labels_from_votes(votes: Votes, method: str = DEFAULT_TARGET) -> Labels:
    """Explanation i of `votes` must be text i of the corpus."""
    ranking, pairs = rank(votes, method), votes.all_pairs
    rows = np.column_stack([pairs.winner, pairs.loser])
    compared = votes.count(rows) + (votes.count(votes.reviews.options) if method == "choice" else 0) > 0
    return Labels(np.where(compared, ranking.score, np.nan), ranking.sd, rows)


def labels_from_vote_set(vote_set: VoteSet, target: str = DEFAULT_TARGET) -> Labels:
    """In the order of texts.csv. `target` is a ranking method, or "reference" for that column of the file."""
    if target != "reference":
        return labels_from_votes(load_votes(vote_set).votes, target)
    labels = Labels(np.array([text.reference for text in vote_set.texts]))
    if not labels.known.any():
        raise InputError("texts.csv has no reference scores.", vote_set.folder)
    return labels
