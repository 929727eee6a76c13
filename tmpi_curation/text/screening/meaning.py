"""Off-task by meaning: a text is withheld when it sounds more like chatter than it resembles anything on the topic.

Resemblance is to the nearest few peers, never to the class's mean, so that a minority's reasoning survives.
"""

import math
from collections.abc import Sequence
from enum import Enum, auto
from typing import TypeVar

import numpy as np

from peerlight.ml.arrays import Bools, Floats, Vectors
from peerlight.ml.encoder import Encoder, unit_rows
from tmpi_curation.text.screening.dictionary import word_counts
from tmpi_curation.text.screening.examples import CHATTER, COURSEWORK
from tmpi_curation.text.screening.substance import is_term
from tmpi_curation.text.screening.vocabulary import ENGLISH_GRAMMAR, FRENCH_GRAMMAR
from tmpi_curation.text.screening.words import has_maths, split_words

MOST_PEERS = 200  # Each text is compared with no more than this many, which keeps the cost linear.
NEIGHBOURS = 3
ENOUGH_PEERS = 8
ECHO = 0.95  # A peer this similar is the same text again, and vouches for nothing.
# Chatter runs from about -1 for coursework to 1. Relevance is a cosine.
TRUSTED_CHATTER = 0.1
CHATTER_ALONE = 0.28
CHATTER_NOT_ENGLISH = 0.33
MATHS_ALLOWANCE = 0.4
SAME_SUBJECT = 0.5
UNRELATED = 0.12
UNRELATED_WORDS = 7
PLAINLY_COURSEWORK = -0.5

Item = TypeVar("Item")


class _Language(Enum):
    ENGLISH = auto()
    FRENCH = auto()
    OTHER = auto()


class ChatterScale:
    """Ridge regression on the written examples. It is fitted when needed, so it suits whichever encoder is set."""

    def __init__(self, encoder: Encoder) -> None:
        self._encoder = encoder
        examples = encoder.sentence_vectors(CHATTER + COURSEWORK)
        self._centre = examples.mean(axis=0)
        examples = unit_rows(examples - self._centre)
        labels = np.repeat([1.0, -1.0], [len(CHATTER), len(COURSEWORK)])
        self._weights = examples.T @ np.linalg.solve(examples @ examples.T + np.eye(len(labels)), labels)

    def vectors(self, texts: Sequence[str]) -> Vectors:
        """Centred, so that unrelated texts have a cosine near zero under any encoder."""
        return unit_rows(self._encoder.sentence_vectors(texts) - self._centre)

    def chatter(self, texts: Sequence[str], vectors: Vectors) -> Floats:
        return vectors @ self._weights - MATHS_ALLOWANCE * np.array([has_maths(text) for text in texts])


def find_off_task(texts: Sequence[str], earlier: Sequence[str], sources: Sequence[str], scale: ChatterScale) -> Bools:
    """`sources` are the question, its choices and the expert's text. Any may be empty, and so may `earlier`."""
    sources = [source for source in sources if source.strip()]
    everyone = [*texts, *_spread(earlier)]
    vectors = scale.vectors(everyone)
    chatter = scale.chatter(everyone, vectors)
    to_question = (vectors @ scale.vectors(sources).T).max(axis=1, initial=0) if sources else np.zeros(len(everyone))

    # Only texts that stand on their own may vouch for others, so a class cannot vote junk on-topic.
    trusted = chatter < np.maximum(to_question, TRUSTED_CHATTER)
    if described := sum(is_term(word) for word in set(split_words(" ".join(sources)))) >= 3:
        trusted &= to_question > UNRELATED
    peers = _spread(list({everyone[row]: row for row in np.flatnonzero(trusted)}.values()))
    new = slice(len(texts))
    relevance = np.maximum(to_question[new], _to_nearest(vectors[new], vectors[peers]))

    enough = len(peers) >= ENOUGH_PEERS
    off_task = chatter[new] > np.maximum(relevance, TRUSTED_CHATTER if enough else CHATTER_ALONE)
    # One that is closer to the chatter around it than to anything on the topic is more of the same.
    to_chatter = _to_nearest(vectors[new], vectors[_spread(np.flatnonzero(off_task).tolist())])
    off_task |= (chatter[new] > 0) & (to_chatter > np.maximum(relevance, SAME_SUBJECT))
    unrelated = (relevance < UNRELATED) & (enough | (described & (chatter[new] > PLAINLY_COURSEWORK)))
    topic_language = _language(split_words(" ".join([*sources, *(everyone[row] for row in peers[:ENOUGH_PEERS])])))
    for row in np.flatnonzero(off_task | unrelated).tolist():
        words = split_words(texts[row])
        language = _language(words)
        # The default encoder is less sure of French, and says nothing reliable of a third language.
        if language == _Language.ENGLISH:
            off_task[row] |= language == topic_language and len(words) >= UNRELATED_WORDS and not has_maths(texts[row])
        else:
            out_of_place = enough and topic_language != _Language.OTHER and "".join(words).isascii()
            off_task[row] &= (language == _Language.FRENCH or out_of_place) and chatter[row] > CHATTER_NOT_ENGLISH
    return off_task


def _to_nearest(vectors: Vectors, peers: Vectors) -> Floats:
    similarity = vectors @ peers.T
    similarity[similarity > ECHO] = 0
    nearest = np.sort(similarity, axis=1)[:, -NEIGHBOURS:]
    return nearest.sum(axis=1, dtype=np.float64) / max(nearest.shape[1], 1)


def _spread(items: Sequence[Item]) -> list[Item]:
    """At most MOST_PEERS, evenly spaced."""
    return list(items[:: max(1, math.ceil(len(items) / MOST_PEERS))])


def _language(words: list[str]) -> _Language:
    english, french = (sum(word in grammar for word in words) for grammar in (ENGLISH_GRAMMAR, FRENCH_GRAMMAR))
    unknown = sum(word.isalpha() and word not in word_counts() for word in words)
    if 2 * sum(not word.isascii() for word in words) > len(words) or (len(words) > 3 and unknown > 0.4 * len(words)):
        return _Language.OTHER
    return _Language.FRENCH if french > english else _Language.ENGLISH
