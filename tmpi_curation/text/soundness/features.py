"""What the soundness model measures: a text among its peers, beside a reference, and read together with it."""

from collections import Counter
from collections.abc import Sequence, Set
from typing import NamedTuple

import numpy as np

from peerlight.ml.arrays import Floats, Vectors
from peerlight.ml.encoder import MAX_CHARACTERS, Encoder, unit_rows
from peerlight.ml.entailment import Inferences
from tmpi_curation.text.screening.vocabulary import ENGLISH_GRAMMAR, FRENCH_GRAMMAR
from tmpi_curation.text.screening.words import phrases, split_words

GRAMMAR = ENGLISH_GRAMMAR | FRENCH_GRAMMAR
STEM_LETTERS = 5
FRAGMENT_LETTERS = 4
# Past this, more words are no sign of more reasoning.
LONG_ENOUGH = 60
# Every text is about the question, so most of that direction is taken out before they are compared.
TOPIC_REMOVED = 0.85


class Wording(NamedTuple):
    stems: set[str]
    # Runs of letters, which still match where a word is misspelt.
    fragments: set[str]
    word_pairs: set[tuple[str, ...]]
    length: int

    @classmethod
    def of(cls, text: str) -> "Wording":
        words = split_words(text[:MAX_CHARACTERS])
        content = [word for word in words if word not in GRAMMAR]
        stems = {word[:STEM_LETTERS].removesuffix("s") if len(word) > 3 else word for word in content}
        fragments = {f" {word} "[at : at + FRAGMENT_LETTERS] for word in content for at in range(len(word) - 1 or 1)}
        return cls(stems, fragments, set(phrases(words, 2)), len(words))


class Answers:
    """Some answers to one question. `peers` are those that stand for the class, and may be among them."""

    def __init__(self, texts: Sequence[str], asked: str, peers: Sequence[str], encoder: Encoder) -> None:
        self.texts, self.encoder = texts, encoder
        self.wordings, self.asked = list(map(Wording.of, texts)), Wording.of(asked)
        vectors = encoder.sentence_vectors([asked, *texts])
        self.topic, self.meanings = vectors[0], vectors[1:]
        self.among_peers: Floats = np.column_stack([*self._alone(), *self._agreement(peers)])

    def beside(self, reference: str) -> Floats:
        """The columns of `among_peers`, then how much of the reference each text has, and how much besides."""
        meaning = self.encoder.sentence_vectors([reference])
        forms = unit_rows(self.encoder.layer_vectors([reference, *self.texts])[:, 1])
        wanted = Wording.of(reference)
        new_stems = wanted.stems - self.asked.stems or wanted.stems
        new_fragments = wanted.fragments - self.asked.fragments or wanted.fragments
        by_word = [
            [
                _share(wanted.stems, own.stems),
                _share(new_stems, own.stems),
                _share(new_fragments, own.fragments),
                _share(wanted.word_pairs, own.word_pairs),
                _share(own.stems, wanted.stems),
                np.log1p(len(own.stems - wanted.stems - self.asked.stems)),
            ]
            for own in self.wordings
        ]
        by_meaning = [
            self.meanings @ meaning[0],
            self._off_topic(self.meanings) @ self._off_topic(meaning)[0],
            forms[1:] @ forms[0],
        ]
        return np.column_stack([self.among_peers, *by_meaning, by_word])

    def _alone(self) -> list[Floats | Vectors]:
        length = np.log1p([min(own.length, LONG_ENOUGH) for own in self.wordings])
        echo = np.array([_share(own.stems, self.asked.stems) for own in self.wordings])
        return [length, length**2, echo, self.meanings @ self.topic]

    def _agreement(self, peers: Sequence[str]) -> list[Floats]:
        """Right answers are alike, and wrong ones differ. NaN for a text that has no peer but itself."""
        among = set(peers)
        itself = np.array([text in among for text in self.texts], dtype=float)
        others = np.where(len(peers) > itself, len(peers) - itself, np.nan)
        meanings = self.encoder.sentence_vectors(peers)
        users = Counter(stem for peer in peers for stem in Wording.of(peer).stems - self.asked.stems)
        shared = [
            sum(users[stem] - is_peer for stem in own.stems - self.asked.stems)
            for own, is_peer in zip(self.wordings, itself, strict=True)
        ]
        return [
            (self.meanings @ meanings.sum(axis=0) - itself) / others,
            (self._off_topic(self.meanings) @ self._off_topic(meanings).sum(axis=0) - itself) / others,
            np.sqrt(shared / others),
        ]

    def _off_topic(self, vectors: Vectors) -> Vectors:
        return unit_rows(vectors - TOPIC_REMOVED * np.outer(vectors @ self.topic, self.topic))


def read_closely(beside: Floats, inferences: Inferences) -> Floats:
    """The columns of `beside`, then the cross-encoder's verdict, and last its states."""
    odds = inferences.logits[:, :2] - inferences.logits[:, 2:]
    return np.column_stack([beside, odds, inferences.denies, inferences.implies, inferences.states])


def _share(these: Set[object], found_in: Set[object]) -> float:
    return len(these & found_in) / max(len(these), 1)
