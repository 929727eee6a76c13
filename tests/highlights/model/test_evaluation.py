import json

import numpy as np
import pytest
from sklearn.metrics import average_precision_score, roc_auc_score

from highlights.model.answers import Attempt, Question, tabulate
from highlights.model.evaluation import calibration, evaluate
from highlights.model.folds import SCHEMES, assign_folds, held_out_predictions
from highlights.model.per_section import VARIANTS
from highlights.model.scoring import auc_gain, compare, split_into_cells
from highlights.model.simulation import Readers, simulate_course


@pytest.mark.parametrize("scheme", SCHEMES)
def test_what_is_held_out_falls_in_one_fold_and_folds_are_even(scheme):
    answers, _ = simulate_course(Readers(20, delays=(0, 7)), seed=1, sections=3)
    fold = assign_folds(answers, scheme)
    unit = {"students": [answers.student], "questions": [answers.question]}.get(
        scheme, [answers.student, answers.question]
    )
    assert len(set(zip(*unit, fold, strict=True))) == len(set(zip(*unit, strict=True)))
    assert np.bincount(answers.section * 5 + fold).tolist() == [40] * 15


def test_a_held_out_prediction_never_sees_its_own_fold():
    answers, _ = simulate_course(Readers(20), seed=1, sections=2)
    fold = assign_folds(answers, "student-questions")
    before = held_out_predictions(answers, "pooled", fold)
    answers.correct[fold == 0] = 1 - answers.correct[fold == 0]
    after = held_out_predictions(answers, "pooled", fold)
    assert (before == after).tolist() == (fold == 0).tolist()


def test_scores_average_over_folds_and_then_sections():
    answers, truth = simulate_course(Readers(60), seed=2, sections=3)
    fold, p = assign_folds(answers, "students"), truth.round(1)
    scores = compare({"model": p, "same": p}, split_into_cells(answers, fold))["model"]
    for name, measure in (("auc", roc_auc_score), ("prc", average_precision_score)):
        cells = [[(answers.section == section) & (fold == number) for number in range(5)] for section in range(3)]
        means = [np.mean([measure(answers.correct[rows], p[rows]) for rows in folds]) for folds in cells]
        expected = {"mean": np.mean(means), "se": np.std(means, ddof=1) / np.sqrt(3), "within_se": 0}
        assert scores[name] == pytest.approx(expected)


def test_the_gains_standard_error_matches_its_spread_over_courses():
    gains = []
    for seed in range(80):
        answers, truth = simulate_course(Readers(40), seed, sections=2)
        rng = np.random.default_rng(seed)
        noisy = [truth + rng.normal(0, 0.15, 40)[answers.student] for _ in range(2)]
        cells = split_into_cells(answers, assign_folds(answers, "student-questions"))
        gains.append(auc_gain(*noisy, cells, answers.student))
    differences, errors = np.transpose(gains)
    assert errors.mean() == pytest.approx(differences.std(), rel=0.25)


@pytest.mark.parametrize(
    ("readers", "expected"),
    [(Readers(100), "helps"), (Readers(100, effect=0), "no_benefit"), (Readers(12), "too_little_data")],
)
def test_the_verdict(readers, expected):
    assert evaluate(simulate_course(readers, seed=3, sections=6)[0], quick=True)["verdict"] == expected


def test_the_full_evaluation_has_every_model_and_shows_the_papers_chance_levels():
    steps = []
    answers, _ = simulate_course(Readers(25), seed=4, sections=2)
    result = evaluate(answers, progress=lambda *step: steps.append(step))
    assert json.loads(json.dumps(result, allow_nan=False)) == result
    assert steps[-1] == (27, 27)
    for scheme in result["schemes"].values():
        assert list(scheme["models"]) == ["pooled", "no-highlights", *VARIANTS]
        auc = {model: scores["auc"]["mean"] for model, scores in scheme["models"].items()}
        assert scheme["gain"]["auc"] == pytest.approx(auc["pooled"] - auc["no-highlights"])
        assert scheme["semantic_over_positional"]["auc"] == pytest.approx(auc["a+d+h"] - auc["positional"])
    assert result["schemes"]["students"]["models"]["a"]["auc"]["mean"] == 0.5
    assert result["schemes"]["questions"]["models"]["d"]["auc"]["mean"] == 0.5
    assert list(result["bloom"]) == ["1", "2-3", "4-6"]


@pytest.mark.parametrize("outcomes", [[], [None], [True], [True] * 12, [True, False] * 6])
def test_hardly_any_data_is_called_too_little(outcomes):
    attempts = [Attempt(str(n), "q", correct, [0]) for n, correct in enumerate(outcomes)]
    result = evaluate(tabulate({"q": Question("s", np.array([1.5, 1.1]))}, attempts), quick=True)
    assert json.loads(json.dumps(result, allow_nan=False))["verdict"] == "too_little_data"


def test_calibration_compares_predicted_with_observed_in_each_band():
    result = calibration(np.array([0.25, 0.25, 0.95, 1.0]), np.array([1.0, 0, 1, 1]))
    assert result["bins"] == [
        {"predicted": 0.25, "observed": 0.5, "answers": 2},
        {"predicted": 0.975, "observed": 1, "answers": 2},
    ]
    assert result["error"] == pytest.approx(0.1375)
