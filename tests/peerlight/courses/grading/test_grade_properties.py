from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from peerlight.courses.availability.held_keys import Hold
from peerlight.courses.grading.course_grades import Mark, weighted_mean
from peerlight.courses.grading.grades import Grade, Outcome, parts_for, withhold
from peerlight.courses.models import Assignment


@st.composite
def assignments(draw):
    low, high = sorted(draw(st.tuples(st.integers(0, 100), st.integers(0, 100))))
    weights = {"completion_weight": low, "first_answer_weight": high - low, "final_answer_weight": 100 - high}
    return Assignment(**weights, late_penalty=draw(st.integers(0, 100)), reveal=Assignment.Reveal.NOT_YET)


verdicts = st.sampled_from([True, False, None])
work = st.tuples(st.booleans(), st.booleans(), verdicts, verdicts, st.integers(0, 12))
marks = st.lists(st.tuples(st.integers(0, 100), st.integers(0, 20)), max_size=7).map(
    lambda pairs: [Mark(number, *pair) for number, pair in enumerate(pairs)]
)


def grade_from(assignment, works, size=8, drop_lowest=0):
    outcomes = {}
    for number, (is_finished, _, first, final, days) in enumerate(works):
        parts = parts_for(assignment, *works[number])
        outcomes[number] = Outcome(is_finished, first, final, False, parts.points, parts, days, False, False, number)
    return Grade(size, outcomes, drop_lowest)


@given(assignments(), work)
def test_doing_better_or_sooner_never_earns_less(assignment, facts):
    points = parts_for(assignment, *facts).points
    assert 0 <= points <= parts_for(assignment, True, True, True, True, 0).points == 1
    for position, better in enumerate([True, True, True, True, max(facts[4] - 1, 0)]):
        assert parts_for(assignment, *facts[:position], better, *facts[position + 1 :]).points >= points


@given(assignments(), st.lists(work, max_size=8), st.integers(0, 10))
def test_dropping_keeps_the_best_and_never_lowers_a_grade(assignment, works, dropped):
    grade = grade_from(assignment, works, drop_lowest=dropped)
    every = [outcome.points for outcome in grade.outcomes.values()] + [0] * (8 - len(works))
    assert grade.points == pytest.approx(max(map(sum, combinations(every, max(8 - dropped, 1)))))
    assert grade_from(assignment, works).percent - 1e-9 <= grade.percent <= 100 + 1e-9


@given(assignments(), st.lists(st.tuples(work, verdicts, verdicts), max_size=8), st.integers(0, 3))
def test_a_withheld_grade_is_the_same_under_any_key(assignment, cases, dropped):
    holds = dict.fromkeys(range(8), Hold(assignment, None))
    under_one = [facts for facts, _, _ in cases]
    under_another = [(*facts[:2], first, final, facts[4]) for facts, first, final in cases]
    one, another = (
        withhold(grade_from(assignment, works, drop_lowest=dropped), assignment, holds)
        for works in (under_one, under_another)
    )
    assert one == another


@given(marks, st.integers(0, 8))
def test_a_course_grade_drops_whatever_helps_the_student_most(marks, dropped):
    counted, result = [mark for mark in marks if mark.weight], weighted_mean(marks, dropped)
    if not counted:
        assert result.percent is None
        return

    def mean(kept):
        return sum(mark.percent * mark.weight for mark in kept) / sum(mark.weight for mark in kept)

    assert result.percent == pytest.approx(max(map(mean, combinations(counted, max(len(counted) - dropped, 1)))))
    assert result.percent == pytest.approx(mean([m for m in counted if m.assignment_id not in result.dropped]))
