"""Turn sanitised HTML into the stored HTML, with a span around each sentence, and its canonical text."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate, groupby, pairwise

from highlights.anchoring.boundaries import sentence_ranges
from highlights.anchoring.text import Sentence, Text, equation_character
from highlights.anchoring.tokens import Token, escape_text, tokenise
from peerlight.formats.maths.linear import SUPERSCRIPTS, linearise

INLINE = {
    *("a", "abbr", "b", "br", "cite", "code", "del", "em", "i", "img", "ins", "kbd", "mark", "q", "s", "small"),
    *("span", "strong", "sub", "sup", "u"),
}
WHITE_SPACE = re.compile(r"[ \t\n\r\f]+")
DISPLAYED = re.compile(r'<math[^>]*\sdisplay="block"')
NEW_SENTENCE = re.compile(r"\s+\(?[A-ZÀ-Ý]")
EXPONENT = re.compile(r"[0-9+\-−–, ]+")
SPACE = Token("text", " ")


def segment(html: str, language: str = "en", earlier: Text | None = None) -> tuple[str, Text]:
    """The HTML to store for a section's sanitised HTML, and its canonical text.

    A paragraph that was in the `earlier` text keeps its sentences, whichever rules found them.
    """
    reading = _Reading(language, _sentence_lengths(earlier) if earlier else {})
    run: list[Token] = []
    preformatted = 0
    for token in tokenise(html):
        if token.kind in ("text", "math") or token.name in INLINE:
            run.append(token)
            continue
        reading.add_run(run, preformatted=preformatted > 0)
        reading.html.append(token.value)
        run = []
        if token.name == "pre":
            preformatted += 1 if token.kind == "open" else -1
    reading.add_run(run, preformatted=preformatted > 0)
    return "".join(reading.html), Text("".join(reading.content), tuple(reading.sentences), tuple(reading.spellings))


def _sentence_lengths(text: Text) -> dict[str, list[int]]:
    """By each paragraph's characters. White space is not counted, since the canonical text evens it out."""
    paragraphs = (list(sentences) for _, sentences in groupby(text.sentences, key=lambda each: each.paragraph))
    parts = ([_squeezed(text.content[each.start : each.end]) for each in paragraph] for paragraph in paragraphs)
    return {"".join(sentences): list(map(len, sentences)) for sentences in parts}


def _ranges_of(paragraph: str, lengths: list[int]) -> list[tuple[int, int]]:
    visible = [at for at, character in enumerate(paragraph) if not character.isspace()]
    edges = pairwise(accumulate(filter(None, lengths), initial=0))
    return [(visible[start], visible[end - 1] + 1) for start, end in edges]


def _squeezed(text: str) -> str:
    return "".join(text.split())


class _Reading:
    """Collects the output, one run of inline content at a time."""

    def __init__(self, language: str, known: dict[str, list[int]]) -> None:
        self.language, self.known = language, known
        self.html: list[str] = []
        self.content: list[str] = []
        self.sentences: list[Sentence] = []
        self.spellings: list[tuple[int, str]] = []

    def add_run(self, run: list[Token], *, preformatted: bool) -> None:
        tokens = run if preformatted else list(_collapse_spaces(run))
        paragraph, spellings, known_ends, raised = _flatten(tokens)
        if preformatted:
            ranges = [line.span() for line in re.finditer(r"\S(?:[^\n]*\S)?", paragraph)]
        elif lengths := self.known.get(_squeezed(paragraph)):
            ranges = _ranges_of(paragraph, lengths)
        else:
            ranges = sentence_ranges(paragraph, known_ends, self.language, raised)
        self.html.extend(_wrap(tokens, ranges, first_number=len(self.sentences)))
        number = self.sentences[-1].paragraph + 1 if self.sentences else 0
        for start, end in ranges:
            offset = 0
            if self.sentences:
                offset = self.sentences[-1].end + 1
                self.content.append(" " if self.sentences[-1].paragraph == number else "\n")
            self.content.append(paragraph[start:end])
            self.sentences.append(Sentence(offset, offset + end - start, number))
            if spellings:
                self.spellings += [(offset + at - start, spellings[at]) for at in range(start, end) if at in spellings]


def _collapse_spaces(run: list[Token]) -> Iterator[Token]:
    """White space as a browser shows it, so that re-wrapping a file's lines moves no offset."""
    after_space = False
    for token in _with_implied_spaces(run):
        if token.kind == "text":
            text = WHITE_SPACE.sub(" ", token.value)
            if text := text.removeprefix(" ") if after_space else text:
                after_space = text.endswith(" ")
                yield Token("text", text)
        else:
            after_space = after_space and token.kind != "math"
            yield token


def _with_implied_spaces(run: list[Token]) -> Iterator[Token]:
    for token in run:
        breaks_line = token.name == "br" or (token.kind == "math" and DISPLAYED.match(token.value))
        yield from (SPACE, token, SPACE) if breaks_line else (token,)


def _flatten(tokens: list[Token]) -> tuple[str, dict[int, str], list[int], list[tuple[int, int]]]:
    """A run's characters, its spellings by offset, the sentence ends inside its equations, and its superscripts."""
    parts, possible_ends, superscripts = [], [], []
    spellings: dict[int, str] = {}
    length = raised = 0
    for token in tokens:
        if token.name == "sup":
            raised += 1 if token.kind == "open" else -1
        elif token.kind == "text":
            parts.append(token.value)
            if raised > 0:
                superscripts.append((length, length + len(token.value)))
            if raised > 0 and EXPONENT.fullmatch(token.value):  # or 10³ would read as 103
                spellings.update(enumerate(token.value.translate(SUPERSCRIPTS), length))
            length += len(token.value)
        elif token.kind == "math":
            linear = spellings[length] = linearise(token.value)
            parts.append(equation_character(linear))
            length += 1
            if linear.endswith((".", "?")) or DISPLAYED.match(token.value):
                possible_ends.append(length)
    paragraph = "".join(parts)
    return paragraph, spellings, [end for end in possible_ends if NEW_SENTENCE.match(paragraph, end)], superscripts


def _wrap(tokens: list[Token], ranges: list[tuple[int, int]], first_number: int) -> Iterator[str]:
    """The run's markup with its sentences in spans. A span holds only text and equations, never another tag."""
    edges = [edge for sentence in ranges for edge in sentence]
    open_sentence = None
    for markup, sentence in _pieces(tokens, edges):
        if sentence != open_sentence:
            if open_sentence is not None:
                yield "</span>"
            if sentence is not None:
                yield f'<span data-s="{first_number + sentence}">'
            open_sentence = sentence
        yield markup
    if open_sentence is not None:
        yield "</span>"


def _pieces(tokens: list[Token], edges: list[int]) -> Iterator[tuple[str, int | None]]:
    """Markup cut at the sentence edges, each piece with the sentence that it belongs to."""
    position = 0
    for token in tokens:
        if token.kind == "math":
            yield token.value, bisect_right(edges, position) // 2
            position += 1
        elif token.kind == "text":
            start, end = position, position + len(token.value)
            while position < end:
                passed = bisect_right(edges, position)
                stop = min(end, edges[passed]) if passed < len(edges) else end
                yield escape_text(token.value[position - start : stop - start]), passed // 2 if passed % 2 else None
                position = stop
        else:
            yield token.value, None
