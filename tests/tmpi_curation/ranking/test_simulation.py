from dataclasses import replace

import numpy as np
import pytest

from benchmarks.simulation.classes import Setup, simulate_course
from benchmarks.simulation.outcomes import rates, turned_right
from benchmarks.simulation.worlds import WRONG_KEY
from tmpi_curation.ranking.showing.shortlist import CONVINCING, MYDALITE
from tmpi_curation.ranking.simulation import CALIBRATED, TRUTH, World

SMALL = World(students=150, refit_every=15)


def share_of_gain(world, setup):
    gained, attainable = np.sum([question.gains() for question in simulate_course(world, setup, 3, seed=100)], axis=0)
    return gained / attainable


def test_going_by_convincingness_shows_better_explanations_than_the_baselines():
    assert share_of_gain(SMALL, Setup("random")) == pytest.approx(0, abs=0.06)
    assert share_of_gain(SMALL, Setup(CONVINCING)) > share_of_gain(SMALL, Setup(MYDALITE)) + 0.25


def test_a_perfect_text_model_attains_nearly_all_in_a_rush():
    rush = replace(SMALL, text_correlation=1.0, all_at_once=True, refit_every=SMALL.students)
    assert 0.6 < share_of_gain(rush, Setup(CONVINCING)) <= 1


def test_resting_a_persuasive_wrong_explanation_keeps_students_right():
    world = replace(SMALL, planted=((5, 1, 6.0),))
    [checked], [unchecked] = (
        simulate_course(world, Setup(CONVINCING, sets_aside=is_on), 1, seed=100) for is_on in (True, False)
    )
    assert checked.set_aside[5]
    assert np.mean(checked.second_choice == TRUTH) > np.mean(unchecked.second_choice == TRUTH) + 0.1


def test_a_seed_repeats_the_class():
    [first], [second] = (simulate_course(World(students=30), Setup(CONVINCING), 1, seed=100) for _ in range(2))
    assert first.reviews == second.reviews


def test_the_calibrated_world_sticks_and_switches_as_real_students_do():
    # Questions differ more than their students do, so many small classes say more than a few large ones.
    questions = simulate_course(replace(CALIBRATED, students=100), Setup(MYDALITE, max_choices=2), 80, seed=100)
    assert rates(questions) == pytest.approx((1 / 2, 1 / 3, 0.04, 0.49), abs=0.06)


def test_the_default_turns_more_wrong_answers_right_than_the_most_convincing_do():
    world = replace(CALIBRATED, students=150, refit_every=30)
    ours, earlier = (turned_right(simulate_course(world, setup, 6, seed=100)) for setup in (Setup(), Setup(CONVINCING)))
    # Half of the gap that the benchmark finds, since a few questions vary widely.
    assert ours.mean() > earlier.mean() + 0.05


def test_first_answers_find_a_wrong_key():
    worlds = (replace(world, refit_every=100) for world in (WRONG_KEY, CALIBRATED))
    assert [simulate_course(world, Setup(), 1, seed=100)[0].doubts_key for world in worlds] == [True, False]
