"""text2qti: Markdown, where each part starts with its sign and goes on in indented lines."""

import re
from dataclasses import dataclass, field
from textwrap import dedent

from peerlight.formats.banks import reasons
from peerlight.formats.banks.reading import Answer, Reading, marked
from peerlight.formats.banks.reasons import Unusable
from peerlight.formats.maths.running_text import MATHS
from peerlight.formats.wording import gettext, gettext_noop

_SIGN = re.compile(
    r"(?:(?P<question>\d+\.)|(?P<choice>\*?[a-zA-Z]\))|(?P<feedback>\.\.\.|[-+!])|(?P<tick>\[[ *]?\])"
    r"|(?P<numerical>=)|(?P<short>\*))(?:[ \t]+|$)|(?P<essay>_{3,}\s*$)|(?P<upload>\^{3,}\s*$)"
    r"|(?P<group>(?:END_)?GROUP\s*$)|(?P<setting>(?i:quiz title|quiz description|title|points|text title|text"
    r"|shuffle answers|show correct answers|one question at a time|can't go back|pick|points per question"
    r"|solutions pick|feedback is solution|solutions sample groups|solutions randomize groups)):[ \t]*"
)
_OWN_SIGNS = re.compile(
    r"^(?:(?i:quiz title|quiz description|shuffle answers):|(?:END_)?GROUP\s*$|\.\.\.[ \t]|\[\*\][ \t])", re.MULTILINE
)
_MARKDOWN = re.compile(
    r"`[^`\n]+`|```|\*\*\w[^*\n]*\*\*|!\[[^\[\]\n]*\]\(|\\(?:SI|si|num)\{|(?<!\S)\*[^\W\d][^*\n)]*\w\*"
)
_COMMENT = re.compile(r"^COMMENT\s*$(?:(?!^COMMENT).)*?^END_COMMENT|^%[^\n]*", re.MULTILINE | re.DOTALL)
_PROGRAM = re.compile(r"^```+ *\{[^}\n]*\.run\b.*\n(?:(?!```).*\n)*+```+", re.MULTILINE)
_UNITS = re.compile(r"\\SI\{[^{}]*\}\{[^{}]*\}|\\(?:si|num)\{[^{}]*\}")
OTHER_TYPES = {
    "numerical": gettext_noop("numerical"),
    "short": gettext_noop("short answer"),
    "essay": gettext_noop("essay"),
    "upload": gettext_noop("file upload"),
}


@dataclass
class _Part:
    line: int
    kind: str
    sign: str
    lines: list[str] = field(default_factory=list)

    @property
    def text(self) -> str:
        return f"{self.lines[0]}\n{dedent(chr(10).join(self.lines[1:]))}".strip()


def is_text2qti(text: str) -> bool:
    """Without a sign of its own or any Markdown, it is read as typed, where the stars in 2*3*4 stay."""
    if not (_OWN_SIGNS.search(text) or _MARKDOWN.search(text) or _PROGRAM.search(text)):
        return False
    parts = _parts(text)
    kinds = {part.kind for part in parts}
    is_keyed = any("*" in part.sign for part in parts) or kinds & OTHER_TYPES.keys()
    has_strays = any(part.kind == "stray" for part in parts)
    return bool(
        "question" in kinds and is_keyed and not (has_strays and not _OWN_SIGNS.search(text))
    ) and not re.search(r"(?m)^\*?[a-zA-Z]\.\s|^ANSWER:", text)


def read_text2qti(text: str, reading: Reading) -> None:
    settings: dict[str, str] = {}
    entries: list[tuple[str, list[_Part]]] = []
    is_in_question = False
    for part in _parts(text):
        if part.kind == "question":
            entries.append((settings.pop("title", ""), []))
        is_in_question = part.kind == "question" or (is_in_question and part.kind not in ("setting", "group"))
        if is_in_question:
            entries[-1][1].append(part)
        elif part.kind == "setting" and part.sign.lower() != "text":
            settings[part.sign.lower()] = part.text
        elif part.kind != "group":
            with reading.question(part.line, part.text):
                reading.warn(reasons.STRAY_TEXT)
    for program in _PROGRAM.finditer(text):
        with reading.question(text.count("\n", 0, program.start()) + 1, program[0]):
            raise Unusable(reasons.MADE_BY_PROGRAM)
    shuffles = settings.get("shuffle answers", "").lower() == "true"
    for title, parts in reading.each(entries):
        with reading.question(parts[0].line, parts[0].text, title, banks=[settings.get("quiz title", "")]):
            _add(parts, title, shuffles, reading)


def _parts(text: str) -> list[_Part]:
    for pattern in (_PROGRAM, _COMMENT):
        text = pattern.sub(lambda hidden: "\n" * hidden[0].count("\n"), text)
    parts: list[_Part] = []
    for number, line in enumerate(dedent(text).split("\n"), start=1):
        if (sign := _SIGN.match(line)) and (kind := sign.lastgroup):
            parts.append(_Part(number, kind, sign[kind], [line[sign.end() :]]))
        elif line[:1].strip():
            parts.append(_Part(number, "stray", "", [line]))
        elif parts:
            parts[-1].lines.append(line.expandtabs(4))
    return parts


def _add(parts: list[_Part], title: str, shuffles: bool, reading: Reading) -> None:
    answers: list[Answer] = []
    feedback: list[str] = []
    stem = [parts[0].text]
    for part in parts[1:]:
        if part.kind == "tick":
            raise Unusable(reasons.SELECT_ALL)
        if part.kind in OTHER_TYPES:
            raise Unusable(reasons.OTHER_TYPE, gettext(OTHER_TYPES[part.kind]))
        if part.kind == "choice":
            answers.append(Answer(_text(part.text, reading), part.sign.startswith("*")))
        elif part.kind == "stray" and not answers and not feedback:
            stem.append(part.text)
        elif part.kind == "stray":
            reading.warn(reasons.STRAY_TEXT, part.text)
        elif part.sign == "..." and answers:
            answers[-1].feedback = _text(part.text, reading)
        else:
            feedback.append(marked("✗", _text(part.text, reading)) if part.sign == "-" else _text(part.text, reading))
    if answers and not any(answer.credit for answer in answers):
        raise Unusable(reasons.NO_ANSWER_LINE)
    reading.add(_text("\n".join(stem), reading), answers, feedback, label=title, shuffles=shuffles)


def _text(markdown: str, reading: Reading) -> str:
    """Units may stand outside maths there, and an image may be followed by its size."""
    if _UNITS.search(markdown):
        outside = re.compile(rf"{MATHS.pattern}|`[^`]*`|(?P<unit>{_UNITS.pattern})", re.DOTALL)
        markdown = outside.sub(lambda match: rf"\({match[0]}\)" if match["unit"] else match[0], markdown)
    return reading.text(re.sub(r"(?<=\))\{(?:[#.]|width=|height=)[^{}]*\}", "", markdown), "markdown")
