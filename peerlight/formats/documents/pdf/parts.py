"""A PDF's title, and its parts according to its outline."""

import re
from bisect import bisect_left
from itertools import accumulate, islice, pairwise
from typing import NamedTuple

import pypdfium2 as pdfium

from peerlight.formats.documents import limits
from peerlight.formats.documents.pdf.blocks import Block

DEEPEST = 2
# What programs put in place of a title.
NO_TITLE = re.compile(
    r"about:blank|untitled|microsoft \w+ - |powerpoint presentation|\S+://|.*\.\w{2,4}$|slide 1$", re.I
)


class Bookmark(NamedTuple):
    level: int  # from 0
    title: str
    page: int


class Entry(NamedTuple):
    level: int
    title: str
    start: int  # among the blocks


class Part(NamedTuple):
    title: str
    chapter: str
    blocks: list[Block]


def read_bookmarks(document: pdfium.PdfDocument) -> list[Bookmark]:
    found = []
    for mark in islice(document.get_toc(max_depth=DEEPEST + 1), 5 * limits.SECTIONS):
        index = destination.get_index() if (destination := mark.get_dest()) else None
        if index is not None and (title := " ".join(mark.get_title().split())):
            found.append(Bookmark(mark.level, title, index + 1))
    return found


def stated_title(document: pdfium.PdfDocument) -> str:
    title = " ".join(document.get_metadata_value("Title").split())
    return "" if NO_TITLE.match(title) else title


def title_block(blocks: list[Block], is_deck: bool) -> Block | None:
    """The heading that opens the first page, unless it is one of a numbered series."""
    headings = [block for block in blocks if block.rank]
    opening = [block for block in blocks[:6] if block.rank and block.places[0][0] == blocks[0].places[0][0]]
    if not (best := min(opening, key=lambda block: block.rank, default=None)):
        return None
    is_first = best is blocks[0] and not re.match(r"\d|(?:chapter|chapitre|part|section)\b", best.text, re.IGNORECASE)
    return best if is_deck or is_first or sum(block.rank <= best.rank for block in headings) == 1 else None


def outline_of(blocks: list[Block], bookmarks: list[Bookmark], title: Block | None) -> list[Entry]:
    """From the bookmarks or, in a file with none, from the headings."""
    if len(bookmarks) > 1:
        pages = list(accumulate((block.places[0][0] for block in blocks), max))
        entries = [Entry(mark.level, mark.title, _start(mark, blocks, pages)) for mark in bookmarks]
        entries = sorted((entry for entry in entries if entry.start < len(blocks)), key=lambda entry: entry.start)
        if sum(mark.level == 0 for mark in bookmarks) == 1:
            return [entry._replace(level=entry.level - 1) for entry in entries if entry.level]
        return entries
    headings = [(index, block) for index, block in enumerate(blocks) if block.rank and block is not title]
    ranks = [block.rank for _, block in headings]
    levels = sorted(rank for rank in set(ranks) if ranks.count(rank) > 1)
    return [Entry(levels.index(block.rank), block.text, index) for index, block in headings if block.rank in levels]


def split(blocks: list[Block], outline: list[Entry], depth: int, title: str) -> list[Part]:
    starts = {0: (title, "")}
    chapter = ""
    for entry in (entry for entry in outline if entry.level < depth):
        chapter = entry.title if entry.level == 0 else chapter
        starts[entry.start] = (entry.title, chapter if depth > 1 else title)
    if len(starts) == 1:
        return [Part(starts[0][0], "", blocks)]
    starts[0] = (starts[0][0], starts[0][1] or title)
    parts: list[Part] = []
    waiting: list[Block] = []
    for start, end in pairwise([*starts, len(blocks)]):
        waiting += blocks[start:end]
        # A chapter's heading alone goes with its first section.
        if end == len(blocks) or not all(block.rank for block in waiting):
            parts.append(Part(*starts[start], waiting))
            waiting = []
    return parts


def names(block: Block, title: str) -> bool:
    """Whether it is that title's heading, give or take a number."""
    return bool(letters := _letters(title)) and len(block.lines) <= 4 and _letters(block.text) == letters


def _letters(text: str) -> str:
    return re.sub(r"^(?:chapter|chapitre|section)|[\W\d_]", "", text.casefold())


def _start(mark: Bookmark, blocks: list[Block], pages: list[int]) -> int:
    first, end = bisect_left(pages, mark.page), bisect_left(pages, mark.page + 1)
    named = [index for index in range(first, end) if names(blocks[index], mark.title)]
    return next((index for index in named if blocks[index].text == mark.title), named[0] if named else first)
