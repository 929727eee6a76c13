import pytest

from peerlight.formats.banks.mydalite import BEST_PER_CHOICE, best_rationales
from peerlight.formats.errors import InputError
from peerlight.formats.spreadsheets import write_csv

HEADER = ["Student", "Student ID", "1st Ans", "Rationale", "Up", "Down", "2nd Ans", "Chosen Rationale", "Submitted"]
GOOD, LONG = "The two forces are a pair.", "It has more mass and it was moving faster before the crash."


def row(first, rationale, second="", chosen="", up=0, down=0, student="Learner"):
    return [student, "2045123", first, rationale, up, down, second, chosen, "2025-01-01"]


def test_those_that_persuaded_come_first_and_nothing_names_a_student():
    rows = [
        row("B", f"{LONG} Really."),
        row("A", LONG, "B", GOOD, student="Zorblat Quux"),
        row("A", "I agree with what Zorblat said in class."),
        row("A", "My number is 2045123 by the way."),
        row("A", "idk", "A", "I stick to my own rationale"),
        row("A", "Peers voted this one down.", down=2),
        row("A", LONG.upper()),
    ]
    assert best_rationales("a.csv", write_csv([HEADER, *rows]), 3) == [[LONG], [GOOD, f"{LONG} Really."], []]


def test_the_short_form_works_and_the_number_is_bounded():
    rows = [["Student", "1st Ans", "Rationale"], *(["x", 1, f"Reason number {n} is this."] for n in range(50))]
    assert [len(texts) for texts in best_rationales("a.csv", write_csv(rows), 2)] == [BEST_PER_CHOICE, 0]


def test_another_questions_file_is_refused():
    with pytest.raises(InputError, match=r"line 2.*another question"):
        best_rationales("a.csv", write_csv([HEADER, row("D", GOOD)]), 3)
