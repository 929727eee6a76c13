"""All of the paper's features for a corpus, and the choice of the 768 that vary most.

No feature of a text depends on labels or on other topics, and the costly ones are remembered by text. So a fold
pays only for assembling the matrix and choosing its columns.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain, count

import numpy as np
from scipy import sparse

from peerlight.formats.vote_sets import Topic
from peerlight.ml.arrays import Bools, Floats, Vectors
from peerlight.ml.encoder import Encoder, EncoderUnavailable
from tmpi_curation.text.corpus import Corpus
from tmpi_curation.text.model import Resources
from tmpi_curation.text.paper.availability import Group, groups_off, parser_name, word_vectors_name
from tmpi_curation.text.paper.counts import Counts
from tmpi_curation.text.paper.lexical import lexical_features
from tmpi_curation.text.paper.readability import readability_features, spelling_errors
from tmpi_curation.text.paper.syntax import load_parser
from tmpi_curation.text.paper.word_vectors import word_vector_features
from tmpi_curation.text.screening.words import split_words

KEPT_FEATURES = 768


@dataclass(frozen=True, eq=False)
class Features:
    names: list[str]  # "group:feature"
    values: sparse.csr_array  # NaN where a feature does not apply, as with no expert's text
    off: frozenset[Group]


@dataclass(frozen=True, eq=False)
class Selection:
    """The columns that a model reads, with the training means that stand in for missing values."""

    names: list[str]
    means: Floats

    @classmethod
    def by_variance(cls, features: Features, training: Bools, keep: int = KEPT_FEATURES) -> "Selection":
        values = features.values[np.flatnonzero(training)]
        missing = np.isnan(values.data)
        data = np.nan_to_num(values.data).astype(np.float64)
        absent, sums, squares = (np.bincount(values.indices, w, values.shape[1]) for w in (missing, data, data**2))
        present = np.maximum(values.shape[0] - absent, 1)
        means = sums / present
        variances = (squares / present - means**2).round(10)
        order = np.lexsort((features.names, -variances))[:keep]
        order = order[variances[order] > 0]
        return cls([features.names[column] for column in order], means[order])

    def matrix(self, features: Features) -> Vectors:
        column_of = {name: column for column, name in enumerate(features.names)}
        found = [place for place, name in enumerate(self.names) if name in column_of]
        matrix = np.zeros((features.values.shape[0], len(self.names)), dtype=np.float32)
        matrix[:, found] = features.values[:, [column_of[self.names[place]] for place in found]].toarray()
        matrix[:, [name.partition(":")[0] in features.off for name in self.names]] = np.nan
        return np.where(np.isnan(matrix), self.means.astype(np.float32), matrix)


def extract_features(corpus: Corpus, resources: Resources) -> Features:
    off = {missing.group for missing in groups_off(resources, has_passages=bool(corpus.passages))}
    blocks = [_from_counts([read(text) for text in corpus.texts]) for read in (lexical_features, readability_features)]

    if Group.SYNTAX not in off:
        try:
            parser = load_parser(parser_name(resources))
        except OSError:
            off.add(Group.SYNTAX)
        else:
            blocks.append(_from_counts(parser.features(corpus.texts)))

    if Group.WORD_VECTORS not in off:
        encoder = Encoder(word_vectors_name(resources), resources.encoder.cache)
        try:
            blocks.append(_by_topic(corpus, Group.WORD_VECTORS, partial(word_vector_features, encoder=encoder)))
        except EncoderUnavailable:
            off.add(Group.WORD_VECTORS)

    vocabulary: frozenset[str] = frozenset()
    if Group.TEXTBOOK not in off:
        from tmpi_curation.text.paper.textbook import load_textbook  # gensim takes a second to import

        if textbook := load_textbook(tuple(corpus.passages)):
            vocabulary = textbook.vocabulary
            blocks.append(
                _by_topic(corpus, Group.TEXTBOOK, lambda texts, topic: textbook.features(texts, _wording(topic)))
            )
        else:
            off.add(Group.TEXTBOOK)

    blocks.append(_by_topic(corpus, Group.READABILITY, partial(_spelling, vocabulary=vocabulary)))
    names = [name for block_names, _ in blocks for name in block_names]
    return Features(names, sparse.hstack([values for _, values in blocks], format="csr"), frozenset(off))


def _wording(topic: Topic) -> str:
    return f"{topic.prompt}\n{topic.expert}"


def _spelling(texts: list[str], topic: Topic, vocabulary: frozenset[str]) -> dict[str, Floats]:
    return {"spelling errors": np.array(spelling_errors(texts, vocabulary, frozenset(split_words(_wording(topic)))))}


def _from_counts(rows: Sequence[Counts]) -> tuple[list[str], sparse.csr_array]:
    column_of: defaultdict[str, int] = defaultdict(count().__next__)
    columns = np.fromiter(map(column_of.__getitem__, chain.from_iterable(row.names for row in rows)), np.int32)
    values = np.frombuffer(b"".join(row.values for row in rows), np.float32)
    starts = np.cumsum([0, *(len(row.names) for row in rows)])
    return list(column_of), sparse.csr_array((values, columns, starts), shape=(len(rows), len(column_of)))


def _by_topic(
    corpus: Corpus, group: Group, describe: Callable[[list[str], Topic], dict[str, Floats]]
) -> tuple[list[str], sparse.csr_array]:
    columns: defaultdict[str, Vectors] = defaultdict(lambda: np.zeros(len(corpus), dtype=np.float32))
    for topic, rows in zip(corpus.topics, corpus.topic_rows, strict=True):
        if len(rows):
            for name, values in describe([corpus.texts[row] for row in rows], topic).items():
                columns[f"{group}:{name}"][rows] = values
    stacked = np.array(list(columns.values()), dtype=np.float32).reshape(len(columns), len(corpus))
    return list(columns), sparse.csr_array(stacked.T)
