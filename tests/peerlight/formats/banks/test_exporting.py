import hashlib
import json
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from peerlight.formats.banks import reasons
from peerlight.formats.banks.exporting import FORMATS
from peerlight.formats.banks.from_markdown import fingerprint
from peerlight.formats.banks.model import Bank, ChoiceDraft, QuestionDraft
from peerlight.formats.banks.to_markdown import from_plain
from tests.banks import png, read

IMAGE = hashlib.sha256(png()).hexdigest()[:24] + ".png"
YES, NO = ChoiceDraft("Yes", True), ChoiceDraft("No")
QUESTIONS = [
    QuestionDraft(
        f"Déjà **vu** \\(a<b\\)?\n\n![A cart]({IMAGE})", [NO, YES], "As 5% & more.", tags=["a b", "c"], label="Q1"
    ),
    QuestionDraft("Two keys, H<sub>2</sub>O", [YES, NO, ChoiceDraft("Quite", True)]),
    QuestionDraft("An opinion", [ChoiceDraft("Tea"), NO]),
    QuestionDraft("An open one", [ChoiceDraft("")], "<math><mfrac><mi>a</mi><mi>b</mi></mfrac></math> is a ratio."),
]


@pytest.mark.parametrize("name", FORMATS)
def test_an_export_imports_back_unchanged(name):
    bank = read(FORMATS[name].write(Bank(QUESTIONS, {IMAGE: png()})))
    assert (bank.questions, bank.images, bank.skipped) == (QUESTIONS, {IMAGE: png()}, [])


@pytest.mark.parametrize("name", FORMATS)
def test_markdown_that_is_spelled_another_way_still_looks_the_same(name):
    question = QuestionDraft("_Why_ is $x^2$\nso?\n\n* one\n* two\n\n| a | b |\n|---|---|\n| $y$ | 2 |", [YES, NO])
    (returned,) = read(FORMATS[name].write(Bank([question]))).questions
    assert fingerprint(returned) == fingerprint(question)


def test_a_fingerprint_tells_apart_what_students_would():
    stems = ["x<sub>2</sub>", "x<sup>2</sup>", "x2", "$x_2$", "$x^2$", f"![]({IMAGE})", f"![]({'0' * 24}.png)"]
    questions = [QuestionDraft(stem, [YES, NO]) for stem in stems] + [
        QuestionDraft("x2", [replace(YES, is_correct=False), NO])
    ]
    assert len(set(map(fingerprint, questions))) == len(questions)


@given(st.text('ab1é *_<>&[]()!#.-+`|~:"\n', max_size=20), st.sampled_from(list(FORMATS)))
def test_any_plain_text_makes_the_round_trip(text, name):
    question = QuestionDraft(from_plain(f"{text} x"), [YES, NO])
    assert read(FORMATS[name].write(Bank([question]))).questions == [question]


@given(st.text(st.characters(exclude_characters="\0", codec="utf-8"), max_size=30))
def test_our_own_format_loses_nothing(text):
    question = QuestionDraft(f"x{text}", [ChoiceDraft("", samples=[text])], text, text, 3, ["tag"], text)
    assert read(FORMATS["peerlight"].write(Bank([question]))).questions == [question]


def test_a_damaged_record_is_listed():
    content = json.loads(FORMATS["peerlight"].write(Bank(QUESTIONS[1:3])))
    content["questions"][0]["choices"][0]["correct"] = "no"
    bank = read(json.dumps(content))
    assert (bank.questions, bank.skipped[0].reason) == (QUESTIONS[2:3], reasons.UNREADABLE)
