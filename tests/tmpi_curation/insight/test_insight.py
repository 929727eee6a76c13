import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest

from peerlight.ml.encoder import unit_rows
from peerlight.ml.intervals import wilson
from tmpi_curation.insight.counts import Counts, Priority, Row, WarningSign
from tmpi_curation.insight.habits import Answers, Kind, find_habits, find_stopped
from tmpi_curation.insight.misleading import stands_out
from tmpi_curation.insight.quality import analyse_items
from tmpi_curation.insight.reasoning import MAX_LINES, NO_LINE, SAMPLE, group

RIGHT, WRONG, OTHER = CHOICES = (1, 2, 3)


@given(st.integers(0, 500), st.integers(1, 500))
def test_the_interval_is_wilsons(hits, misses):
    expected = binomtest(hits, hits + misses).proportion_ci(method="wilson")
    assert wilson(hits, hits + misses) == pytest.approx(tuple(expected), abs=1e-4)


@given(st.lists(st.tuples(st.integers(1, 3), st.integers(1, 3), st.integers(1, 99))), st.sets(st.integers(1, 3)))
def test_counts_lose_nobody(groups, key):
    counts = Counts([Row(first, final, students, students, 0) for first, final, students in groups], CHOICES, key)
    assert counts.students == counts.final.total() == sum(n for first, final, n in groups)
    assert counts.final_right - counts.first_right == counts.wrong_to_right - counts.right_to_wrong


@pytest.mark.parametrize(
    ("groups", "warning_signs", "priority"),
    [
        ([(WRONG, WRONG, 9, 0)], [], Priority.TOO_FEW),
        ([(RIGHT, RIGHT, 30, 30), (WRONG, RIGHT, 10, 0)], [], Priority.MOVE_ON),
        ([(RIGHT, RIGHT, 30, 0), (WRONG, RIGHT, 10, 8)], [WarningSign.CERTAIN], Priority.MENTION),
        (
            [(RIGHT, RIGHT, 20, 0), (WRONG, WRONG, 20, 0)],
            [WarningSign.MANY_WRONG, WarningSign.LINGERING],
            Priority.TEACH,
        ),
        ([(RIGHT, RIGHT, 90, 0), (RIGHT, OTHER, 10, 0)], [WarningSign.HARM], Priority.TEACH),
        ([(RIGHT, RIGHT, 32, 0), (RIGHT, OTHER, 5, 0), (WRONG, RIGHT, 3, 0)], [], Priority.MOVE_ON),
    ],
)
def test_what_needs_class_time(groups, warning_signs, priority):
    counts = Counts([Row(first, final, n, n, certain) for first, final, n, certain in groups], CHOICES, {RIGHT})
    assert counts.warning_signs(doubts_key=False, has_misled=False, unlike_expert=0) == warning_signs
    assert counts.priority(warning_signs) == priority


def test_a_landslide_and_an_unused_choice():
    counts = Counts(
        [Row(WRONG, WRONG, 36, 0, 0), Row(RIGHT, RIGHT, 3, 0, 0), Row(OTHER, OTHER, 1, 0, 0)], CHOICES, {RIGHT}
    )
    assert (counts.landslide, counts.unused_distractors, counts.gain) == (WRONG, [OTHER], None)


def test_a_wrong_key_is_told_from_a_popular_misconception():
    rng = np.random.default_rng(1)
    student, question = np.divmod(np.arange(300 * 12), 12)
    is_able = rng.logistic(size=len(student)) < 1.3 * rng.normal(size=300)[student] - 1.8 * (question == 1)
    choice = 10 * question + np.where(is_able, RIGHT, rng.choice([WRONG, OTHER], len(student), p=[0.85, 0.15]))
    items = analyse_items(student, question, choice, {WRONG} | {10 * number + RIGHT for number in range(1, 12)})
    assert {number: item.rival for number, item in items.items() if item.rival} == {0: RIGHT}
    assert items[0].discrimination < 0 < 0.2 < items[1].discrimination
    assert analyse_items(student[:100], question[:100], choice[:100], {RIGHT}) == {}


def test_habits_rest_on_recent_work():
    student, activity = np.tile(np.arange(12), 40), np.repeat(np.arange(40), 12)
    was_wrong = activity % 2 == 0
    answers = Answers(
        student=student,
        activity=activity,
        seconds=np.where((student == 0) | ((student == 1) & (activity < 25)), 5.0, 100),
        has_reviewed=np.ones(len(student), dtype=bool),
        kept_own=(student == 2) | ((student > 3) & was_wrong),
        has_switched=student == 3,
        was_wrong=was_wrong,
        was_certain=np.where(student == 4, was_wrong, ~was_wrong),
    )
    assert set(find_habits(answers)) == {
        (0, Kind.RUSHES, 20, 20),
        (2, Kind.STICKS, 10, 20),
        (3, Kind.SWITCHES, 20, 20),
        (4, Kind.OVERCONFIDENT, 10, 10),
    }


def test_one_who_came_back_or_missed_little_has_not_stopped():
    has_worked = np.array([[1, 0, 0, 0], [0, 0, 0, 1], [1, 1, 0, 0], [0, 0, 0, 0]], dtype=bool)
    was_expected = np.tile([True, True, True, False], (4, 1))
    found = find_stopped(has_worked, was_expected, np.full(4, 2))
    assert [(finding.student, finding.times) for finding in found] == [(0, 2), (3, 3)]


@pytest.mark.parametrize("count", [30, 3 * SAMPLE])
def test_planted_groups_are_found_largest_first_and_strays_left_out(count):
    rng = np.random.default_rng(0)
    truth = rng.permutation(np.repeat([0, 1, 2, NO_LINE], [count // 2, count // 3, count // 6, 2]))
    points = np.eye(400)[truth] * (truth != NO_LINE)[:, None] + rng.normal(0, 0.04, (len(truth), 400))
    assert group(unit_rows(points)).tolist() == truth.tolist()


@given(st.integers(2, 60), st.integers(1, 30), st.integers(0, 99))
def test_any_texts_give_few_lines_and_none_of_one(count, distinct, seed):
    rng = np.random.default_rng(seed)
    labels = group(unit_rows(rng.normal(size=(distinct, 8)))[rng.integers(distinct, size=count)])
    sizes = np.bincount(labels[labels != NO_LINE]).tolist()
    assert len(sizes) <= MAX_LINES and min(sizes, default=2) >= 2 and sizes == sorted(sizes, reverse=True)


def test_a_misleading_explanation_stands_out_but_luck_and_a_hard_question_do_not():
    assert stands_out([10, 20, 20, 20], [6, 1, 2, 0]) == [True, False, False, False]
    assert not any(stands_out([4, 20, 20, 20], [2, 2, 2, 2]))
    assert not any(stands_out([40, 40, 40], [20, 18, 22]))
    assert stands_out([], []) == []
