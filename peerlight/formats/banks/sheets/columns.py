"""Questions in a spreadsheet, one to a row: our template, Kahoot's, and others like them."""

import re
from string import ascii_lowercase

from peerlight.formats.banks import reasons
from peerlight.formats.banks.key_habits import KeyHabits
from peerlight.formats.banks.reading import Answer, Reading
from peerlight.formats.banks.reasons import Unusable
from peerlight.formats.banks.sheets.cells import DATE, cell_text, is_error, unmarked
from peerlight.formats.tables import Table, parse_table
from peerlight.formats.wording import gettext_noop as _

_CHOICE_WORDS = ("choice", "option", "answer", "choix", "réponse", "answer option", "alternative")
ALIASES = {
    "question": (
        *("question text", "stem", "prompt", "énoncé", "questions"),
        *(f"question max {length} characters" for length in (95, 120)),
    ),
    "correct": (
        *("correct answer", "correct choice", "correct option", "answer", "key", "bonne réponse", "réponse"),
        *("correct answers", "correct answers choose at least one", "answer key", "right answer", "réponse correcte"),
    ),
    "explanation": ("feedback", "rationale", "explication", "rétroaction", "answer explanation"),
    "title": ("titre",),
    "tags": ("tag", "topic", "category", "étiquettes", "mots-clés"),
    "bloom": ("bloom level", "niveau de bloom"),
    "image": ("picture", "figure", "image link"),
    "choice 0": tuple(f"{word} 0" for word in _CHOICE_WORDS),
} | {
    f"choice {letter}": (
        letter,
        *(f"{word} {mark}" for word in _CHOICE_WORDS for mark in (letter, number)),
        *(f"answer {number} max {length} characters" for length in (60, 75)),
    )
    for number, letter in enumerate(ascii_lowercase, start=1)
}
REQUIRED = ("question", "choice a", "choice b", "correct")
# A translation's headings must be among the aliases.
TEMPLATE: list[list[str]] = [
    [
        *(_("Question"), _("Choice A"), _("Choice B"), _("Choice C"), _("Choice D"), _("Choice E")),
        *(_("Correct"), _("Explanation"), _("Title"), _("Tags")),
    ],
    [
        _("A ball is thrown straight up. What is its acceleration at the top?"),
        *(_("Zero"), _("$g$, downwards"), _("$g$, upwards"), "", "", "B"),
        *(_("Gravity still acts while the ball is at rest."), _("Ball at the top"), _("kinematics, free fall")),
    ],
    [_("Which helps you more before a test?"), _("Rereading"), _("Solving problems"), *[""] * 5, _("Study habits"), ""],
]


def find_questions_table(source: str, content: bytes | list[list[str]]) -> Table:
    return parse_table(source, content, REQUIRED, [column for column in ALIASES if column not in REQUIRED], ALIASES)


def is_kahoot(table: Table) -> bool:
    return "at least one" in table.headings["correct"].lower() or "max" in table.headings["choice a"].lower()


def read_columns(table: Table, reading: Reading, values: Table | None = None, sheet: str = "") -> None:
    """`values` is the same table without its formatting. `sheet` is its name, where that is worth a tag."""
    rows = {line: cells for line, cells in _rows(table).items() if any(cells[column] for column in REQUIRED)}
    unformatted = _rows(values) if values else {}
    first_number = 0 if "choice 0" in table.headings else 1 if "1" in table.headings["choice a"] else None
    habits = KeyHabits([_key_and_choices(cells) for cells in rows.values()], first_number, is_kahoot(table))
    for line in reading.each(list(rows)):
        with reading.question(line, unmarked(rows[line]["question"]), sheet, banks=[sheet]):
            if (cells := unformatted.get(line)) and cells != rows[line]:
                reading.literally(
                    cells["question"] + _image(cells, reading), cells["explanation"], *_choices(cells).values()
                )
            _add(rows[line], habits, reading)


def _rows(table: Table) -> dict[int, dict[str, str]]:
    return {line: {name: cells[row] for name, cells in table.columns.items()} for row, line in enumerate(table.lines)}


def _choices(cells: dict[str, str]) -> dict[str, str]:
    texts = [cells[f"choice {letter}"] for letter in ascii_lowercase]
    texts = [cells["choice 0"], *texts] if cells["choice 0"] else texts
    return {letter: text for letter, text in zip(ascii_lowercase, texts, strict=False) if text}


def _key_and_choices(cells: dict[str, str]) -> tuple[str, dict[str, str]]:
    return unmarked(cells["correct"]), {letter: unmarked(text) for letter, text in _choices(cells).items()}


def _image(cells: dict[str, str], reading: Reading) -> str:
    address = unmarked(cells["image"]).replace('"', "%22")
    return address and reading.text(f'<img src="{address}">', "html")


def _add(cells: dict[str, str], habits: KeyHabits, reading: Reading) -> None:
    texts = _choices(cells)
    error = next(filter(is_error, [cells["question"], cells["correct"], *texts.values()]), "")
    if error and not all(map(is_error, texts.values())):  # which would be a question about spreadsheets
        raise Unusable(reasons.CELL_ERROR, error)
    if not cells["question"]:
        raise Unusable(reasons.NO_STEM)
    if len(texts) < 2:
        raise Unusable(reasons.TOO_FEW_CHOICES)
    if cells["bloom"] not in ("", *"123456"):
        raise Unusable(reasons.BAD_BLOOM, cells["bloom"])
    for text in texts.values():
        if DATE in text:
            reading.warn(reasons.CELL_IS_DATE, unmarked(text))
    key = cells["correct"] and habits.letter_for(*_key_and_choices(cells), reading)
    stem = [cell_text(cells["question"], "plain", reading), _image(cells, reading)]
    reading.add(
        "\n\n".join(filter(None, stem)),
        [Answer(cell_text(text, "plain", reading), letter == key) for letter, text in texts.items()],
        [cell_text(cells["explanation"], "plain", reading)],
        title=unmarked(cells["title"]),
        tags=re.split("[,;]", unmarked(cells["tags"])),
        bloom=int(cells["bloom"]) if cells["bloom"] else None,
    )
