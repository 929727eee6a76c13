import io

import numpy as np
import pytest
from scipy.special import logit

from highlights.model.answers import Attempt, Question, tabulate
from highlights.model.pooled import PooledModel, fit_pooled
from highlights.model.simulation import (
    FORGETTING,
    Readers,
    all_questions,
    invent_material,
    simulate_attempts,
    simulate_course,
)

MATERIAL = invent_material(4, sections=8)
QUESTIONS = all_questions(MATERIAL) | {"new": Question("later", np.array([1.2, 1.6, 1.2, 1.25] * 5))}
ATTEMPTS = [attempt for attempt, _ in simulate_attempts(MATERIAL, Readers(80, delays=(0, 30)), 4)]


@pytest.fixture(scope="module")
def model():
    return fit_pooled(tabulate(all_questions(MATERIAL), ATTEMPTS))


def table(*attempts):
    return tabulate(QUESTIONS, attempts)


def test_marking_what_a_new_question_asks_about_raises_a_new_students_chance(model):
    patterns = [[1, 5, 9, 13], [], [0, 2, 4, 6]]
    on_topic, nothing, off_topic = model.predict(table(*(Attempt("x", "new", marked=m) for m in patterns))).p
    assert on_topic > max(nothing, off_topic) + 0.1


def test_new_students_and_questions_have_wider_intervals(model):
    _, low, high = model.predict(table(Attempt("0", "q0.0"), Attempt("x", "q0.0"), Attempt("x", "new")))
    seen, new_student, both_new = logit(high) - logit(low)
    assert seen < new_student < both_new


def test_intervals_hold_the_true_chance_about_nine_times_in_ten():
    answers, truth = simulate_course(Readers(150, effect=0), seed=5)
    hidden = np.arange(len(answers)) % 7 == 0
    _, low, high = fit_pooled(answers.hiding(hidden)).predict(answers)
    assert 0.85 < np.mean(((low < truth) & (truth < high))[hidden]) < 0.95


def test_forgetting_is_learnt_from_retention_quizzes(model):
    _, low, high = model.predict(table(Attempt("0", "q0.0"), Attempt("0", "q0.0", delay_days=30)))
    now, later = (logit(low) + logit(high)) / 2
    assert now - later == pytest.approx(FORGETTING * np.log1p(30), abs=0.15)


def test_updating_a_student_agrees_with_the_full_fit_however_often_it_is_done(model):
    own = table(*(attempt for attempt in ATTEMPTS if attempt.student == "7"))
    once = model.with_students(own)
    assert once.ability("7") == pytest.approx(model.ability("7"), abs=0.01)
    assert once.with_students(own).ability("7") == once.ability("7")


def test_updating_adds_a_new_student_and_leaves_everyone_else(model):
    before = [model.ability(student) for student in ("3", "x", "stranger")]
    updated = model.with_students(table(*(Attempt("x", question, False) for question in QUESTIONS)))
    assert updated.ability("x").mean < -1.5
    assert updated.predict(table(Attempt("x", "new"))).p < model.predict(table(Attempt("x", "new"))).p - 0.2
    assert [updated.ability("3"), model.ability("x"), updated.ability("stranger")] == before


def test_a_saved_model_predicts_the_same(model):
    answers = table(*ATTEMPTS[:200], Attempt("é", "new", marked=[1]))
    assert np.array_equal(PooledModel.from_bytes(model.to_bytes()).predict(answers), model.predict(answers))


def test_a_model_in_another_format_is_refused():
    buffer = io.BytesIO()
    np.savez(buffer, format=0)
    with pytest.raises(ValueError, match="Fit it again"):
        PooledModel.from_bytes(buffer.getvalue())


def test_a_course_with_no_answers_predicts_from_the_priors():
    empty = PooledModel.from_bytes(fit_pooled(tabulate({}, [])).to_bytes())
    (p,), (low,), (high,) = empty.predict(table(Attempt("x", "new", marked=[1])))
    assert p == pytest.approx(0.5)
    assert low < 0.05 < 0.95 < high


def test_one_students_highlights_do_not_make_anothers_look_extreme():
    model = fit_pooled(table(Attempt("a", "new", True, [1, 5, 9]), Attempt("b", "new", False)))
    (p,), (low,), (high,) = model.predict(table(Attempt("x", "new", marked=[0])))
    assert 0.001 < low < p < high < 0.999
