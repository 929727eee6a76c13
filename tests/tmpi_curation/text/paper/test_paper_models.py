import json

import numpy as np
import pytest
from sklearn.ensemble import RandomForestRegressor

from peerlight.formats.vote_sets import Topic
from tmpi_curation.text import registry
from tmpi_curation.text.corpus import Corpus, Labels
from tmpi_curation.text.evaluation import evaluate
from tmpi_curation.text.model import NothingToLearn, Resources
from tmpi_curation.text.paper.importance import permutation_importance
from tmpi_curation.text.paper.regressors import Trees, Weights

RESOURCES = Resources(parser="/absent", word_vectors="/absent")
WORDS = ["cart", "ramp", "mass", "ball", "push", "pull", "drag", "lift"]


def simulated(seed, size=160):
    """Texts of one length in four topics. The word "heat" makes a text convincing."""
    random = np.random.default_rng(seed)
    good = random.random(size) < 0.4
    texts = [" ".join([*random.choice(WORDS, 5, replace=False), "heat" if flag else "wind"]) for flag in good]
    topics = np.arange(size) % 4
    scores = good + 10.0 * topics + random.normal(0, 0.2, size)
    scores[:5] = np.nan
    return Corpus.of(texts, [Topic(f"{seed}-{topic}") for topic in topics]), Labels(scores)


@pytest.fixture(scope="module", params=["linear", "dtree", "rf"])
def model(request):
    return registry.create(request.param, RESOURCES).fit(*simulated(0))


def test_it_learns_what_carries_over_to_new_topics(model):
    corpus, labels = simulated(1)
    assert evaluate(model.predict(corpus), corpus, labels).pearson > 0.8


def test_it_is_stored_whole_with_its_notes(model):
    corpus, _ = simulated(1)
    restored = registry.from_bytes(registry.to_bytes(model), RESOURCES)
    assert np.array_equal(restored.predict(corpus), model.predict(corpus))
    assert restored.notes() == model.notes()
    assert "spacy download" in model.notes()[0]


@pytest.mark.parametrize("texts", [[], [""], ["?!", "质量", "x" * 5000]])
def test_any_text_gets_a_score(model, texts):
    scores = model.predict(Corpus.of(texts, [Topic("new")] * len(texts)))
    assert scores.shape == (len(texts),)
    assert np.isfinite(scores).all()


def test_importance_finds_the_planted_word(model):
    importances = json.loads(json.dumps(permutation_importance(model, *simulated(1))))
    assert len(importances) == len(model.selection.names)
    assert importances[0]["feature"] in {'word "heat"', 'word "wind"'}
    assert importances[0]["mean"] > 0.1
    assert abs(next(row["mean"] for row in importances if row["feature"] == 'word "cart"')) < 0.02


def test_identical_texts_teach_nothing():
    with pytest.raises(NothingToLearn):
        registry.create("linear", RESOURCES).fit(Corpus.of(["a"] * 3, [Topic("t")] * 3), Labels(np.arange(3.0)))


def test_arrays_predict_as_scikit_learn_does_with_any_column_replaced():
    random = np.random.default_rng(0)
    matrix = random.integers(0, 4, (200, 6)).astype(np.float32)
    targets = matrix[:, 0] * matrix[:, 1] + random.normal(size=200)
    forest = RandomForestRegressor(10, random_state=0).fit(matrix, targets)
    trees, weights = Trees.of(forest.estimators_), Weights(random.normal(size=6), np.ones(1))
    assert trees.predict(matrix) == pytest.approx(forest.predict(matrix))
    for regressor in (trees, weights):
        replace = regressor.replacer(matrix)
        for column in range(6):
            stand_ins = random.integers(0, 4, (2, 200)).astype(np.float32)
            for values, predictions in zip(stand_ins, replace(column, stand_ins), strict=True):
                changed = matrix.copy()
                changed[:, column] = values
                assert predictions == pytest.approx(regressor.predict(changed))
