import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from highlights.model.advice import bearing_sentences, overlooked_sentences, passages_to_revisit

# The first question rests on sentence 1, and the second on sentence 6.
MATCHES = np.full((2, 8), 1.1)
MATCHES[0, 1] = MATCHES[1, 6] = 1.7


def test_only_sentences_near_the_best_match_bear_on_a_question():
    assert bearing_sentences(np.array([1.3, 1.62, 1.1, 1.7])) == [3, 1]


def test_nothing_bears_on_a_question_that_the_section_does_not_cover():
    assert bearing_sentences(np.array([1.1, 1.05])) == bearing_sentences(np.empty(0)) == []


def test_the_likeliest_miss_comes_first_unless_its_sentence_was_marked():
    p = np.array([0.6, 0.4])
    assert passages_to_revisit(MATCHES, p, []) == [range(5, 8), range(3)]
    assert passages_to_revisit(MATCHES, p, {6}) == [range(3), range(5, 8)]


def test_a_student_sure_of_everything_is_sent_nowhere():
    assert passages_to_revisit(MATCHES, np.array([0.95, 0.97]), []) == []


@given(st.integers(0, 4), st.integers(0, 9), st.data())
def test_passages_are_few_apart_and_inside_the_section(questions, sentences, data):
    matches = data.draw(arrays(float, (questions, sentences), elements=st.floats(0, 2)))
    passages = passages_to_revisit(matches, np.full(questions, 0.5), [])
    positions = [position for passage in passages for position in passage]
    assert len(passages) <= 3
    assert len(positions) == len(set(positions) & set(range(sentences)))
    assert bool(passages) == bool((matches >= 1.2).any())


def test_a_key_sentence_is_overlooked_only_if_few_marked_it():
    assert overlooked_sentences(MATCHES, np.array([0, 0.8, 0, 0, 0, 0, 0.1, 0])) == [6]
