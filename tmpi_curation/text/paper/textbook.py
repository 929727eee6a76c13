"""What a course's reference text supplies: keywords, and LSI and Doc2Vec spaces trained on its passages."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np
from gensim.models.doc2vec import Doc2Vec, TaggedDocument
from gensim.models.doc2vec_inner import train_document_dbow
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.utils.extmath import randomized_svd

from peerlight.ml.arrays import Floats, Vectors
from peerlight.ml.encoder import unit_rows
from tmpi_curation.text.paper.counts import REMEMBERED_TEXTS
from tmpi_curation.text.screening.dictionary import word_counts
from tmpi_curation.text.screening.substance import is_term
from tmpi_curation.text.screening.words import split_words

RELEVANT_PASSAGES = 10
DIMENSIONS = 100
EPOCHS = 20
KEYWORD_RATIO = 25  # How much commoner a keyword is in the textbook than in everyday speech.


def terms_of(text: str) -> list[str]:
    return [word for word in split_words(text) if word.isalpha() and is_term(word)]


class Textbook:
    """Every passage must hold a term."""

    def __init__(self, passages: tuple[str, ...]) -> None:
        terms = [terms_of(passage) for passage in passages]
        counts = Counter(word for passage in passages for word in split_words(passage))
        self.vocabulary = frozenset(counts)
        self.keywords = _keywords(counts)
        self._tfidf = TfidfVectorizer(analyzer=list, sublinear_tf=True, dtype=np.float32)
        weighted = self._tfidf.fit_transform(terms)
        self._axes = np.ascontiguousarray(randomized_svd(weighted, DIMENSIONS, random_state=0)[2].T)
        documents = [TaggedDocument(words, [number]) for number, words in enumerate(terms)]
        # One worker, since threads make training unrepeatable.
        self._doc2vec = Doc2Vec(documents, dm=0, vector_size=DIMENSIONS, min_count=1, epochs=EPOCHS, workers=1, seed=0)
        # On a small book all document vectors point one way, and only what is left tells passages apart.
        self._centre = unit_rows(self._doc2vec.dv.vectors).mean(axis=0)
        remember = lru_cache(maxsize=REMEMBERED_TEXTS)
        self._spaces: dict[str, tuple[Callable[[str], Vectors], Vectors]] = {
            "LSI": (remember(self._lsi_vector), unit_rows(weighted @ self._axes)),
            "Doc2Vec": (remember(self._inferred_vector), self._centred(self._doc2vec.dv.vectors)),
        }

    def features(self, texts: Sequence[str], question: str) -> dict[str, Floats]:
        """For one question's texts. Without `question`, they themselves choose the relevant passages."""
        values = {"keywords": np.array([sum(w in self.keywords for w in split_words(t)) for t in texts], dtype=float)}
        for name, (vector_of, passages) in self._spaces.items():
            vectors = np.array([vector_of(text) for text in texts])
            query = vector_of(question)
            relevance = passages @ (query if query.any() else vectors.mean(axis=0))
            similarity = (vectors @ passages[np.argsort(-relevance)[:RELEVANT_PASSAGES]].T).astype(np.float64)
            values[f"{name} minimum"] = similarity.min(axis=1)
            values[f"{name} mean"] = similarity.mean(axis=1)
            values[f"{name} maximum"] = similarity.max(axis=1)
        return values

    def _lsi_vector(self, text: str) -> Vectors:
        return unit_rows(self._tfidf.transform([terms_of(text)]) @ self._axes)[0]

    def _inferred_vector(self, text: str) -> Vectors:
        """As `Doc2Vec.infer_vector`, which is not repeatable: it starts from a salted hash and a shared generator."""
        model, words = self._doc2vec, terms_of(text)
        model.random = np.random.RandomState(0)
        vector = np.zeros((1, DIMENSIONS), dtype=np.float32)
        unlocked = np.ones(1, dtype=np.float32)
        for rate in np.linspace(model.alpha, model.min_alpha, EPOCHS):
            train_document_dbow(
                model,
                words,
                [0],
                rate,
                learn_words=False,
                learn_hidden=False,
                doctag_vectors=vector,
                doctags_lockf=unlocked,
            )
        return self._centred(vector)[0] if vector.any() else vector[0]

    def _centred(self, vectors: Vectors) -> Vectors:
        return unit_rows(unit_rows(vectors) - self._centre)


@lru_cache(maxsize=4)
def load_textbook(passages: tuple[str, ...]) -> Textbook | None:
    usable = tuple(passage for passage in passages if terms_of(passage))
    return Textbook(usable) if usable else None


def _keywords(counts: Counter[str]) -> frozenset[str]:
    everyday = word_counts()
    ratio = sum(everyday.values()) / counts.total()
    return frozenset(
        word
        for word, count in counts.items()
        if count > 1 and word.isalpha() and is_term(word) and count * ratio > KEYWORD_RATIO * everyday.get(word, 0)
    )
