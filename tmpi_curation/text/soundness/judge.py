"""The chance that each of a question's explanations is sound. The site, the command and the benchmark all ask here."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from peerlight.ml.arrays import Floats
from peerlight.ml.encoder import Encoder
from peerlight.ml.entailment import Entailment
from tmpi_curation.text.corpus import Corpus
from tmpi_curation.text.screening.words import split_words
from tmpi_curation.text.soundness.features import Answers, read_closely
from tmpi_curation.text.soundness.heads import Heads, shipped_heads

# The first so many stand for the class, so that later answers change nobody else's soundness.
PEERS = 100
# The level starts as if this many texts had been average.
IMAGINED_PEERS = 2
# The expert's words with a "not" share enough to outvote any linear penalty, so a denial sets a ceiling.
MOST_IF_DENYING = 0.3
# In log-odds. No labelled set has keys, so it is a judgement and not a fit.
DENYING_THE_KEY = 1.5
# A shorter key, such as "12 N" or "Bulb B", is no statement that a text could deny.
WORDS_IN_A_STATEMENT = 3


class Grounds(NamedTuple):
    """What a question's explanations are judged against."""

    stem: str
    peers: Sequence[str]
    expert: str = ""
    # The right answer's wording. Repeating it is no reasoning.
    key: str = ""
    # Where there is no expert: a passage of the reading, and explanations that the teacher pinned.
    stand_ins: Sequence[str] = ()

    @property
    def statements(self) -> list[str]:
        """What the cross-encoder reads each text with."""
        if self.expert:
            return [self.expert]
        return [self.key] if sum(map(str.isalpha, split_words(self.key))) >= WORDS_IN_A_STATEMENT else []

    def answers(self, texts: Sequence[str], encoder: Encoder) -> Answers:
        return Answers(texts, f"{self.stem} {self.key}".strip(), self.peers, encoder)


@dataclass(frozen=True)
class Judge:
    """Without `entailment` it is a hundred times as fast, and cannot tell a claim from its opposite."""

    encoder: Encoder
    entailment: Entailment | None = None
    heads: Heads = field(default_factory=shipped_heads)

    def soundness(self, texts: Sequence[str], grounds: Grounds) -> Floats:
        """From 0 to 1. Raises EncoderUnavailable."""
        if not texts:
            return np.empty(0)
        answers = grounds.answers([*texts, *grounds.peers], self.encoder)
        judge = self._by_expert if grounds.expert else self._without_expert
        return judge(texts, answers, grounds) * [bool(split_words(text)) for text in texts]

    def soundness_in(self, corpus: Corpus) -> Floats:
        """Each text against its topic's expert, or, where there is none, among the topic's other texts."""
        self.read_ahead(corpus)
        values = np.empty(len(corpus))
        for rows, (texts, grounds) in zip(corpus.topic_rows, questions_of(corpus), strict=True):
            values[rows] = self.soundness(texts, grounds)
        return values

    def read_ahead(self, corpus: Corpus) -> None:
        """Fills the caches in one go, which makes fuller batches and gives one count of progress."""
        if self.encoder.cache is not None:
            self.encoder.sentence_vectors(corpus.texts)
        if self.entailment and self.entailment.cache is not None:
            questions = questions_of(corpus)
            self.entailment.read([(text, each) for own, on in questions for each in on.statements for text in own])

    def _by_expert(self, texts: Sequence[str], answers: Answers, grounds: Grounds) -> Floats:
        features, peers = np.split(answers.beside(grounds.expert), [len(texts)])
        level = _level(self.heads.beside_reference.score(peers))
        if not self.entailment:
            return expit(self.heads.beside_reference.log_odds(features, level))
        inferences = self.entailment.read([(text, grounds.expert) for text in texts])
        chances = expit(self.heads.read_closely.log_odds(read_closely(features, inferences), level))
        return np.minimum(chances, 1 - (1 - MOST_IF_DENYING) * inferences.denies)

    def _without_expert(self, texts: Sequence[str], answers: Answers, grounds: Grounds) -> Floats:
        """No stand-in is sure to hold the reasoning, so the class has half the say."""
        by_class, *by_stand_ins = (
            head.log_odds(features[: len(texts)], _level(head.score(features[len(texts) :])))
            for head, features in [
                (self.heads.among_peers, answers.among_peers),
                *((self.heads.beside_reference, answers.beside(each)) for each in grounds.stand_ins),
            ]
        )
        log_odds = (by_class + np.mean(by_stand_ins, axis=0)) / 2 if by_stand_ins else by_class
        if self.entailment and grounds.statements:
            log_odds -= DENYING_THE_KEY * self.entailment.read([(text, grounds.key) for text in texts]).denies
        return expit(log_odds)


def questions_of(corpus: Corpus) -> list[tuple[list[str], Grounds]]:
    questions = []
    for topic, rows in zip(corpus.topics, corpus.topic_rows, strict=True):
        texts = [corpus.texts[row] for row in rows]
        peers = [text for text in texts if split_words(text)][:PEERS]
        questions.append((texts, Grounds(topic.prompt, peers, topic.expert.strip())))
    return questions


def _level(scores: Floats) -> float:
    return float(scores.sum() / (len(scores) + IMAGINED_PEERS))
