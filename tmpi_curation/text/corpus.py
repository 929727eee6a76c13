"""What the text models read: texts grouped by topic, and what votes have said about them."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from peerlight.formats.vote_sets import Topic, VoteSet
from peerlight.ml.arrays import Bools, Floats, Ints


@dataclass(frozen=True, eq=False)
class Corpus:
    """A topic is a question. Models compare a text with the others of its topic, so pass a topic's texts together."""

    texts: Sequence[str]
    topic_of: Ints  # for each text, its position in `topics`
    topics: Sequence[Topic]
    passages: Sequence[str] = ()  # the course's reference text, such as sections of its textbook

    @classmethod
    def of(cls, texts: Sequence[str], topics: Sequence[Topic], passages: Sequence[str] = ()) -> "Corpus":
        """From one topic for each text."""
        positions = {topic: position for position, topic in enumerate(dict.fromkeys(topics))}
        return cls(list(texts), np.array([positions[t] for t in topics], dtype=np.int64), list(positions), passages)

    @classmethod
    def of_vote_set(cls, votes: VoteSet, passages: Sequence[str] = ()) -> "Corpus":
        """In the order of texts.csv."""
        return cls.of([row.text for row in votes.texts], [votes.topic(row.topic) for row in votes.texts], passages)

    def __len__(self) -> int:
        return len(self.texts)

    @cached_property
    def topic_rows(self) -> list[Ints]:
        """For each of `topics`, the rows of its texts."""
        ends = np.cumsum(np.bincount(self.topic_of, minlength=len(self.topics)))
        return np.split(np.argsort(self.topic_of, kind="stable"), ends)[:-1]

    def subset(self, keep: Bools) -> "Corpus":
        rows = np.flatnonzero(keep).tolist()
        return Corpus.of(
            [self.texts[row] for row in rows], [self.topics[t] for t in self.topic_of[rows]], self.passages
        )


@dataclass(frozen=True, eq=False)
class Labels:
    """Any score drawn from votes alone, one for each text of a corpus. Only differences within a topic count."""

    scores: Floats  # NaN for a text that has no votes
    sds: Floats | None = None
    pairs: Ints = field(default_factory=lambda: np.empty((0, 2), dtype=np.int64))  # rows of (winner, loser)

    @property
    def known(self) -> Bools:
        return np.isfinite(self.scores)

    def subset(self, keep: Bools) -> "Labels":
        renumbered = np.cumsum(keep) - 1
        pairs = renumbered[self.pairs[keep[self.pairs].all(axis=1)]]
        return replace(self, scores=self.scores[keep], sds=None if self.sds is None else self.sds[keep], pairs=pairs)


def standard_scores(corpus: Corpus, labels: Labels) -> Floats:
    """Scores with mean 0 and deviation 1 in each topic; NaN where unknown, or where a topic's scores do not differ."""
    standard = np.full(len(corpus), np.nan)
    known = labels.known
    for rows in corpus.topic_rows:
        scores = labels.scores[rows := rows[known[rows]]]
        if len(rows) > 1 and scores.std() > 1e-9:
            standard[rows] = (scores - scores.mean()) / scores.std()
    return standard


def join(parts: Sequence[tuple[Corpus, Labels]]) -> tuple[Corpus, Labels]:
    """Several sets as one. Topics that share a name stay apart, and a topic's group becomes its set's number."""
    texts: list[str] = []
    topics: list[Topic] = []
    pairs = []
    for number, (corpus, labels) in enumerate(parts):
        pairs.append(labels.pairs + len(texts))
        renamed = [topic._replace(name=f"{number}/{topic.name}", group=str(number)) for topic in corpus.topics]
        texts += corpus.texts
        topics += [renamed[position] for position in corpus.topic_of]
    sds = [labels.sds for _, labels in parts if labels.sds is not None]
    scores = np.concatenate([labels.scores for _, labels in parts])
    joined = Labels(scores, np.concatenate(sds) if len(sds) == len(parts) else None, np.concatenate(pairs))
    return Corpus.of(texts, topics), joined
