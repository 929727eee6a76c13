"""Sanitised HTML as a flat run of tags, text and whole equations.

The sanitiser writes balanced, fully quoted HTML. Wrapping only text and whole equations leaves that structure as it
is, so no tree is needed and the browser builds the same nodes that the offsets assume.
"""

import re
from collections.abc import Iterator
from html import escape, unescape
from typing import Literal, NamedTuple

TAG = re.compile(r"""<(/?)([a-zA-Z][^\s/>]*)(?:[^>"]|"[^"]*")*+>""")
MATH_TAG = re.compile(r"""<(/?)math\b(?:[^>"]|"[^"]*")*+>""")


class Token(NamedTuple):
    kind: Literal["open", "close", "text", "math"]
    value: str  # the characters of a text, otherwise the markup
    name: str = ""


def tokenise(html: str) -> Iterator[Token]:
    position = 0
    while tag := TAG.search(html, position):
        if tag.start() > position:
            yield Token("text", unescape(html[position : tag.start()]))
        if tag[2] == "math" and not tag[1]:
            position = _end_of_equation(html, tag.start())
            yield Token("math", html[tag.start() : position])
        else:
            position = tag.end()
            yield Token("close" if tag[1] else "open", tag[0], tag[2])
    if position < len(html):
        yield Token("text", unescape(html[position:]))


def escape_text(text: str) -> str:
    return escape(text, quote=False)


def _end_of_equation(html: str, start: int) -> int:
    depth = 0
    for tag in MATH_TAG.finditer(html, start):
        depth += -1 if tag[1] else 1
        if depth == 0:
            return tag.end()
    return len(html)
