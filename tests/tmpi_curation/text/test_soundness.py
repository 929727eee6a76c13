import csv
from io import StringIO

import numpy as np
import pytest
from django.core.management import CommandError, call_command
from hypothesis import given
from hypothesis import strategies as st

from peerlight.ml.encoder import DEFAULT_ENCODER, Encoder, EncoderUnavailable
from peerlight.ml.entailment import DEFAULT_ENTAILMENT_MODEL, WIDTH, Entailment
from peerlight.ml.vector_cache import SqliteCache
from tmpi_curation.text.soundness.heads import Heads, fit_head
from tmpi_curation.text.soundness.judge import Grounds, Judge

# Model-written.
STEM, EXPERT = "Why does the bulb stay dark?", "There is a gap in the circuit, so no current flows."
TEXTS = {
    "sound": "The circuit has a gap and the current cannot flow.",
    "opposite": "The circuit has no gap and the current can flow.",
    "beside": "Bulbs are made of glass.",
    "blank": "",
}
QUICK = Judge(Encoder(cache=SqliteCache()))


@pytest.fixture
def answers(tmp_path, settings):
    settings.PEERLIGHT_ENCODER, settings.PEERLIGHT_ENTAILMENT_MODEL = DEFAULT_ENCODER, DEFAULT_ENTAILMENT_MODEL
    (tmp_path / "topics.csv").write_text(f'topic,prompt,expert\nbulb,{STEM},"{EXPERT}"\n')
    (tmp_path / "texts.csv").write_text("topic,id,text\n" + "".join(f"bulb,{id},{TEXTS[id]}\n" for id in TEXTS))
    return tmp_path


def judge_texts(*words):
    out, errors = StringIO(), StringIO()
    call_command("judge_texts", *words, stdout=out, stderr=errors)
    header, *rows = csv.reader(out.getvalue().splitlines())
    assert header == ["topic", "id", "soundness"]
    return {id: float(value) for _, id, value in rows}, errors.getvalue()


def test_the_command_tells_a_claim_from_its_opposite(answers):
    values, _ = judge_texts(answers)
    assert list(values) == list(TEXTS)
    assert values["sound"] > 0.5 > max(values["opposite"], values["beside"]) > values["blank"] == 0


def test_a_topic_with_no_expert_is_judged_and_named(answers):
    (answers / "topics.csv").write_text(f"topic,prompt\nbulb,{STEM}\n")
    values, said = judge_texts(answers, "--quick")
    assert values["sound"] > values["beside"]
    assert "no expert text for 1 of 1 topics, such as 'bulb'" in said


def test_what_is_missing_is_named(answers):
    with pytest.raises(CommandError, match="absent could not be loaded"):
        judge_texts(answers, "--entailment-model", answers / "absent")
    with pytest.raises(CommandError, match=r"labels\.csv"):
        call_command("build_soundness_model", answers)
    (answers / "topics.csv").unlink()
    with pytest.raises(CommandError, match=r"topics\.csv"):
        judge_texts(answers)


def test_a_model_of_another_kind_is_refused():
    with pytest.raises(EncoderUnavailable, match="is not a copy of"):
        Entailment(DEFAULT_ENCODER).load()


def test_rebuilt_weights_follow_the_labels(answers):
    labels = "".join(f"bulb,{id},{'correct' if id == 'beside' else 'incorrect'}\n" for id in TEXTS)
    (answers / "labels.csv").write_text(f"topic,id,label\n{labels}")
    call_command("build_soundness_model", answers, "--output", answers / "weights", stderr=StringIO())
    judge, texts = Judge(Encoder(), None, Heads.from_bytes((answers / "weights").read_bytes())), list(TEXTS.values())
    assert texts[judge.soundness(texts, Grounds(STEM, texts[:3], EXPERT)).argmax()] == TEXTS["beside"]


def test_with_no_expert_a_text_that_denies_the_key_loses():
    texts = [TEXTS["sound"], TEXTS["opposite"]]
    grounds = Grounds(STEM, [], key="The circuit has a gap")
    quick, close = (Judge(Encoder(), each).soundness(texts, grounds) for each in (None, Entailment()))
    assert close[0] == pytest.approx(quick[0], abs=0.02)
    assert close[1] < quick[1] / 2


def test_a_pair_is_read_once(monkeypatch):
    entailment, pairs = Entailment(cache=SqliteCache()), [(TEXTS["opposite"], EXPERT), ("\ud800 " * 3000, EXPERT)]
    first = entailment.read(pairs)
    monkeypatch.setattr("peerlight.ml.entailment._load", None)
    assert np.array_equal(entailment.read(pairs[::-1]).states[::-1], first.states)
    assert entailment.read([]).states.shape == (0, WIDTH)


@given(st.lists(st.sampled_from([*TEXTS.values(), "?", "é", "the", STEM]), min_size=1, max_size=4), st.booleans())
def test_any_class_gets_chances(texts, has_expert):
    values = QUICK.soundness(texts, Grounds(STEM, texts[1:], EXPERT * has_expert))
    assert ((values >= 0) & (values <= 1)).all()


def test_a_head_learns_nothing_from_which_questions_are_easy():
    rng = np.random.default_rng(0)
    ease = np.repeat(np.linspace(-2, 2, 20), 50).reshape(20, 50)
    merit = rng.normal(size=ease.shape)
    head = fit_head(list(np.stack([merit, ease], axis=2)), list(merit + ease > 0))
    assert head.slopes[0] > 0.1
    assert head.slopes[1] == pytest.approx(0, abs=1e-6)
