"""How well what a student marked matches a question: the paper's HMS and NHMS, and our coverage."""

import numpy as np

from peerlight.ml.arrays import Bools, Floats, Vectors
from peerlight.ml.encoder import unit_rows

POWERS = np.array([1.0, 5.0, 10.0, 100.0])
UNRELATED = 1.0
# A sentence whose cosine is this much below another's counts 1/e as much towards a question.
RELEVANCE_TEMPERATURE = 0.05


def question_text(stem: str, answer: str = "") -> str:
    """What to embed for a question. A stem such as "Which of these is true?" says little without its answer."""
    return f"{stem} {answer}".strip()


def match_scores(sentence_vectors: Vectors, question_vectors: Vectors) -> Floats:
    """B(s, q) = 1 + cosine, in [0, 2], with a row per question and a column per sentence."""
    cosines = unit_rows(question_vectors) @ unit_rows(sentence_vectors).T
    return np.clip(1.0 + cosines.astype(np.float64), 0.0, 2.0)


def highlight_scores(match: Floats, marked: Bools) -> Floats:
    """HMS then NHMS at each of `POWERS`: eight columns, and a row for each row of `marked` (readers by sentences).

    The paper leaves an empty set undefined. It scores here as the whole section does, so marking nothing, or
    everything, favours no sentence over another.
    """
    if match.size == 0:
        return np.full((len(marked), 2 * len(POWERS)), UNRELATED)
    powered = match.astype(np.float64)[:, None] ** POWERS
    return np.hstack([_power_means(powered, marked), _power_means(powered, ~marked)])


def relevance(match: Floats) -> Floats:
    """Each sentence's share of a question: a softmax of the match scores along the last axis."""
    weights = np.exp((match - match.max(axis=-1, keepdims=True, initial=0.0)) / RELEVANCE_TEMPERATURE)
    shares: Floats = weights / weights.sum(axis=-1, keepdims=True)
    return shares


def _power_means(powered: Floats, members: Bools) -> Floats:
    members = members | ~members.any(axis=1, keepdims=True)
    means: Floats = (members @ powered / members.sum(axis=1, keepdims=True)) ** (1.0 / POWERS)
    return means
