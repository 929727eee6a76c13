"""D2L Brightspace's CSV: each row is one part of a question, named by its first cell."""

import unicodedata
from html import escape
from itertools import takewhile

from peerlight.formats.banks import reasons
from peerlight.formats.banks.reading import Answer, Reading, number
from peerlight.formats.banks.reasons import Unusable
from peerlight.formats.banks.sheets.cells import cell_text, unmarked
from peerlight.formats.wording import gettext, gettext_noop

# Rows that are read by name, or that hold nothing for a question here.
FIELDS = {"newquestion", "id", "title", "questiontext", "points", "pts", "difficulty", "image", "hint", "feedback"}
OTHER_TYPES = {
    "WR": gettext_noop("essay"),
    "LA": gettext_noop("essay"),
    "SA": gettext_noop("short answer"),
    "M": gettext_noop("matching"),
    "O": gettext_noop("ordering"),
}


def starts_question(cells: list[str]) -> bool:
    return len(cells) > 1 and _name(cells) == "newquestion"


def read_d2l(rows: list[tuple[int, list[str]]], reading: Reading) -> None:
    entries: list[tuple[int, list[list[str]]]] = []
    for line, cells in rows:
        if starts_question(cells):
            entries.append((line, []))
        if entries and not cells[0].startswith("//"):
            entries[-1][1].append([*cells, *[""] * 5])
    for line, parts in reading.each(entries):
        fields = {_name(cells): cells[1:] for cells in parts}
        stem, title = (unmarked(fields.get(name, [""])[0]) for name in ("questiontext", "title"))
        with reading.question(line, stem, title):
            _add(parts, fields, title, reading)


def _name(cells: list[str]) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", cells[0]))).lower()


def _add(parts: list[list[str]], fields: dict[str, list[str]], title: str, reading: Reading) -> None:
    if (kind := fields["newquestion"][0].upper()) == "MS":
        raise Unusable(reasons.SELECT_ALL)
    if kind not in ("MC", "TF"):
        raise Unusable(reasons.OTHER_TYPE, gettext(OTHER_TYPES[kind]) if kind in OTHER_TYPES else kind)
    answers = []
    for cells in parts:
        if _name(cells) == "option":
            if cells[3].upper() not in ("", "HTML"):
                raise Unusable(reasons.UNQUOTED_SEPARATOR, cells[3])
            answers.append(Answer(_text(cells[2:4], reading), number(cells[1] or "0"), _text(cells[4:], reading)))
        elif _name(cells) in ("true", "false"):
            answers.append(Answer(_name(cells).capitalize(), number(cells[1] or "0"), _text(cells[2:], reading)))
        elif _name(cells) not in FIELDS:
            reading.warn(reasons.ROW_LEFT_OUT, ", ".join(filter(None, cells)))
    if any(fields.get("hint", ())):
        reading.warn(reasons.HINTS_LEFT_OUT)
    image = fields.get("image", [""])[0]
    stem = [
        _text(fields.get("questiontext", []), reading),
        image and reading.text(f'<img src="{escape(image)}">', "html"),
    ]
    reading.add("\n\n".join(filter(None, stem)), answers, [_text(fields.get("feedback", []), reading)], label=title)


def _text(cells: list[str], reading: Reading) -> str:
    """A text's cell may be followed by one that says HTML. Any others are the rest of a text that had no quotes."""
    parts = [cell for at, cell in enumerate(takewhile(bool, cells)) if not (at and cell.upper() == "HTML")]
    if len(parts) > 1:
        reading.warn(reasons.CELLS_JOINED, parts[1])
    return cell_text(", ".join(parts), "html" if "HTML" in map(str.upper, cells[1:]) else "auto", reading)
