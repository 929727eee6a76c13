"""The canonical text of a reading, in which every highlight position is counted.

Sentence N is the content of the `<span data-s="N">` elements of the stored HTML, in order. Each code point of a
text node counts one, and each `<math>` element counts one. The canonical text is the sentences with exactly one
character between neighbours: a space inside a paragraph, a newline between paragraphs. So sentence N starts at the
sum of (length + 1) over the sentences before it, and a browser can work out any offset from the page alone.
"""

import zlib
from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self, TypedDict

PRIVATE_USE_START, PRIVATE_USE_SIZE = 0xF0000, 0xFFFE


def equation_character(linear: str) -> str:
    """The one character that stands for an equation. It depends on the content, so quotes tell equations apart."""
    return chr(PRIVATE_USE_START + zlib.crc32("".join(linear.split()).encode()) % PRIVATE_USE_SIZE)


class Sentence(NamedTuple):
    start: int
    end: int
    paragraph: int


class StoredText(TypedDict):
    content: str
    sentences: list[list[int]]
    spellings: list[tuple[int, str]]


@dataclass(frozen=True)
class Text:
    content: str
    sentences: tuple[Sentence, ...]
    spellings: tuple[tuple[int, str], ...]  # (offset, how that character reads), for equations and exponents

    def readable(self, start: int, end: int) -> str:
        """A range as people read it, with its equations written out."""
        parts = []
        first, last = bisect_left(self.spellings, (start,)), bisect_left(self.spellings, (end,))
        for offset, spelling in self.spellings[first:last]:
            parts += [self.content[start:offset], spelling]
            start = offset + 1
        return ("".join(parts) + self.content[start:end]).replace("\u00a0", " ")

    def readable_sentences(self) -> list[str]:
        return [self.readable(sentence.start, sentence.end) for sentence in self.sentences]

    def touched(self, start: int, end: int) -> range:
        """The numbers of the sentences that have a character in the range."""
        if start >= end:
            return range(0)
        return range(bisect_right(self._ends, start), bisect_left(self.sentences, (end,)))

    @cached_property
    def paragraphs(self) -> list[tuple[int, int]]:
        """The (start, end) of each paragraph. A heading, list item, caption or table cell is a paragraph too."""
        starts = {sentence.paragraph: sentence.start for sentence in reversed(self.sentences)}
        ends = {sentence.paragraph: sentence.end for sentence in self.sentences}
        return [(starts[paragraph], end) for paragraph, end in ends.items()]

    @cached_property
    def _ends(self) -> list[int]:
        return [sentence.end for sentence in self.sentences]

    def as_json(self) -> StoredText:
        return {
            "content": self.content,
            "sentences": [list(sentence) for sentence in self.sentences],
            "spellings": list(self.spellings),
        }

    @classmethod
    def from_json(cls, stored: StoredText) -> Self:
        sentences = tuple(Sentence(*sentence) for sentence in stored["sentences"])
        return cls(stored["content"], sentences, tuple((offset, spelling) for offset, spelling in stored["spellings"]))
