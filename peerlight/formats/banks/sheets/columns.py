"""Questions in a spreadsheet, one to a row."""

import re
from string import ascii_lowercase

from peerlight.formats.banks import reasons
from peerlight.formats.banks.reading import Answer, Reading
from peerlight.formats.banks.reasons import Unusable
from peerlight.formats.tables import parse_table
from peerlight.formats.wording import gettext_noop as _

ALIASES = {
    "question": ("question text", "stem", "prompt", "énoncé"),
    "correct": ("correct answer", "correct choice", "correct option", "answer", "key", "bonne réponse", "réponse"),
    "explanation": ("feedback", "rationale", "explication", "rétroaction"),
    "title": ("titre",),
    "tags": ("tag", "topic", "category", "étiquettes", "mots-clés"),
    "bloom": ("bloom level", "niveau de bloom"),
    "image": ("picture", "figure"),
} | {
    f"choice {letter}": (
        letter,
        *(f"{word} {mark}" for word in ("choice", "option", "answer", "choix", "réponse") for mark in (letter, number)),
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


def read_sheet(data: bytes, source: str, reading: Reading) -> None:
    table = parse_table(source, data, REQUIRED, [column for column in ALIASES if column not in REQUIRED], ALIASES)
    for row in reading.each(range(len(table))):
        with reading.question(table.lines[row], table["question"][row]):
            _add({column: cells[row] for column, cells in table.columns.items()}, reading)


def _add(cells: dict[str, str], reading: Reading) -> None:
    texts = {letter: text for letter in ascii_lowercase if (text := cells[f"choice {letter}"])}
    if not cells["question"]:
        raise Unusable(reasons.NO_STEM)
    if len(texts) < 2:
        raise Unusable(reasons.TOO_FEW_CHOICES)
    if cells["bloom"] not in ("", *"123456"):
        raise Unusable(reasons.BAD_BLOOM, cells["bloom"])
    key = _key(cells["correct"], texts)
    image = cells["image"].replace('"', "%22")
    stem = [reading.text(cells["question"], "plain"), image and reading.text(f'<img src="{image}">', "html")]
    reading.add(
        "\n\n".join(filter(None, stem)),
        [Answer(reading.text(text, "plain"), letter == key) for letter, text in texts.items()],
        [reading.text(cells["explanation"], "plain")],
        title=cells["title"],
        tags=re.split("[,;]", cells["tags"]),
        bloom=int(cells["bloom"]) if cells["bloom"] else None,
    )


def _key(cell: str, texts: dict[str, str]) -> str:
    """The letter of the choice that a cell names by its letter, its text or its number."""
    named = re.sub(r"^(?:choice|option|choix) |^\((?=.\)$)|(?<=^.)[.)]$|(?<=^\(.)\)$", "", cell.casefold())
    if not cell or named in texts:
        return named
    meanings = [letter for letter, text in texts.items() if text == cell]
    meanings = meanings or [letter for letter, text in texts.items() if text.casefold() == cell.casefold()]
    meanings += [letter for letter in texts if named.removesuffix(".0") == str(ascii_lowercase.index(letter) + 1)]
    if len(set(meanings)) == 1:
        return meanings[0]
    if meanings:
        raise Unusable(reasons.AMBIGUOUS_KEY, cell)
    if re.fullmatch(r"\w(?:(?:[\s,;&/+]|and|et)+\w)+", named):
        raise Unusable(reasons.SELECT_ALL)
    raise Unusable(reasons.UNKNOWN_KEY, cell)
