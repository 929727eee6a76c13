"""What the rest of Peerlight knows of a PDF. Importing this does not load PDFium."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple, Self

from peerlight.formats.errors import InputError
from peerlight.formats.wording import gettext

PAGE_RANGE = re.compile(r"(?P<first>\d{1,6})?(?P<dash>-)?(?P<last>\d{1,6})?", re.ASCII)
DASH = re.compile(r"\s*(?:[-‐‑–—−]|\bto\b|\bà\b)\s*")
# Pixels across a page: the first for a screen at its usual size, the second for a zoomed or very sharp one.
PAGE_WIDTHS = (1200, 2400)


class Box(NamedTuple):
    """In points, from the top left of the page as it is shown."""

    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @classmethod
    def around(cls, boxes: Iterable["Box"]) -> Self:
        lefts, tops, rights, bottoms = zip(*boxes, strict=True)
        return cls(min(lefts), min(tops), max(rights), max(bottoms))

    def grown(self, across: float, down: float) -> "Box":
        return Box(self.left - across, self.top - down, self.right + across, self.bottom + down)

    def shares_columns(self, other: "Box") -> bool:
        return self.left < other.right and other.left < self.right

    def meets(self, other: "Box") -> bool:
        return self.shares_columns(other) and self.top < other.bottom and other.top < self.bottom

    def holds_centre(self, other: "Box") -> bool:
        x, y = (other.left + other.right) / 2, (other.top + other.bottom) / 2
        return self.left <= x <= self.right and self.top <= y <= self.bottom


class PlacedWord(NamedTuple):
    text: str
    box: Box
    line: int  # tells a page's lines apart
    offset: int | None  # in its section's text, not counting white space; None for a word that is only on the page


@dataclass(frozen=True)
class Page:
    number: int  # in the file, from 1
    width: float
    height: float
    words: list[PlacedWord]
    draw: Callable[[], list[bytes]]  # a WebP image for each of PAGE_WIDTHS, without what was removed


@dataclass(frozen=True)
class PdfChoice:
    """What the teacher wants of a PDF."""

    pages: str = ""  # as in "1-12, 15"; empty for all
    depth: int | None = None  # levels of the outline to split by; None lets the length decide
    removals: dict[str, bool] = field(default_factory=dict)  # by an answer's id; for the others the default holds


@dataclass(frozen=True)
class SeemingAnswer:
    id: str
    page: int
    quote: str
    is_removed: bool


@dataclass(frozen=True)
class Survey:
    """What there is to choose from."""

    page_count: int
    depth: int
    parts_by_depth: list[int]  # how many readings each depth gives, from 0
    answers: list[SeemingAnswer]


class OnlyAnswers(InputError):
    def __init__(self, survey: Survey, source: str) -> None:
        problem = gettext("All of it seems to be an answer key, so there is nothing left for students to read.")
        super().__init__(problem, source)
        self.survey = survey


def parse_pages(typed: str, count: int) -> list[int]:
    """The numbers that "1-12, 15, 30-" names, in the file's order."""
    numbers: set[int] = set()
    for part in filter(None, re.split(r"[,;\s]+", DASH.sub("-", typed))):
        match = PAGE_RANGE.fullmatch(part)
        if not match or not (match["first"] or match["last"]) or (match["last"] and not match["dash"]):
            raise InputError(
                gettext("“%(part)s” is not a page or a range. Write them as in 1-12, 15.") % {"part": part}
            )
        first = int(match["first"] or 1)
        last = int(match["last"] or count) if match["dash"] else first
        if not (1 <= first <= count and 1 <= last <= count):
            problem = gettext("“%(part)s” is outside this PDF, whose pages go from 1 to %(count)d.")
            raise InputError(problem % {"part": part, "count": count})
        if last < first:
            raise InputError(gettext("The range “%(part)s” runs backwards.") % {"part": part})
        numbers.update(range(first, last + 1))
    return sorted(numbers) or list(range(1, count + 1))


def format_pages(numbers: Iterable[int]) -> str:
    def runs() -> Iterator[str]:
        for _, run in groupby(enumerate(sorted(set(numbers))), lambda pair: pair[1] - pair[0]):
            first, *rest = (number for _, number in run)
            yield f"{first}-{rest[-1]}" if rest else str(first)

    return ", ".join(runs())
