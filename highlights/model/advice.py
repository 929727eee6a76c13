"""Which sentences to point at. Positions are within one section, and `matches` is questions by sentences."""

from collections.abc import Collection

import numpy as np

from highlights.model.match import relevance
from peerlight.ml.arrays import Floats

# Below a cosine of 0.2, even the best match is not about the question.
MIN_MATCH = 1.2
# A sentence bears on a question when its score is within this of the best one.
MATCH_MARGIN = 0.1
# Marking a sentence is no proof of having understood it, so it is demoted rather than left out.
MARKED_WEIGHT = 0.25
SURE_ENOUGH = 0.9
FEW_MARKED = 0.25


def bearing_sentences(match: Floats, limit: int = 3) -> list[int]:
    """The sentences that bear on one question, best first. There are none if the section does not cover it."""
    best = np.argsort(-match, kind="stable")[:limit]
    return [int(position) for position in best if match[position] >= max(MIN_MATCH, match[best[0]] - MATCH_MARGIN)]


def passages_to_revisit(matches: Floats, p: Floats, marked: Collection[int], limit: int = 3) -> list[range]:
    """Runs of sentences for one student to reread, most useful first. `p` is their chance on each question.

    A sentence is worth more the more it bears on questions that they may miss, and if they did not mark it. Each
    passage takes in its neighbours, so that it reads in context and does not single out an answer.
    """
    worth = np.where(p < SURE_ENOUGH, 1.0 - p, 0.0) @ _key_weights(matches)
    worth[list(marked)] *= MARKED_WEIGHT
    passages: list[range] = []
    shown = np.zeros(len(worth), dtype=bool)
    for position in np.argsort(-worth, kind="stable").tolist():
        if worth[position] == 0 or len(passages) == limit:
            break
        if not shown[position]:
            context = [near for near in range(max(position - 1, 0), min(position + 2, len(worth))) if not shown[near]]
            shown[context] = True
            passages.append(range(context[0], context[-1] + 1))
    return passages


def overlooked_sentences(matches: Floats, share_marked: Floats, limit: int = 5) -> list[int]:
    """Key sentences that few marked, most important first.

    `share_marked` is, for each sentence, the share who marked it among the students who marked anything.
    """
    worth = _key_weights(matches).sum(axis=0) * (1.0 - share_marked) * (share_marked < FEW_MARKED)
    return [position for position in np.argsort(-worth, kind="stable")[:limit].tolist() if worth[position] > 0]


def _key_weights(matches: Floats) -> Floats:
    """Each sentence's share of each question, and zero where it does not bear on it."""
    weights = np.zeros_like(matches)
    for row, match in zip(weights, matches, strict=True):
        keys = bearing_sentences(match)
        row[keys] = relevance(match)[keys]
    return weights
