import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.comparison import World, simulate
from tmpi_curation.comparison.estimates import Share, estimate
from tmpi_curation.comparison.wording import interval_in_words, verdict
from tmpi_curation.models import Comparison

shares = st.integers(0, 12).flatmap(lambda answers: st.builds(Share, st.integers(0, answers), st.just(answers)))


@pytest.mark.parametrize("is_divided", [False, True])
def test_a_teacher_who_looks_after_every_question_is_misled_in_at_most_one_run_in_twenty(is_divided):
    rates = simulate(World(25, 30, is_divided=is_divided), runs=150, seed=1)
    assert rates.any_claim <= 0.05 < rates.naive_claim


def test_a_planted_effect_is_found_and_lies_in_the_interval():
    rates = simulate(World(100, 15, effect=0.2), runs=40, seed=2)
    assert rates.finds_first_better >= 0.8
    assert rates.misses_truth <= 0.05


def test_many_answers_from_few_students_are_too_little_data():
    assert estimate([(Share(50, 50), Share(0, 50))] * 14).interval is None


def test_no_answer_turning_is_not_certainty():
    low, high = estimate([(Share(0, 2), Share(0, 2))] * 20).interval
    assert low < -0.1 < 0.1 < high


@given(st.lists(st.tuples(shares, shares), max_size=5), st.integers(1, 20))
def test_swapping_the_arms_mirrors_the_interval(students, times):
    found, swapped = estimate(students * times), estimate([arms[::-1] for arms in students] * times)
    assert (found.interval is None) == (swapped.interval is None)
    if found.interval:
        assert -1 <= found.interval[0] <= found.difference <= found.interval[1] <= 1
        assert swapped.interval == pytest.approx((-found.interval[1], -found.interval[0]))


@pytest.mark.parametrize(
    "interval, said, range_said",
    [
        ((-0.304, -0.096), "“Random” turned more wrong answers right.", "between 9 and 31 more than “Most voted”"),
        ((-0.451, 0.051), "No clear difference.", "“Random” may turn anything from 6 fewer to 46 more"),
    ],
)
def test_the_words_name_the_arm_that_leads(interval, said, range_said):
    comparison = Comparison(first_policy="most-voted", second_policy="random")
    found = estimate([(Share(3, 10), Share(5, 10))])._replace(interval=interval)
    assert verdict(comparison, found, was_right=False) == said
    assert range_said in interval_in_words(comparison, found)
