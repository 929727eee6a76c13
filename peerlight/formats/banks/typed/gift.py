"""GIFT, read as Moodle reads it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from peerlight.formats.banks import reasons
from peerlight.formats.banks.model import MAX_CHOICES
from peerlight.formats.banks.reading import Answer, Reading, category_tags, number
from peerlight.formats.banks.reasons import Unusable
from peerlight.formats.banks.recognising_again import ANY_EXPLANATION
from peerlight.formats.maths.running_text import MATHS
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
        opening = ANSWER_BLOCK.split(source[:5000], maxsplit=1)[0] or source[:5000]
        with reading.question(entry.line, opening.translate(_RELEASED), name):
            _add_forgivingly(source, name, entry.tags, reading)


def _add_forgivingly(source: str, name: str, tags: list[str], reading: Reading) -> None:
    """Moodle needs the braces and equals signs of LaTeX escaped, which few people remember."""
    spellings = [source]
    if len(source) <= 20_000:
        spellings = [MATHS.sub(_held_if_whole, source), source, MATHS.sub(_held, source)]
    problems = []
    for spelling in dict.fromkeys(spellings):
        try:
            _add(spelling, name, tags, reading)
        except Unusable as problem:
            problems.append(problem)
            reading.forget_warnings()
        else:
            if spelling != source or reading.origin.key_may_differ:
                _note_literal(source, reading)
            return
    raise problems[0]


def _note_literal(source: str, reading: Reading) -> None:
    before, _, rest = source.partition("{")
    block, _, after = rest.partition("}")
    answers = [part[1:].partition("#") for part in re.split("(?=[=~])", block.partition("####")[0])[1:]]
    stem = _FORMAT.sub("", before + (after and f"_____{after}"), count=1)
    choices = [_WEIGHT.sub("", text, count=1) for text, _, _ in answers]
    reading.origin.literal = [text.translate(_RELEASED) for text in (stem, ANY_EXPLANATION, *choices)]
    reading.origin.key_may_differ = True


def _entries(text: str) -> Iterator[_Entry]:
    entry = _Entry()
    category: list[str] = []
    for line_number, indented in enumerate([*map(str.rstrip, text.split("\n")), ""], start=1):
        line = indented.lstrip()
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
            entry.lines.append(indented if entry.lines else line)


def _held(maths: re.Match[str]) -> str:
    return maths[0].translate(_HELD_IN_MATHS)


def _held_if_whole(maths: re.Match[str]) -> str:
    """Not where the dollar signs may belong to two choices, as in {~$a =$b}."""
    text = maths[0]
    is_balanced = text.count("{") == text.count("}") and text.find("{") <= text.find("}")
    spans_choices = maths["inline"] and re.search(r"[~#]|=\$$", text)
    return _held(maths) if is_balanced and not spans_choices else text


def _add(source: str, name: str, tags: list[str], reading: Reading) -> None:
    start, end = source.find("{"), source.find("}")
    if start == end:
        raise Unusable(reasons.NO_ANSWER_BLOCK)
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
    parts = _split(block, reading)
    sign = re.search(r"\S{0,20}(?:\S=|[^\s#] = )\S{0,20}", block)
    if sign and sum(part.startswith("=") for part in parts) > 1 and re.search(r"\s[=~]\S", block):
        raise Unusable(reasons.UNESCAPED_SIGN, sign[0].translate(_RELEASED))
    answers = [_answer(part, kind, reading) for part in parts]
    if "=" not in block and any(answer.credit > 0 for answer in answers):
        raise Unusable(reasons.SELECT_ALL)
    return answers


def _split(block: str, reading: Reading) -> list[str]:
    """Moodle starts a choice at every = and ~. The layout can show that one is part of a text."""
    parts = [part for part in re.split("(?=[=~])", block) if part]
    starts_line = [at == 0 or parts[at - 1].rstrip(" \t").endswith("\n") for at in range(len(parts))]
    is_listed = sum(starts_line) > 1
    is_spaced = any(part[-1].isspace() for part in parts[:-1])
    has_other_key = any(
        part[0] == "=" and (starts_line[at] or (not is_listed and parts[at - 1][-1].isspace()))
        for at, part in enumerate(parts)
    )
    joined = parts[:1]
    for part, is_first in zip(parts[1:], starts_line[1:], strict=True):
        in_feedback, is_glued = "#" in joined[-1], not joined[-1][-1].isspace()
        if part[0] == "=":
            is_text = has_other_key and ((is_spaced and is_glued) or (is_listed and (in_feedback or part[1:2] == " ")))
        else:
            is_text = is_listed and (is_glued or (in_feedback and "#" not in part))
        if is_text and not is_first:
            reading.warn(reasons.SIGN_AS_TEXT, (joined[-1][-15:] + part[:15]).strip().translate(_RELEASED))
            reading.origin.key_may_differ = True
            joined[-1] += part
            continue
        follows_words = in_feedback and re.search(r"[^\W\d] $", joined[-1]) and "#" not in part
        if not is_first and re.match(r"~ ?\d", part) and (is_listed or follows_words):
            reading.warn(reasons.SIGN_AS_CHOICE, part.strip().translate(_RELEASED))
        joined.append(part)
    return joined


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
