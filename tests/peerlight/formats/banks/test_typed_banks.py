"""GIFT, Aiken and spreadsheets: the formats that people type."""

import re
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from peerlight.formats.banks import reasons
from peerlight.formats.banks.from_markdown import to_text
from peerlight.formats.banks.sheets.columns import TEMPLATE
from peerlight.formats.errors import InputError
from peerlight.formats.spreadsheets import write_csv, write_xlsx
from tests.banks import moodle, outline, png, read, zipped

SHEET = "Question,Choice A,Choice B,Choice C,Correct\n"


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (r"Is 1 \= 1? {=yes \= true ~no}", ["Is 1 = 1?", "*yes = true", "no"]),
        (r"Note: is \(a \neq b\)?\nSay. {T}", ["Note: is \\(a \\neq b\\)?\nSay.", "*True", "False"]),
        (r"Is \\(a \\neq \\nu\\)? {F}", [r"Is \(a \neq \nu\)?", "True", "*False"]),
        (r"Is \(\frac{1}{2}\) big? {~\(x=1\) =no}", [r"Is \(\frac{1}{2}\) big?", r"\(x=1\)", "*no"]),
        ("Ice is {~hot =cold} water.", ["Ice is _____ water.", "hot", "*cold"]),
        ("Déjà 50% ? {=100% ~%50%à moitié}", ["Déjà 50% ?", "*100%", "à moitié"]),
        ("If a<b and c>d, is <b>F</b>=m*a*2? {T}", ["If a<b and c>d, is F=m*a*2?", "*True", "False"]),
        ("Tea or coffee? {~tea ~coffee}", ["Tea or coffee?", "tea", "coffee"]),
        (
            "E. coli is\nwhat?\n\na) A germ\nthat swims\nb) A fish\nAnswer: a",
            ["E. coli is\nwhat?", "*A germ that swims", "A fish"],
        ),
        ("A. Volta made what?\nA. <cell>\nB. {}\nANSWER: B", ["A. Volta made what?", "<cell>", "*{}"]),
        (SHEET + "Force?,=mg sin(x),F=m*a*2,,(b)", ["Force?", "=mg sin(x)", "*F=m*a*2"]),
        (SHEET + "Colour?,Red,Blue,Green,blue", ["Colour?", "Red", "*Blue", "Green"]),
        ("Énoncé;Choix 1;Choix 2;Bonne réponse\nOù ?;Ici;Là;2", ["Où ?", "Ici", "*Là"]),
    ],
)
def test_a_question_is_read_as_meant(source, expected):
    assert [outline(question) for question in read(source).questions] == [expected]


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        ("Which? {~%50%a ~%50%b ~c}", reasons.SELECT_ALL),
        ("Which? {=a =b ~c}", reasons.SEVERAL_CORRECT),
        ("Discuss. {}", reasons.OTHER_TYPE),
        ("Which? {=a ~b", reasons.BRACES),
        ("One? {T}\nTwo? {F}", reasons.TWO_ANSWER_BLOCKS),
        ("Which? {=a" + "".join(f" ~{n}" for n in range(26)) + "}", reasons.TOO_MANY_CHOICES),
        ("x" * 50_001 + "{T}", reasons.TOO_LONG),
        ("Which?\nA) a\nB) b\nANSWER: C", reasons.UNKNOWN_KEY),
        ("Which?\nA) a\nB) b\nANSWER: A, B", reasons.SELECT_ALL),
        (SHEET + "How many?,2,3,4,2", reasons.NUMBER_OR_TEXT),
        (SHEET + "Which?,x,y,z,A;C", reasons.SELECT_ALL),
    ],
    ids=lambda value: value[:30],
)
def test_what_cannot_be_used_is_listed(source, reason):
    bank = read(source)
    assert (bank.questions, [remark.reason for remark in bank.skipped]) == ([], [reason])
    assert bank.skipped[0].where.startswith("line ")


def test_gift_keeps_names_tags_and_feedback():
    source = "$CATEGORY: top/Heat\n\n// [tag:Easy]\n::Ice (true)::Ice floats.{T#Look again.#Yes.####It is less dense.}"
    (question,) = read(source).questions
    assert (question.title, question.label, question.tags) == ("", "Ice (true)", ["easy", "heat"])
    assert to_text(question.expert_explanation) == "It is less dense.\nA. Yes.\nB. Look again."


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
def test_encodings_and_line_ends_change_nothing(encoding, line_end):
    for source in (
        "Où ?{\n=œuf\n~5 €}\n\nÉté.{T}",
        "Où ?\nA. œuf\nB. 5 €\nANSWER: A",
        SHEET + "Où ?,œuf,5 €,,A",
        moodle("Œuf à 5 € ?"),
    ):
        assert read(source.replace("\n", line_end).encode(encoding)).questions == read(source).questions != []


def test_the_template_imports_in_both_forms():
    from_csv, from_workbook = read(write_csv(TEMPLATE)), read(write_xlsx({"Questions": TEMPLATE}, as_text=True))
    assert from_csv.questions == from_workbook.questions
    assert outline(from_csv.questions[0])[1:] == ["Zero", "*$g$, downwards", "$g$, upwards"]
    assert [remark.reason for remark in from_csv.warnings] == [reasons.NO_KEY]


