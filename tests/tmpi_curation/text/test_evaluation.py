import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from peerlight.formats.errors import InputError
from peerlight.formats.vote_sets import Topic
from tmpi_curation.ranking.votes import Votes
from tmpi_curation.text import registry
from tmpi_curation.text.corpus import Corpus, Labels, join, standard_scores
from tmpi_curation.text.evaluation import cross_validate, evaluate, topic_folds
from tmpi_curation.text.labels import labels_from_votes
from tmpi_curation.text.length import Length


def corpus_of(topic_numbers):
    topics = [Topic(f"q{number}", group=f"g{number // 2}") for number in topic_numbers]
    return Corpus.of([f"text {row}" for row in range(len(topics))], topics)


@given(st.lists(st.integers(0, 9), min_size=2), st.none() | st.integers(2, 6), st.booleans())
def test_folds_hold_out_each_text_once_and_never_split_a_unit(numbers, count, by_group):
    units = np.array(numbers) // (2 if by_group else 1)
    assume(len(set(units)) > 1)
    folds = topic_folds(corpus_of(numbers), count, by_group=by_group)
    assert len(folds) == min(count or 99, len(set(units)))
    assert (np.sum(folds, axis=0) == 1).all()
    assert all(fold.any() and set(units[fold]).isdisjoint(units[~fold]) for fold in folds)


def test_one_topic_cannot_be_cross_validated():
    with pytest.raises(InputError, match="at least two topics"):
        topic_folds(corpus_of([0, 0, 0]))


def test_no_model_is_asked_about_a_topic_that_it_saw():
    class Recogniser(Length):
        def fit(self, corpus, labels):
            self.seen = set(corpus.topics)
            return self

        def predict(self, corpus):
            return np.array([corpus.topics[topic] in self.seen for topic in corpus.topic_of], dtype=float)

    corpus = corpus_of([0, 1, 2, 0, 1, 2, 3])
    result = cross_validate(Recogniser, corpus, Labels(np.arange(7.0)), topic_folds(corpus, 3))
    assert result.predictions.tolist() == [0] * 7


def test_figures_are_per_topic_and_leave_out_what_is_unknown():
    corpus = corpus_of([0, 0, 0, 0, 1, 1, 1, 2, 2, 2])
    labels = Labels(
        np.array([1, 2, 3, np.nan, 1, 2, 3, 1, 2, 3]), pairs=np.array([[2, 0], [0, 1], [2, 1], [5, 4], [9, 7]])
    )
    result = evaluate(np.array([10, 20, 30, -5, 7, 7, 7, np.nan, np.nan, np.nan]), corpus, labels)
    assert result.pearson_by_topic == pytest.approx({"q0": 1, "q1": 0})
    assert (result.pearson, result.pair_accuracy, result.pairs) == pytest.approx((0.5, 2.5 / 4, 4))


def test_a_candidate_is_no_worse_only_on_evidence():
    corpus, labels = corpus_of([0, 0, 0]), Labels(np.arange(3.0))
    good, bad, unmeasured = (evaluate(np.array(s), corpus, labels) for s in ([0, 1, 2], [1, 0, 2], [np.nan] * 3))
    assert good.no_worse_than(bad) and good.no_worse_than(good)
    assert not bad.no_worse_than(good) and not unmeasured.no_worse_than(bad)


def test_subsets_and_joins_keep_pairs_on_their_texts():
    corpus, labels = corpus_of([0, 1, 0, 1]), Labels(np.arange(4.0), pairs=np.array([[2, 0], [3, 1]]))
    keep = corpus.topic_of == 1
    joined, joined_labels = join([(corpus, labels), (corpus.subset(keep), labels.subset(keep))])
    named = [[joined.texts[row] for row in pair] for pair in joined_labels.pairs]
    assert named == [["text 2", "text 0"], ["text 3", "text 1"], ["text 3", "text 1"]]
    assert joined.topic_of.tolist() == [0, 1, 0, 1, 2, 2]


def test_only_texts_that_votes_tell_apart_become_targets():
    labels = labels_from_votes(Votes.from_pairs([0, 0, 0, 1, 1], [0, 3, 4], [1, 4, 3]))
    np.testing.assert_allclose(standard_scores(corpus_of([0, 0, 0, 1, 1]), labels), [1, -1, np.nan, np.nan, np.nan])


def test_unknown_names_and_damaged_files_are_refused():
    with pytest.raises(InputError, match="Choose one of default, length"):
        registry.create("gpt")
    with pytest.raises(InputError, match="damaged"):
        registry.from_bytes(registry.to_bytes(Length())[:-9])
