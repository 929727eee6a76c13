import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from highlights.model.answers import Attempt, Question, tabulate
from highlights.model.match import highlight_scores, match_scores

sections = st.lists(st.tuples(st.floats(0.01, 2), st.booleans()), min_size=1, max_size=30)


def test_a_match_score_is_one_plus_the_cosine():
    sentences = np.array([[3, 0], [0, 2], [-1, 0], [0, 0]], dtype=np.float32)
    assert match_scores(sentences, np.array([[5, 0]], dtype=np.float32)).tolist() == [[2, 1, 0, 1]]


def test_scores_follow_the_papers_formula():
    (scores,) = highlight_scores(np.array([1.0, 2.0, 0.5]), np.array([[True, True, False]]))
    assert scores == pytest.approx([1.5, 16.5**0.2, 512.5**0.1, 2 * 0.5**0.01, 0.5, 0.5, 0.5, 0.5])


@given(sections)
def test_scores_rise_with_the_power_from_the_mean_towards_the_maximum(section):
    match, marked = map(np.array, zip(*section, strict=True))
    hms, nhms = np.split(highlight_scores(match, marked[None])[0], 2)
    for scores, members in ((hms, match[marked]), (nhms, match[~marked])):
        members = members if members.size else match
        assert scores[0] == pytest.approx(members.mean())
        assert (np.diff(scores) > -1e-9).all()
        assert 0.96 * members.max() < scores[-1] < members.max() + 1e-9


def test_each_attempt_is_scored_with_its_own_highlights():
    questions = {"x": Question("s", np.array([1.8, 1.0])), "y": Question("s", np.array([1.1, 1.5])), "z": Question()}
    attempts = [Attempt("a", "y", True, [1]), Attempt("a", "x", False, {1}), Attempt("b", "y"), Attempt("b", "z")]
    hms = tabulate(questions, attempts).scores()[:, 0]
    assert hms == pytest.approx([1.5, 1.0, 1.3, 1.0])


@pytest.mark.parametrize("position", [-1, 2])
def test_a_highlight_outside_the_section_is_refused(position):
    with pytest.raises(ValueError, match="outside its section's 2 sentences"):
        tabulate({"q": Question("s", np.ones(2))}, [Attempt("a", "q", True, [position])])
