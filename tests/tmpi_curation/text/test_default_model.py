from dataclasses import replace

import numpy as np
import pytest
from huggingface_hub import snapshot_download
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import minimize

from peerlight.formats.vote_sets import Topic
from peerlight.ml.encoder import DEFAULT_ENCODER, Encoder, unit_rows
from peerlight.ml.vector_cache import SqliteCache
from tmpi_curation.text import registry
from tmpi_curation.text.corpus import Corpus, Labels, join
from tmpi_curation.text.default import among_peers, head, surface
from tmpi_curation.text.default.model import DefaultModel
from tmpi_curation.text.evaluation import evaluate
from tmpi_curation.text.model import NothingToLearn, Resources
from tmpi_curation.text.starter import STARTER_FILE, load_starter
from tmpi_curation.text.starter.model import Starter

REASONED = [
    "The {} rises because energy is conserved.",
    "Since nothing is lost, the {} must rise.",
    "Work raises the {}.",
]
VAGUE = ["i guess the {} goes up but i am not sure", "maybe the {} lol", "my friend said that it was the {}"]


@pytest.fixture(scope="module")
def resources():
    return Resources(Encoder(cache=SqliteCache()), style_encoder="")


def simulated(subjects, sign=1):
    """Reasoned answers beat vague ones of the same length, or lose to them if `sign` is -1."""
    texts = [pattern.format(subject) for subject in subjects for pattern in REASONED + VAGUE]
    topics = [Topic(subject, f"What happens to the {subject}?") for subject in subjects for _ in range(6)]
    pairs = np.array([[6 * q + good, 6 * q + 3 + good] for q in range(len(subjects)) for good in range(3)])
    return Corpus.of(texts, topics), Labels(sign * np.tile([1.0, 1, 1, 0, 0, 0], len(subjects)), None, pairs[:, ::sign])


TRAINING, HELD_OUT = ["speed", "pressure", "voltage"], ["temperature"]


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("with_pairs", [True, False])
def test_it_learns_what_the_votes_prefer(resources, sign, with_pairs):
    corpus, labels = simulated(TRAINING, sign)
    model = DefaultModel(resources).fit(corpus, labels if with_pairs else Labels(labels.scores))
    corpus, labels = simulated(HELD_OUT, sign)
    assert evaluate(model.predict(corpus), corpus, labels).pearson > 0.9


def test_uncertain_scores_count_for_less(resources):
    corpus, labels = join([simulated(TRAINING), simulated(TRAINING, -1)])
    held_out, truth = simulated(HELD_OUT)
    for sds, sign in (([0.1, 3.0], 1), ([3.0, 0.1], -1)):
        model = DefaultModel(resources).fit(corpus, Labels(labels.scores, np.repeat(sds, 18)))
        assert sign * evaluate(model.predict(held_out), held_out, truth).pearson > 0.9


def test_a_stored_model_keeps_both_encoders_whatever_the_site_now_names(resources):
    model = DefaultModel(replace(resources, style_encoder=DEFAULT_ENCODER)).fit(*simulated(TRAINING))
    restored, corpus = registry.from_bytes(registry.to_bytes(model), resources), simulated(HELD_OUT)[0]
    assert restored.style_encoder.layers == 3
    np.testing.assert_array_equal(restored.predict(corpus), model.predict(corpus))


def test_an_absent_style_encoder_is_noted_and_done_without(resources, tmp_path):
    model = DefaultModel(replace(resources, style_encoder=str(tmp_path / "absent"))).fit(*simulated(TRAINING))
    assert model.style_encoder is None
    assert "Off: the style encoder" in registry.from_bytes(registry.to_bytes(model), resources).notes()[0]


def test_votes_that_tell_nothing_apart_are_refused(resources):
    with pytest.raises(NothingToLearn):
        DefaultModel(resources).fit(simulated(TRAINING)[0], Labels(np.ones(18)))


def test_the_pair_head_finds_the_optimum_of_its_stated_loss():
    random = np.random.default_rng(0)
    design = random.normal(size=(12, 3)).astype(np.float32)
    pairs = np.array([random.choice(12, 2, replace=False) for _ in range(40)])

    def loss(point):
        strength = design @ point[:3] + point[3:]
        penalty = point[:3] @ point[:3] + point[3:] @ point[3:] / head.UNEXPLAINED**2
        return np.logaddexp(0, strength[pairs[:, 1]] - strength[pairs[:, 0]]).sum() + penalty / 2

    np.testing.assert_allclose(head.fit_pairs(design, pairs, np.ones(3)), minimize(loss, np.zeros(15)).x[:3], atol=5e-3)


@given(st.lists(st.text(), min_size=1, max_size=8))
def test_features_of_any_texts_are_finite(texts):
    vectors = unit_rows(np.random.default_rng(0).normal(size=(len(texts), 3, 4)).astype(np.float32))
    assert np.isfinite(surface.surface_features(texts)).all()
    assert np.isfinite(among_peers.peer_features(texts, vectors, None)).all()


def test_copies_do_not_make_a_text_look_typical():
    texts, rows = ["mass is mass", "force is mass", "spam", "spam", "spam"], [0, 1, 2, 2, 2]
    vectors = unit_rows(np.random.default_rng(0).normal(size=(3, 3, 4)).astype(np.float32))
    once, thrice = (among_peers.peer_features(texts[:n], vectors[rows[:n]], None) for n in (3, 5))
    np.testing.assert_allclose(thrice[2] - thrice[0], once[2] - once[0], atol=1e-6)


def test_the_starter_recipe_serves_kinds_with_opposite_tastes(resources):
    model = Starter(resources).fit(*join([simulated(TRAINING), simulated(["cake", "soup", "bread"], -1)]))
    model = registry.from_bytes(registry.to_bytes(model), resources)
    shares = model.shares(model.pooled.features(simulated(["speed", "soup"])[0]))
    assert shares[0, 0] > shares[1, 0]
    corpus, labels = simulated(HELD_OUT)
    assert [evaluate(expert.predict(corpus), corpus, labels).pair_accuracy for expert in model.experts] == [1, 0]


class TestShippedStarter:
    def test_it_is_small_and_prefers_reasons(self, resources):
        corpus, labels = simulated(TRAINING)
        assert STARTER_FILE.stat().st_size < 2_000_000
        assert evaluate(load_starter(resources).predict(corpus), corpus, labels).pair_accuracy == 1

    def test_a_first_answer_gets_a_meaningful_score(self, resources):
        reasoned = "The speed is constant, so the net force is zero. Friction must therefore equal the push, F = 20 N."
        alone = load_starter(resources).predict(Corpus.of([reasoned, "idk", ""], [Topic(name) for name in "abc"]))
        assert alone[0] > max(alone[1:]) + 0.2
        assert np.abs(alone).max() < 2

    def test_scores_depend_on_neither_order_nor_other_questions(self, resources):
        starter, corpus = load_starter(resources), simulated(TRAINING)[0]
        backwards = Corpus.of(corpus.texts[5::-1], [corpus.topics[0]] * 6)
        np.testing.assert_allclose(starter.predict(backwards)[::-1], starter.predict(corpus)[:6], atol=1e-4)

    def test_it_uses_a_folder_that_holds_its_encoder(self):
        folder = snapshot_download(DEFAULT_ENCODER, local_files_only=True)
        assert load_starter(Resources(Encoder(folder))).pooled.encoder.name == folder
