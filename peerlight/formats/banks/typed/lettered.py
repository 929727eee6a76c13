"""Aiken: a question, lettered choices, then "ANSWER: B"."""

import re
from dataclasses import dataclass, field

from peerlight.formats.banks import reasons
from peerlight.formats.banks.reading import Answer, Reading
from peerlight.formats.banks.reasons import Unusable

ANSWER_LINE = re.compile(r"^[^\S\n]*(?:answer|réponse)[^\S\n]*:(.*)", re.IGNORECASE | re.MULTILINE)
# Moodle's own form, and the looser "a) …" and "(a) …", which need their space.
CHOICE_LINE = re.compile(r"^[^\S\n]*(?:([A-Z])[.)]|\(?([A-Za-z])[.)]\s)(.*)", re.MULTILINE)


@dataclass
class _Entry:
    line: int
    stem: list[str] = field(default_factory=list)
    choices: list[tuple[str, str]] = field(default_factory=list)
    key: str | None = None


def read_aiken(text: str, reading: Reading) -> None:
    for entry in reading.each(_entries([line.strip() for line in text.split("\n")])):
        with reading.question(entry.line, entry.stem[0] if entry.stem else ""):
            _add(entry, reading)


def _entries(lines: list[str]) -> list[_Entry]:
    filled = [(number, line) for number, line in enumerate(lines, start=1) if line]
    letters = [_letter(line) for _, line in filled] + [""]
    entries: list[_Entry] = []
    for index, (number, line) in enumerate(filled):
        if not entries or entries[-1].key is not None:
            entries.append(_Entry(number))
        entry, letter = entries[-1], letters[index]
        if answer := ANSWER_LINE.match(line):
            entry.key = answer[1].strip()
        # A question may itself start like a choice, as in "E. coli is…" or "A. Einstein said…".
        elif letter and (entry.choices or (letter == "A" and letters[index + 1] != "A")):
            entry.choices.append((letter, CHOICE_LINE.sub(r"\3", line)))
        elif entry.choices and lines[number - 2] and letters[index + 1] != "A":
            entry.choices[-1] = (entry.choices[-1][0], f"{entry.choices[-1][1]} {line}")  # a wrapped line
        elif entry.choices:
            entries.append(_Entry(number, [line]))
        else:
            entry.stem.append(line)
    return entries


def _letter(line: str) -> str:
    return (match[1] or match[2]).upper() if (match := CHOICE_LINE.match(line)) else ""


def _add(entry: _Entry, reading: Reading) -> None:
    letters = [letter for letter, _ in entry.choices]
    if not entry.stem:
        raise Unusable(reasons.NO_STEM)
    if entry.key is None:
        raise Unusable(reasons.NO_ANSWER_LINE)
    if len(letters) < 2:
        raise Unusable(reasons.TOO_FEW_CHOICES)
    if len(set(letters)) < len(letters):
        raise Unusable(reasons.LETTERS_OUT_OF_ORDER)
    key = entry.key.upper()
    if re.fullmatch(r"[A-Z](?:(?:[\s,;&]|AND|ET)+[A-Z])+\.?", key):
        raise Unusable(reasons.SELECT_ALL)
    if not (named := re.match(r"\(?([A-Z])(?:$|[.)\s])", key)) or named[1] not in letters:
        raise Unusable(reasons.UNKNOWN_KEY, entry.key)
    answers = [Answer(reading.text(text, "plain"), letter == named[1]) for letter, text in entry.choices]
    reading.add(reading.text("\n".join(entry.stem), "plain"), answers)
