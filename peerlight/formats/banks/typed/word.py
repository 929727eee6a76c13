"""Questions typed in Word, whose lines keep their formatting, equations and pictures."""

import re
from collections.abc import Iterator, Sequence
from html import escape
from itertools import groupby, pairwise
from typing import NamedTuple

from lxml import html

from peerlight.formats.banks.code import divide_at_code
from peerlight.formats.banks.model import Remark
from peerlight.formats.banks.reading import Reading
from peerlight.formats.banks.typed.lettered import TypedText
from peerlight.formats.documents.bundles import Bundle
from peerlight.formats.documents.inline import BLOCKS, OBJECT, characters
from peerlight.formats.documents.trees import HEADINGS, HtmlElement, local_name
from peerlight.formats.documents.word.reading import word_as_html
from peerlight.formats.typed_questions import ANSWER, CHOICE, KEY_HEADING, NUMBER, Span, TypedChoice

EMPHASES = {"strong", "em", "u", "mark"}
_KEPT = {*EMPHASES, "sup", "sub", "s"}


class _Character(NamedTuple):
    text: str
    looks: tuple[str, ...]
    markup: str


def read_word_questions(bundle: Bundle, reading: Reading) -> bool:
    """Whether it has any."""
    document = word_as_html(bundle, typed_numbers=True)
    outer, reading.bundle = reading.bundle, bundle  # where its pictures are
    try:
        if (text := _WordText(document.body, reading)).has_questions:
            text.read()
            place = reading.file or reading.source
            reading.bank.warnings += [Remark(place, note) for note in dict.fromkeys(document.notes)]
    finally:
        reading.bundle = outer
    return text.has_questions


class _WordText(TypedText):
    def __init__(self, body: HtmlElement, reading: Reading) -> None:
        self.rich: list[list[_Character]] = []
        self.headings: list[str] = []
        heading = ""
        for is_heading, paragraph in _paragraphs(body):
            text = _text(paragraph)
            if is_heading and not any(each.match(text) for each in (NUMBER, KEY_HEADING)) and not text.endswith("?"):
                heading = text
                continue
            lines = [
                list(line) for is_break, line in groupby(paragraph, lambda each: each.text == "\n") if not is_break
            ]
            self.rich += [*lines, []]
            self.headings += [heading] * (len(lines) + 1)
        super().__init__(list(map(_text, self.rich)), reading)

    def line_number(self, index: int) -> int | None:
        return None

    def headings_over(self, index: int) -> list[str]:
        return [self.headings[index]]

    def standing_out(self, choices: Sequence[TypedChoice]) -> TypedChoice | None:
        looks = [
            EMPHASES.intersection(*(each.looks for each in self._characters(choice.text) if each.text.isalnum()))
            if any(each.text.isalnum() for each in self._characters(choice.text))
            else set()
            for choice in choices
        ]
        usual = set.intersection(*looks)
        odd = [choice for choice, each in zip(choices, looks, strict=True) if each - usual - {"em"}]
        return odd[0] if len(odd) == 1 else None

    def markdown(self, spans: Sequence[Span], *, is_choice: bool = False, is_subdued: bool = False) -> str:
        rows = [self._characters([span]) for span in spans]
        before, code, after = divide_at_code("\n".join(map(_text, rows)))
        if code and OBJECT not in code:
            start, end = len(before.splitlines()), len(rows) - len(after.splitlines())
            markup = f"{_html(rows[:start], False)}<pre>{escape(code)}</pre>{_html(rows[end:], False)}"
        else:
            markup = _html(rows, is_subdued)
        return self.reading.text(markup, "html")

    def _characters(self, spans: Sequence[Span]) -> list[_Character]:
        return [each for span in spans for each in self.rich[span.line][span.start : span.end]]


def _paragraphs(holder: HtmlElement) -> Iterator[tuple[bool, list[_Character]]]:
    """Each with whether it is a heading. A table is kept whole, unless it only lays out questions."""
    for block in holder:
        if block.tag in ("p", "pre", "figcaption", *HEADINGS) or block.tag not in BLOCKS:
            yield block.tag in HEADINGS, list(_inline(block, ()))
        elif block.tag == "table" and (entries := _key_list(block)):
            yield from ((False, [_Character(each, (), escape(each)) for each in line]) for line in entries)
        elif block.tag == "table" and not _lays_out_questions(block):
            yield False, [_whole(block)]
        elif block.tag == "tr" and (cells := [list(_paragraphs(cell)) for cell in block]):
            label: list[_Character] = []
            for _, paragraph in (each for cell in cells for each in cell):
                if _is_label(_text(paragraph)):  # in a cell of its own
                    label += [*paragraph, _Character(" ", (), " ")]
                elif paragraph:
                    yield False, label + paragraph
                    label = []
            yield False, label
        else:
            yield from _paragraphs(block)


def _key_list(table: HtmlElement) -> list[str]:
    """A table of numbers and their answers, in rows or in columns, as the lines that could have been typed."""
    cells = [[characters(cell).strip() for cell in row] for row in table.iter("tr")]
    before = table.getprevious()
    is_announced = before is not None and KEY_HEADING.fullmatch(characters(before).strip())
    if not is_announced and not any(ANSWER.fullmatch(f"{cell}:") for row in cells[:2] for cell in row):
        return []
    across = [pair for row in cells for pair in pairwise(row)]
    down = [pair for upper, lower in pairwise(cells) for pair in zip(upper, lower, strict=False)]
    for pairs in (across, down):
        entries = [f"{number.rstrip('.)')}. {key}" for number, key in pairs]
        if entries := [entry for entry in entries if re.fullmatch(r"(?i)\d+\. (?:[a-z]|true|false)", entry)]:
            return ["Answers:"] * (not is_announced) + entries
    return []


def _is_label(text: str) -> bool:
    return any(pattern.fullmatch(text) for pattern in (CHOICE, NUMBER, ANSWER))


def _lays_out_questions(table: HtmlElement) -> bool:
    texts = [characters(paragraph) for paragraph in table.iter("p")]
    return sum(bool(CHOICE.match(text)) for text in texts) > 1 or any(map(ANSWER.match, texts))


def _inline(element: HtmlElement, looks: tuple[str, ...]) -> Iterator[_Character]:
    if local_name(element) in ("math", "img"):
        yield _whole(element)
        return
    looks += (element.tag,) * (element.tag in _KEPT)
    yield from (_Character(each, looks, escape(each)) for each in ("\n" if element.tag == "br" else element.text or ""))
    for child in element:
        yield from _inline(child, looks)
        yield from (_Character(each, looks, escape(each)) for each in child.tail or "")


def _whole(element: HtmlElement) -> _Character:
    return _Character(OBJECT, (), html.tostring(element, encoding="unicode", with_tail=False))


def _text(row: Sequence[_Character]) -> str:
    return "".join(each.text for each in row)


def _html(rows: Sequence[Sequence[_Character]], is_subdued: bool) -> str:
    def run(looks: tuple[str, ...], markup: str) -> str:
        for tag in reversed(looks):
            if not is_subdued or tag not in EMPHASES - {"em"}:
                markup = f"<{tag}>{markup}</{tag}>"
        return re.sub("(</?)mark>", r"\1strong>", markup)

    runs = [
        [run(looks, "".join(c.markup for c in each)) for looks, each in groupby(row, lambda c: c.looks)] for row in rows
    ]
    return "".join(f"<div>{''.join(row).strip()}</div>" for row in runs)
