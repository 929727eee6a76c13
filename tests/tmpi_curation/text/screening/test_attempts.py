"""The texts are model-written."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tmpi_curation.text.screening.attempts import find_non_attempt
from tmpi_curation.text.screening.reasons import Reason
from tmpi_curation.text.screening.rules import check_rules

QUESTION = "A cart rolls down a ramp with no friction. What happens to its acceleration if its mass is doubled?"
CHOICES = ["It doubles", "It stays the same as before", "It is halved"]
PEER = "Gravity pulls twice as hard on twice the mass, but it also has twice the inertia, so nothing changes."
EXPERT = "Weight and inertia grow together, and their ratio is g."

ATTEMPTS = [
    *("F=ma so a=F/m", "Inertia", "a ∝ 1/m", "↑", "42", "AaBb x aabb", "aabb", "NaCl", "AUGGCCUUAGC", "pH", "sqrt"),
    *("It makes sense", "I used the formula", "B and C are both true", "heavier = faster", "mgsintheta"),
    *("not sure, inertia", "not sure heavier falls faster", "idk maybe gravity", "We don't know the angle"),
    *("I guessed, since it can't be B or C", "gravity asdf", "the mass cancels, you idiot", "teh mas cansels"),
    *("A cart rolls down a ramp with no friction", "no friction", f"{QUESTION} a=F/m", f"{QUESTION} Mass cancels."),
    "It stays the same as before because of inertia",
    "Great question! The mass cancels. Let me know if you'd like more!",
    *("the mass cancels out " * 4, "depth " * 10, "AB Ab aB ab", "Werte"),
    *(
        "La masse se simplifie",
        "质量被约掉了",
        "惯",
        "масса сокращается",
        "الكتلة تختصر",
        "no sé",
        "la masa se cancela",
    ),
    *("przyspieszenie bezwzgledne", "bezwładność", "Schwerkraft", "khoi luong triet tieu", "disgyrchiant yw"),
    *("zrychleni je stejne", "tyngdkraft", "kutle sadelesir", "kiihtyvyys pysyy", "nguvu ya mvutano", "gyorsulas"),
]
NON_ATTEMPTS = {
    Reason.BLANK: ["", " \n", "...", "-", "?", "🙂", "\u200b"],
    Reason.GIBBERISH: [
        *("asdf", "ASDF", "asd", "asdf asdf", "asdfghjkl", "qwerty", "sdkfjh wqpzx", "jkjkjkjk", "fjdksla", "aaaaaa"),
        *("xxx", "12345", "asdfasdf", "asdf jkl;", "because sdfkjhsdf", "blah " * 6, "Lorem ipsum dolor sit amet"),
    ],
    Reason.GIVING_UP: [
        *("idk", "IDK lol", "I don’t know", "no idea", "just guessing, sorry", "I guessed B", "Je ne sais pas."),
        *("I have no idea why the cart speeds up", "I don't know how to do this", "aucune idée", "fuck this"),
        "I don't understand this topic",
    ],
    Reason.NO_REASONING: ["x", "B", "n/a", "because", "just because", "ok", "parce que"],
    Reason.QUESTION_COPIED: [
        *(QUESTION, f"{QUESTION.upper()} I think B", "What happens to its acceleration if its mass is doubled"),
        "it stays the same as before.",
    ],
}


@pytest.mark.parametrize("text", ATTEMPTS)
def test_anything_that_could_be_an_attempt_is_one(text):
    assert find_non_attempt(text, QUESTION, CHOICES) is None


@pytest.mark.parametrize(("reason", "text"), [(why, text) for why, texts in NON_ATTEMPTS.items() for text in texts])
def test_a_plain_non_attempt(reason, text):
    assert find_non_attempt(text, QUESTION, CHOICES) == reason


@pytest.mark.parametrize("check", [find_non_attempt, check_rules])
def test_the_question_pasted_with_its_short_choices(check):
    pasted = f"{QUESTION}\nA\nIt doubles\nB\nIt stays the same as before\nC\nIt is halved"
    assert check(pasted, QUESTION, CHOICES) == Reason.QUESTION_COPIED
    assert check(f"{pasted}\nThe force doubles too.", QUESTION, CHOICES) is None


def test_one_word_can_answer_an_open_question():
    assert find_non_attempt("No", "Does the mass matter?", [""]) is None


@pytest.mark.parametrize(
    "text",
    [
        *(PEER, EXPERT.upper(), f"I think that {PEER}", PEER[:46], f"{PEER[:46]} {EXPERT}"),
        PEER.replace("pulls", "tugs").replace("nothing", "little"),
    ],
)
def test_what_was_shown_cannot_be_handed_back(text):
    assert find_non_attempt(text, QUESTION, CHOICES, [PEER, EXPERT]) == Reason.PEER_COPIED


@pytest.mark.parametrize(
    "text",
    [
        *("Inertia", "Twice the mass means twice the pull and twice the inertia, and these cancel."),
        f"{EXPERT} I had forgotten that a heavier cart is also harder to speed up.",
    ],
)
def test_the_same_idea_in_their_own_words_is_an_attempt(text):
    assert find_non_attempt(text, QUESTION, CHOICES, [PEER, EXPERT, "Inertia"]) is None


@given(st.text(max_size=200), st.permutations(CHOICES))
def test_a_reason_counts_whatever_comes_before_it(text, choices):
    assert find_non_attempt(text, QUESTION, choices) == find_non_attempt(text, QUESTION, CHOICES)
    assert find_non_attempt(f"{text}. Gravity scales with inertia", QUESTION, choices) is None