def test_a_zip_gives_a_sheet_its_images():
    bank = read(zipped({"q.csv": "Question,A,B,Answer,Image\nWhich?,x,y,A,Cart.png", "pictures/cart.png": png()}))
    assert bank.questions[0].stem == f"Which?\n\n![]({next(iter(bank.images))})"


def test_a_sheet_is_told_which_column_it_lacks():
    with pytest.raises(InputError, match="line 1: the header lacks correct"):
        read("Question,Choice A,Choice B\nWhich?,x,y")


words = st.text("ab1é =~#{}:\\%*_<>&[]()!.-+`|", min_size=1, max_size=12).map(lambda text: " ".join(f"x{text}".split()))


@given(words, st.lists(words, min_size=2, max_size=4))
def test_any_text_survives_escaping(stem, choices):
    expected = [stem, f"*{choices[0]}", *choices[1:]]
    escaped = [re.sub(r"[\\:#={}~]", r"\\\g<0>", text) for text in (stem, *choices)]
    gift = f"[plain]{escaped[0]} {{={' ~'.join(escaped[1:])} }}"
    aiken = "\n".join(
        [f"Q{stem}", *(f"{letter}) {text}" for letter, text in zip("ABCD", choices, strict=False)), "ANSWER: A"]
    )
    assert outline(read(gift).questions[0]) == expected
    assert outline(read(aiken).questions[0]) == [f"Q{stem}", *expected[1:]]


@given(st.lists(st.sampled_from([*'{}=~#\\:%\n,"<$', "::", "T", "A) ", "B) ", "ANSWER: A", "<p>", "50", "x", SHEET])))
def test_no_typing_crashes_a_reader(pieces):
    with suppress(InputError):
        bank = read("".join(pieces))
        assert bank.questions or bank.skipped
        assert all(question.stem and len(question.choices) > 1 for question in bank.questions)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (r"Half? {=\(\frac{1}{2}\) ~\(x = 2\)}", ["Half?", r"*\(\frac{1}{2}\)", r"\(x = 2\)"]),
        (r"Is $\sqrt{4}$ even? {~$x^{2}$ =yes}", [r"Is $\sqrt{4}$ even?", "$x^{2}$", "*yes"]),
        ("Which? {~$a =$b}", ["Which?", "$a", "*$b"]),
        ("Law? {=F=ma ~E=mc}", ["Law?", "*F=ma", "E=mc"]),
        ("Root? {\n~x = 1\n=x = 2\n}", ["Root?", "x = 1", "*x = 2"]),
        ("Tight? {~a=b~c}", ["Tight?", "a", "*b", "c"]),
        (
            "What does <b> do? {=<p> ~<br> ~</div> ~List<String>}",
            ["What does <b> do?", "*<p>", "<br>", "</div>", "List<String>"],
        ),
        (
            "[tex]x^2[/tex] {mlang fr}Vrai ?{mlang}".replace("{", r"\{").replace("}", r"\}") + "{T}",
            [r"\(x^2\) Vrai ?", "*True", "False"],
        ),
    ],
)
def test_gifts_signs_inside_a_text_are_text(source, expected):
    assert [outline(question) for question in read(source).questions] == [expected]


def test_gift_names_a_sign_that_it_cannot_place():
    assert [each.reason for each in read("Which? {=yes ~x = 2 ~no}").skipped] == [reasons.UNESCAPED_SIGN]
    assert [each.reason for each in read("Long? {=8 min#It is ~500 s. ~8 h}").warnings] == [reasons.SIGN_AS_CHOICE]


@pytest.mark.parametrize(
    ("content", "name"),
    [
        ("%PDF-1.4\n1. Which?\n*a. x\nb. y", "PDF"),
        ("{\\rtf1\\ansi {x=1}\n1. Which?\\par\n*a. x\\par\nb. y}", "RTF"),
        (b"\xd0\xcf\x11\xe0" + bytes(600), "DOC, XLS"),
        (zipped({"mimetype": "application/vnd.oasis.opendocument.text", "content.xml": "<a/>"}), "OpenDocument"),
        (zipped({"ppt/presentation.xml": "<a/>"}), "PowerPoint"),
        (zipped({"h5p.json": "{}"}), "H5P"),
        (zipped({"quiz.pdf": "%PDF-1.4"}), "PDF"),
        ("<!DOCTYPE html><p>Which?<br>", "HTML"),
        ("<problem><multiplechoiceresponse/></problem>", "Open edX"),
        ("<?xml version='1.0'?><hotpot-jquiz-file/>", "Hot Potatoes"),
        (":TYPE:MC:1:0:C\n:QUESTION:H\nWhich?\n:ANSWER1:100:H\nx", "WebCT"),
        ("\\documentclass{exam}\n\\begin{questions}\\question $x_{a=1}$ {}", "LaTeX"),
        ('[{"question": "Which?", "extra": {}}]', "JSON"),
        ("Which? {1:MULTICHOICE:=x~y}", "Cloze"),
    ],
    ids=lambda value: value if len(value) < 15 else "",
)
def test_another_format_is_refused_by_name(content, name):
    with pytest.raises(InputError, match=f"not read from this format: .*{name}"):
        read(content)
