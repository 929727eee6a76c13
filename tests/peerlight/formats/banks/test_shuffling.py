from collections import Counter

import pytest

from peerlight.formats.banks import reasons
from peerlight.formats.banks.from_markdown import to_text
from tests.banks import outline, read, zipped

GASES = ["Iron", "Neon", "Argon", "Xenon"]
STEMS = [f"Which is metal number {n}?" for n in range(40)]


def moodle(choices, feedback="", shuffle="true"):
    answers = "".join(
        f'<answer fraction="{100 * (not at)}"><text>{text}</text>'
        f"<feedback><text>{feedback or f'On {at}.'}</text></feedback></answer>"
        for at, text in enumerate(choices)
    )
    questions = "".join(
        f'<question type="multichoice"><questiontext><text>{stem}</text></questiontext>'
        f"<shuffleanswers>{shuffle}</shuffleanswers>{answers}</question>"
        for stem in STEMS
    )
    return f"<quiz>{questions}</quiz>"


def qti1(asks="", holder='assessment ident="quiz" title="Week 1"'):
    labels = "".join(
        f'<response_label ident="{text}" rshuffle="{"No" if text == "Xenon" else "Yes"}">{text}</response_label>'
        for text in GASES
    )
    items = "".join(
        f"<item><presentation><mattext>{stem}</mattext><response_lid><render_choice {asks}>{labels}</render_choice>"
        "</response_lid></presentation><respcondition><conditionvar><varequal>Iron</varequal></conditionvar>"
        "<setvar>1</setvar></respcondition></item>"
        for stem in STEMS
    )
    return f"<questestinterop><{holder}>{items}</{holder.split()[0]}></questestinterop>"


def qti2(stem):
    choices = "".join(
        f'<simpleChoice identifier="{text}" fixed="{str(text == "Xenon").lower()}">{text}</simpleChoice>'
        for text in GASES
    )
    return (
        '<assessmentItem><responseDeclaration identifier="R"><correctResponse><value>Iron</value></correctResponse>'
        f'</responseDeclaration><itemBody>{stem}<choiceInteraction responseIdentifier="R" shuffle="true">{choices}'
        "</choiceInteraction></itemBody></assessmentItem>"
    )


CANVAS = {"quiz/quiz.xml": qti1(), "quiz/assessment_meta.xml": "<quiz><shuffle_answers>true</shuffle_answers></quiz>"}


def places_of_key(bank):
    return Counter(outline(question).index("*Iron") for question in bank.questions)


@pytest.mark.parametrize(
    ("source", "places"),
    [
        (moodle(GASES), 4),
        (qti1('shuffle="Yes"'), 3),
        (zipped(CANVAS), 3),
        (zipped({f"{at}.xml": qti2(stem) for at, stem in enumerate(STEMS)}), 3),
        ("Shuffle answers: true\n" + "".join(f"1. {stem}\n*a) Iron\nb) Neon\nc) Argon\n" for stem in STEMS), 3),
    ],
    ids=["moodle", "qti1", "canvas", "qti2", "text2qti"],
)
def test_keys_spread_over_the_places_that_are_not_fixed(source, places):
    bank = read(source)
    assert sorted(places_of_key(bank)) == list(range(1, places + 1))
    assert bank.warnings[0].reason == reasons.SHUFFLED
    assert bank.questions == read(source).questions


def test_a_file_that_does_not_ask_keeps_its_order_and_is_told_of_its_keys():
    bank = read(moodle(GASES, shuffle="false"))
    assert (places_of_key(bank), [each.reason for each in bank.warnings]) == ({1: 40}, [reasons.KEYS_IN_ONE_PLACE])


def test_feedback_follows_its_choice():
    for question in read(moodle(GASES)).questions:
        expected = [
            f"{letter}. On {GASES.index(each.text)}." for letter, each in zip("ABCD", question.choices, strict=True)
        ]
        assert to_text(question.expert_explanation).split("\n") == expected


def test_a_question_in_a_quiz_and_in_a_bank_is_one_question():
    bank = read(zipped(CANVAS | {"bank.xml": qti1(holder='objectbank title="Metals"')}))
    assert bank.questions[:40] == bank.questions[40:]
    assert bank.questions[0].tags == ["metals", "week 1"]


def moves(choices, feedback=""):
    return any(origin.unshuffled for origin in read(moodle(choices, feedback)).origins)


@pytest.mark.parametrize(
    "choices",
    [
        *(
            [*GASES[:3], last]
            for last in (
                *("All of the above", "None of these", "Both A and B", "(a) and (c)", "A, B and C", "Neither"),
                *("Toutes ces réponses", "Aucune des réponses précédentes", "The first two options", "B only"),
                *("Both 1 and 2", "a et b", "Same as in A, but colder", "All the above are correct"),
            )
        ),
        ["2 m", "10 m", "1,000 m", "It cannot be known"],
        ["0,5", "0,25", "0,125"],
        ["1/4", r"\(\frac{1}{2}\)", "1"],
        ["10⁻³", "10<sup>2</sup>".replace("<", "&lt;"), r"\(2 \times 10^{3}\)"],
        ["−5 N", "Zero", "5 N"],
        ["Graph A", "Graph B", "Graph C"],
        ["I only", "II only", "I and II"],
        ["True", "False"],
        ["Strongly agree", "Agree", "Disagree"],
    ],
    ids=str,
)
def test_what_depends_on_order_is_left_alone(choices):
    assert not moves(choices)


@pytest.mark.parametrize(
    "feedback", ["Option B is a gas.", "The answer is A.", "So C is wrong.", "The last choice is rare."]
)
def test_feedback_that_names_a_place_keeps_the_order(feedback):
    assert not moves(GASES, feedback)


@pytest.mark.parametrize(
    "choices", [["5", "20", "10"], ["A metal and a gas", "Above the line", "E. coli"], ["H2O", "CO2", "NH3"]], ids=str
)
def test_other_choices_move(choices):
    assert moves(choices)
