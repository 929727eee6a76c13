from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import expit

from benchmarks.highlights.real_answers import rasch_against_reference
from highlights.model.answers import Attempt, Question, tabulate
from highlights.model.catalogue import MODELS, WITH_HIGHLIGHTS, predict
from highlights.model.inference import fit
from highlights.model.per_section import VARIANTS, first_component
from highlights.model.rasch import fit_rasch
from highlights.model.simulation import Readers, all_questions, invent_material, simulate_attempts, simulate_course
from highlights.model.terms import Term

QUESTIONS = {
    "p": Question("one", np.array([1.6, 1.2, 1.1])),
    "q": Question("one", np.array([1.0, 1.3, 1.7])),
    "r": Question("two", np.array([1.4, 1.4, 1.4])),
}
any_attempt = st.builds(
    Attempt,
    st.sampled_from("abcd"),
    st.sampled_from(list(QUESTIONS)),
    st.sampled_from([True, False, None]),
    st.sets(st.integers(0, 2)),
    st.floats(0, 400),
)


def test_the_fit_matches_a_posterior_integrated_numerically():
    correct = np.array([1.0, 1, 1, 1, 0, np.nan])
    (belief,) = fit([Term(np.zeros(6, dtype=int), 1, np.ones((6, 1)), sd=1.5)], correct)
    grid = np.linspace(-10, 10, 2001)
    density = expit(grid) ** 4 * expit(-grid) * np.exp(-0.5 * (grid / 1.5) ** 2)
    mean = np.average(grid, weights=density)
    assert belief.mean.item() == pytest.approx(mean, abs=0.01)
    assert belief.covariance.item() == pytest.approx(np.average((grid - mean) ** 2, weights=density), rel=0.05)


@pytest.mark.parametrize(("name", "ability_sd"), [("lsat6", 0.755), ("verbal-aggression", 1.385)])
def test_rasch_agrees_with_published_fits(shared_data, name, ability_sd):
    gap, fitted_sd = rasch_against_reference(shared_data / "answers" / name)
    assert gap < 0.1
    assert fitted_sd == pytest.approx(ability_sd, abs=0.03)


def test_rasch_recovers_difficulties_from_four_answers_a_student():
    rng = np.random.default_rng(1)
    truth = {"a": -2.0, "b": -0.5, "c": 0.5, "d": 1.5}
    attempts = [
        Attempt(str(student), question, rng.random() < expit(ability - difficulty))
        for student, ability in enumerate(rng.normal(size=4000))
        for question, difficulty in truth.items()
    ]
    fitted = fit_rasch(tabulate(dict.fromkeys(truth, Question()), attempts))
    assert fitted.difficulty == pytest.approx(truth, abs=0.15)
    assert fitted.ability_sd == pytest.approx(1, abs=0.1)


@settings(max_examples=15)
@given(st.lists(any_attempt, max_size=25))
def test_every_model_gives_a_chance_within_its_interval_for_any_answers(attempts):
    for model in MODELS:
        p, low, high = predict(tabulate(QUESTIONS, attempts), model)
        assert len(p) == len(attempts)
        assert ((low >= 0) & (low <= p + 0.05) & (p <= high + 0.05) & (high <= 1) & (p > 0) & (p < 1)).all(), model


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("students", [8, 300])
def test_a_class_that_gets_everything_right_is_predicted_to_go_on(model, students):
    attempts = [Attempt(str(n), question, True, [n % 3]) for n in range(students) for question in QUESTIONS]
    p = predict(tabulate(QUESTIONS, [*attempts, Attempt("0", "p", None, [0])]), model).p
    assert 0.75 < p[-1] < 1


@pytest.mark.parametrize("model", MODELS)
def test_only_models_with_highlights_look_at_them(model):
    answers, _ = simulate_course(Readers(30), seed=1, sections=2)
    markings = answers.markings
    shuffled = replace(answers, markings=replace(markings, rows=markings.rows[::-1]))
    change = np.abs(predict(answers, model).p - predict(shuffled, model).p).max()
    assert change > 0.01 if model in WITH_HIGHLIGHTS else change == 0


@pytest.mark.parametrize("model", VARIANTS)
def test_the_papers_models_fit_each_section_alone(model):
    material = invent_material(2, sections=3)
    attempts = [attempt for attempt, _ in simulate_attempts(material, Readers(25), 2)]
    together = predict(tabulate(all_questions(material), attempts), model).p
    alone = predict(tabulate(material[0].questions, attempts[:125]), model).p
    assert together[:125] == pytest.approx(alone, abs=0.01)


def test_the_positional_feature_is_the_first_principal_component():
    patterns = np.random.default_rng(3).random((40, 3)) < [0.5, 0.2, 0.1]
    attempts = [Attempt(str(n), "p", True, np.flatnonzero(row).tolist()) for n, row in enumerate(patterns)]
    centred = patterns - patterns.mean(axis=0)
    expected = centred @ np.linalg.svd(centred)[2][0]
    found = first_component(tabulate(QUESTIONS, attempts))
    assert found * np.sign(found @ expected) == pytest.approx(expected)
