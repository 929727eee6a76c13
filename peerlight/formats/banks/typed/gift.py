"""GIFT, read as Moodle reads it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from peerlight.formats.banks import reasons
from peerlight.formats.banks.model import MAX_CHOICES
from peerlight.formats.banks.reading import Answer, Reading, category_tags, number
from peerlight.formats.banks.reasons import Unusable
from peerlight.formats.maths import MATHS
from peerlight.formats.wording import gettext

# While a question is split up, an escaped character is held as a lone surrogate, which no decoded text contains.
_HELD = {character: chr(0xD800 + index) for index, character in enumerate("\\:#={}~n")}
_RELEASED = str.maketrans({held: character for character, held in _HELD.items()} | {_HELD["n"]: "\n"})
_HELD_IN_MATHS = str.maketrans({character: _HELD[character] for character in "#={}~"})
_ESCAPE = re.compile(r"\\([\\:#={}~n])")
_N_COMMAND = re.compile(
    _HELD["n"]
    + r"(?=(?:eq?|u|abla|ot|otin|eg|i|leq|geq|less|gtr|mid|parallel|exists|subseteq|[rR]ightarrow)(?![a-zA-Z]))"
)
_FORMAT = re.compile(r"\s*\[(html|plain|markdown|moodle)\]")
_WEIGHT = re.compile(r"\s*%(-?\d+(?:[.,]\d*)?)%")
_TRUTH = {"T": True, "TRUE": True, "F": False, "FALSE": False}
ANSWER_BLOCK = re.compile(r"(?<!\\)\{\s*(?:[=~#}]|(?:T|F|TRUE|FALSE)\s*[#}])", re.IGNORECASE)


@dataclass
class _Entry:
    line: int = 0
    lines: list[str] = field(default_factory=list)
    tags: list[str] = field(default_factory=list)


def read_gift(text: str, reading: Reading) -> None:
    for entry in reading.each(list(_entries(text))):
        source = _ESCAPE.sub(lambda match: _HELD[match[1]], "\n".join(entry.lines))
        name = ""
        if source.startswith("::") and "::" in source[2:]:
            name, _, source = source[2:].partition("::")
        name, source = name.translate(_RELEASED), source.strip()
        with reading.question(entry.line, name or source[:100].translate(_RELEASED)):
            try:
                _add(source, name, entry.tags, reading)
            except Unusable:
                # Moodle needs the braces and equals signs of LaTeX escaped, which few people remember.
                if len(source) > 20_000 or (forgiven := _hold_maths(source)) == source:
                    raise
                _add(forgiven, name, entry.tags, reading)


def _entries(text: str) -> Iterator[_Entry]:
    entry = _Entry()
    category: list[str] = []
    for line_number, line in enumerate([*map(str.strip, text.split("\n")), ""], start=1):
        starts_another = line.startswith(("::", "$CATEGORY:")) and entry.lines and entry.lines[-1].endswith("}")
        if entry.lines and (not line or starts_another):
            yield _Entry(entry.line, entry.lines, entry.tags + category)
            entry = _Entry()
        if line.startswith("//"):
            entry.tags += re.findall(r"\[tag:([^\[\]]+)\]", line)
        elif line.startswith("$CATEGORY:"):
            category = category_tags(line.removeprefix("$CATEGORY:"))
        elif line:
            entry.line = entry.line or line_number
            entry.lines.append(line)


def _hold_maths(source: str) -> str:
    return MATHS.sub(lambda maths: maths[0].translate(_HELD_IN_MATHS), source)


def _add(source: str, name: str, tags: list[str], reading: Reading) -> None:
    start, end = source.find("{"), source.find("}")
    if start == end:
        raise Unusable(reasons.OTHER_TYPE, "description")
    if not 0 <= start < end:
        raise Unusable(reasons.BRACES)
    block, after = source[start + 1 : end], source[end + 1 :]
    if ANSWER_BLOCK.search(after):
        raise Unusable(reasons.TWO_ANSWER_BLOCKS)
    block, _, general = block.rpartition("####") if "####" in block else (block, "", "")
    stem = source[:start] + (f"_____{after}" if after else "")
    kind = match[1] if (match := _FORMAT.match(stem)) else "moodle"
    answers = _answers(block.strip(), kind, reading)
    reading.add(_text(stem, kind, reading), answers, [_text(general, kind, reading)], label=name, tags=tags)


def _answers(block: str, kind: str, reading: Reading) -> list[Answer]:
    if not block or block.startswith("#"):
        raise Unusable(reasons.OTHER_TYPE, gettext("numerical") if block else gettext("essay"))
    if "~" not in block:
        verdict, if_wrong, if_right = [*block.split("#", 2), "", ""][:3]
        if (truth := _TRUTH.get(verdict.strip().upper())) is None:
            raise Unusable(reasons.OTHER_TYPE, gettext("matching") if "->" in block else gettext("short answer"))
        return [
            Answer(str(value), value == truth, _text(if_right if value == truth else if_wrong, kind, reading))
            for value in (True, False)
        ]
    if block.count("~") + block.count("=") > 2 * MAX_CHOICES:
        raise Unusable(reasons.TOO_MANY_CHOICES)
    answers = [_answer(part, kind, reading) for part in re.split("(?=[=~])", block) if part]
    if "=" not in block and any(answer.credit > 0 for answer in answers):
        raise Unusable(reasons.SELECT_ALL)
    return answers


def _answer(part: str, kind: str, reading: Reading) -> Answer:
    credit, part = 100.0 * part.startswith("="), part.lstrip("=~")
    if weight := _WEIGHT.match(part):
        credit, part = number(weight[1]), part[weight.end() :]
    text, _, feedback = part.partition("#")
    return Answer(_text(text, kind, reading), credit, _text(feedback, kind, reading))


def _text(text: str, kind: str, reading: Reading) -> str:
    if match := _FORMAT.match(text):
        kind, text = match[1], text[match.end() :]
    text = text.replace(_HELD["\\"], "\\")
    if _HELD["n"] in text:  # in maths, \neq is not a line break
        text = MATHS.sub(lambda maths: _N_COMMAND.sub(r"\\n", maths[0]), text)
    return reading.text(text.translate(_RELEASED), "auto" if kind == "moodle" else kind)
