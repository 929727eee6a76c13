import json
from dataclasses import replace

import numpy as np
import pytest
from scipy.optimize import approx_fprime

from benchmarks.simulation.classes import Setup, course_text_scores, course_votes, simulate_course
from benchmarks.simulation.worlds import draw_pairs
from peerlight.ml.metrics import auc, pearson
from peerlight.ml.solver import minimise
from tmpi_curation.ranking.bradley_terry import bradley_terry
from tmpi_curation.ranking.choice import ChoiceModel
from tmpi_curation.ranking.methods import rank
from tmpi_curation.ranking.results import Effects
from tmpi_curation.ranking.simulation import World, draw_careless
from tmpi_curation.ranking.votes import ABSENT, Review, Votes

WORLD = World(students=250, own_bias=2.5, same_bias=0.3, careless_share=0.25, refit_every=50)


@pytest.fixture(scope="module")
def course():
    questions = simulate_course(WORLD, Setup("random"), 10, seed=100)
    quality = np.concatenate([question.answers.quality for question in questions])
    return course_votes(questions), course_text_scores(questions), quality


@pytest.fixture(scope="module")
def fitted(course):
    return rank(course[0], text_scores=course[1])


@pytest.mark.parametrize("adapted", [False, True])
def test_derivatives_match_finite_differences(adapted):
    rng = np.random.default_rng(0)
    reviews = [
        Review(0, 0, [1, 2, 3], [True, False, False], 2),
        Review(1, 1, [3, 0], [False, True], 1),
        Review(ABSENT, ABSENT, [2, ABSENT, 0], [True, True, False], 0),
    ]
    votes = Votes.from_reviews([0, 0, 0, 0, 1, 1], reviews).with_pairs([4, 5, 3], [5, 4, 1], [0, ABSENT, 2])
    model = ChoiceModel(votes, np.array([0.3, np.nan, -1, 0.5, 0.2, 1]), None)
    point, direction = rng.standard_normal((2, len(model.start())))
    if adapted:
        model.adapt(point, model.expand(point))
    here = model.expand(point)
    hessian = approx_fprime(point, lambda at: model.expand(at).gradient)
    assert here.gradient == pytest.approx(approx_fprime(point, lambda at: model.expand(at).value), abs=1e-4)
    assert here.hessian(direction) == pytest.approx(hessian @ direction, abs=1e-4)
    assert here.diagonal[:6] == pytest.approx(np.diag(hessian)[:6], abs=1e-4)


def test_on_bare_pairs_the_model_is_bradley_terry():
    votes, _ = draw_pairs(2, 20, 300, 0, np.random.default_rng(0))
    model, plain = ChoiceModel(votes, None, Effects(spread=1.0)), bradley_terry(votes, alpha=0.5)
    assert minimise(model.expand, model.start())[0][:40] == pytest.approx(plain.score, abs=1e-5)
    assert pearson(rank(votes).score, plain.score) > 0.995


def test_it_learns_a_courses_effects(fitted):
    effects = fitted.effects
    assert effects.own == pytest.approx(WORLD.own_bias, abs=0.3)
    assert effects.same == pytest.approx(WORLD.same_bias, abs=0.25)
    assert effects.position[0] - effects.position[-1] == pytest.approx(2 * WORLD.position_bias, abs=0.35)
    assert effects.spread == pytest.approx(np.sqrt(1 - WORLD.text_correlation**2), abs=0.2)
    assert effects.careless == pytest.approx(WORLD.careless_share, abs=0.07)


def test_it_finds_the_careless_voters(fitted):
    assert auc(draw_careless(WORLD, np.random.default_rng(100)), -fitted.reliability) > 0.95


def test_its_intervals_cover_the_truth(course, fitted):
    assert 0.85 < np.mean(np.abs(fitted.score - course[2]) < 1.645 * fitted.sd) < 0.95


def test_it_beats_the_papers_method_even_without_text(course):
    votes, _, quality = course
    assert pearson(rank(votes).score, quality) > pearson(rank(votes, "bt").score, quality) + 0.1


def test_a_useless_text_model_fades_and_a_misleading_one_is_reversed(course):
    votes, text_scores, _ = course
    assert rank(votes, text_scores=np.roll(text_scores, 1000)).effects.slope == pytest.approx(0, abs=0.15)
    assert rank(votes, text_scores=-text_scores).effects.slope == pytest.approx(-1, abs=0.25)


def test_stored_effects_reproduce_the_nightly_fit(course, fitted):
    again = rank(course[0], text_scores=course[1], effects=json.loads(json.dumps(fitted.effects.to_json())))
    assert again.effects == fitted.effects
    assert again.score == pytest.approx(fitted.score, abs=0.05)


def test_before_any_vote_the_text_decides_and_a_missing_score_is_less_certain():
    ranking = rank(Votes.from_reviews([0] * 3, []), text_scores=np.array([5.0, np.nan, 3]), effects=Effects(slope=0.5))
    assert ranking.score == pytest.approx([0.5, 0, -0.5])
    assert ranking.sd[1] > ranking.sd[0] == pytest.approx(1)


def test_stored_positions_need_not_match_the_page():
    votes = Votes.from_reviews([0] * 4, [Review(0, 0, [1, 2, 3], [True] * 3, 0)])
    for position in [(1.0,), (1.0, 0.0, 0.0, 2.0)]:
        score = rank(votes, effects=Effects(position=position)).score
        assert score[1] < score[2] == pytest.approx(score[3]), "passed over in spite of the best place"


def test_effects_from_imported_pairs_are_not_forced_on_reviews():
    imported = rank(Votes.from_pairs([0] * 20, np.arange(19).repeat(9), np.arange(1, 20).repeat(9))).effects
    votes = Votes.from_reviews([0] * 3, [Review(0, 0, [1, 2], [True, False], 1)])
    assert rank(votes, effects=imported).effects == rank(votes).effects != imported
    held = replace(imported, from_pairs_alone=False)
    assert rank(votes, effects=held).effects == held
