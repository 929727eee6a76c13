"""Paint ranges of the canonical text into the stored HTML as `<mark>` elements."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Mapping
from html import escape
from typing import NamedTuple

from highlights.anchoring.tokens import escape_text, tokenise

SENTENCE_SPAN = re.compile(r'<span data-s="(\d+)">')


class Mark(NamedTuple):
    start: int
    end: int
    attributes: Mapping[str, object]  # values are escaped; names must come from code, not from users


def paint(stored_html: str, marks: Iterable[tuple[int, int, Mapping[str, object]]]) -> str:
    """The stored HTML with marks. Where ranges overlap their marks nest, the later in the list innermost.

    A range becomes several `<mark>` elements where it crosses markup or another range. They add no text, so offsets
    in the painted page are those of the stored HTML.
    """
    brush = _Brush([Mark(*mark) for mark in marks])
    output = []
    position, sentence, inside = 0, 0, False
    for token in tokenise(stored_html):
        if token.kind in ("open", "close"):
            span = SENTENCE_SPAN.fullmatch(token.value)
            inside = span is not None
            if span and int(span[1]) != sentence:
                position, sentence = position + 1, int(span[1])
            output.append(token.value)
        elif not inside:
            # The space between two sentences is painted only by a range that carries on past it.
            is_gap = token.value == " " and position > 0 and output[-1] == "</span>"
            output.append(brush.wrap(" ", position) if is_gap else _markup(token.kind, token.value))
        elif token.kind == "math":
            output.append(brush.wrap(token.value, position))
            position += 1
        else:
            output.append(brush.wrap_text(token.value, position))
            position += len(token.value)
    return "".join(output)


def _markup(kind: str, value: str) -> str:
    return escape_text(value) if kind == "text" else value


class _Brush:
    """The marks' tags for each stretch between two range edges."""

    def __init__(self, marks: list[Mark]) -> None:
        toggled = defaultdict(set)
        for index, mark in enumerate(marks):
            if mark.start < mark.end:
                toggled[mark.start].add(index)
                toggled[mark.end].add(index)
        tags = [_opening_tag(mark.attributes) for mark in marks]
        self.edges = sorted(toggled)
        self.stretches = [("", "")]
        active: set[int] = set()
        for edge in self.edges:
            active ^= toggled[edge]
            self.stretches.append(("".join(tags[index] for index in sorted(active)), "</mark>" * len(active)))

    def wrap(self, markup: str, position: int) -> str:
        opening, closing = self.stretches[bisect_right(self.edges, position)]
        return opening + markup + closing

    def wrap_text(self, text: str, start: int) -> str:
        end = start + len(text)
        inner_edges = self.edges[bisect_right(self.edges, start) : bisect_right(self.edges, end - 1)]
        return "".join(
            self.wrap(escape_text(text[left - start : right - start]), left)
            for left, right in zip([start, *inner_edges], [*inner_edges, end], strict=True)
        )


def _opening_tag(attributes: Mapping[str, object]) -> str:
    return "<mark" + "".join(f' {name}="{escape(str(value))}"' for name, value in attributes.items()) + ">"
