"""Lines and regions to paragraphs and headings, with footnotes and figures kept out of the sentences that they cut."""

import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import pairwise

from peerlight.formats.documents.pdf.direction import is_right_to_left
from peerlight.formats.documents.pdf.lines import Line, Word, text_of_words
from peerlight.formats.documents.pdf.regions import BULLET, CAPTION, EQUATION, ITEM_LABEL, TABLE, Region
from peerlight.formats.documents.pdf.sheets import Sheet
from peerlight.formats.documents.pdf_model import Box

SENTENCE_END = re.compile(r"[.?!:。？！؟][\"'”’»)\]]*$")
FOOTNOTE_MARK = re.compile(r"(?:\d{1,3}|[*∗†‡§¶]+)")
LEAD_IN = re.compile(r"[^\W\d]+(?: [^\W\d]+)? ?: ")  # as in "Answer: "
LONGEST_HEADING = 150
LOWEST_RANK = 6


@dataclass(eq=False)
class Block:
    lines: list[Line]
    region: Region | None = None
    rank: int = 0  # of a heading, from 1
    is_footnote: bool = False
    parts: list["Block"] = field(default_factory=list)  # the rows or paragraphs inside a region

    @property
    def words(self) -> list[Word]:
        return [word for line in self.lines for word in line.words]

    @property
    def text(self) -> str:
        return text_of_words(self.words)

    @property
    def places(self) -> list[tuple[int, Box]]:
        """By page number."""
        return [(self.region.page, self.region.box)] if self.region else [(line.page, line.box) for line in self.lines]


def body_size_of(sheets: list[Sheet]) -> float:
    sizes: Counter[float] = Counter()
    for sheet in sheets:
        for line in sheet.lines:
            # Long lines count for more, or a paper's tables and references could outweigh its text.
            sizes[line.size] += len(line.text) * (1 if line.gaps else 3)
    common = [size for size, count in sizes.items() if count >= 0.5 * max(sizes.values())]
    return max(common, key=lambda size: (size <= 1.35 * min(common), size), default=11.0)


class Layout:
    def __init__(self, sheets: list[Sheet], body_size: float) -> None:
        lines = [line for sheet in sheets for line in sheet.lines]
        body = [line for line in lines if line.size == body_size]
        self.body_size = body_size
        self.is_deck = is_deck(sheets)
        # Measured where a sentence runs on, since only there is the step surely within a paragraph.
        steps = Counter(
            round((lower.baseline - upper.baseline) / body_size, 1)
            for upper, lower in pairwise(body)
            if upper.baseline < lower.baseline and not _has_ended(upper) and not lower.text[0].isupper()
        )
        self.line_spacing = min(steps.most_common(1)[0][0], 2.6) if steps else 1.25
        self.columns = {
            line: Box.around(
                other.box
                for other in sheet.lines[max(0, at - 3) : at + 4]
                if other is line or _is_above_or_below(line, other)
            )
            for sheet in sheets
            for at, line in enumerate(sheet.lines)
        }
        widths = sorted(line.box.width for line in body)
        self.measure = widths[int(len(widths) * 0.75)] if widths else 0

    def blocks(self, pages: list[list[Line | Region]]) -> list[Block]:
        blocks: list[Block] = []
        paragraph: Block | None = None
        for items in pages:
            for item in self._with_asides(items):
                # An aside is added after the open paragraph, which can still grow.
                if isinstance(item, Block):
                    blocks.append(item)
                    paragraph = None if item.region and item.region.kind == EQUATION else paragraph
                elif paragraph and self._continues(paragraph.lines, item):
                    paragraph.lines.append(item)
                else:
                    blocks.append(paragraph := Block([item]))
        self._rank_headings(blocks)
        return _with_footnotes_placed(blocks)

    def _with_asides(self, items: list[Line | Region]) -> list[Line | Block]:
        """Regions, captions and the small print under a column are made blocks of their own."""
        body = [item for item in items if isinstance(item, Line) and item.size > 0.93 * self.body_size]
        result: list[Line | Block] = []
        for item in items:
            last = result[-1] if result else None
            if isinstance(item, Region):
                result.append(Block(item.lines, item, parts=self._parts(item)))
                continue
            is_small = not self.is_deck and item.size <= 0.93 * self.body_size
            is_in_margin = bool(body) and not any(line.box.shares_columns(item.box) for line in body)
            is_small_print = is_small and (isinstance(last, Block) or is_in_margin or _is_at_foot(item, body))
            is_footnote = (
                is_small
                and _is_at_foot(item, body)
                and bool(item.words[0].script or re.match(r"[*∗†‡§¶]|\d+\.? ", item.text))
            )
            is_caption = CAPTION.match(item.text) and self._stands_apart(item, last, items)
            if is_footnote or is_caption:
                result.append(Block([item], is_footnote=is_footnote))
            elif isinstance(last, Block) and not last.region and self._runs_into(last.lines, item):
                last.lines.append(item)
            else:
                result.append(Block([item]) if is_small_print else item)
        return result

    def _parts(self, region: Region) -> list[Block]:
        if region.kind == EQUATION:
            return [Block(region.lines)]
        parts: list[Block] = []
        for line in region.lines:
            if parts and region.kind != TABLE and self._runs_into(parts[-1].lines, line):
                parts[-1].lines.append(line)
            else:
                parts.append(Block([line]))
        return parts

    def _stands_apart(self, line: Line, last: Line | Block | None, items: list[Line | Region]) -> bool:
        """A sentence can also end in "Table 4." at the start of a line."""
        if isinstance(last, Line) and self._runs_into([last], line):
            return False
        reach = line.box.grown(0, 3 * line.size)
        return line.size != self.body_size or any(isinstance(item, Region) and reach.meets(item.box) for item in items)

    def _is_short(self, previous: Line, line: Line) -> bool:
        """The next word would have fitted on it."""
        edges = self.columns[previous]
        room = previous.box.left - edges.left if is_right_to_left(previous.text) else edges.right - previous.box.right
        word = text_of_words(line.words).split()[0]
        is_stub = previous.box.width < 0.4 * self.measure
        return is_stub or room > (len(word) + 3) * line.box.width / len(line.text)

    def _runs_into(self, paragraph: list[Line], line: Line) -> bool:
        previous = paragraph[-1]
        is_next = 0 < line.baseline - previous.baseline < (self.line_spacing + 0.3) * line.size
        return is_next and line.box.shares_columns(previous.box) and self._continues(paragraph, line)

    def _continues(self, paragraph: list[Line], line: Line) -> bool:
        previous = paragraph[-1]
        has_ended = _has_ended(previous)
        runs_on = not has_ended and (line.text[0].islower() or previous.text.endswith("-"))
        step = (line.baseline - previous.baseline) / max(line.size, previous.size)
        same_column = previous.page == line.page and step > -1
        if line.page - previous.page > (0 if self.is_deck else 1):
            return False
        if same_column and step < 0.7:
            return True  # on the same line
        is_short = self._is_short(previous, line)
        is_dash = line.text[0] in "–-" and not (has_ended or is_short or BULLET.match(paragraph[0].text))
        if abs(line.size - previous.size) > 0.6 or line.has_drawn_bullet or (BULLET.match(line.text) and not is_dash):
            return False
        is_labelled = ITEM_LABEL.match(line.text) or (LEAD_IN.match(line.text) and not runs_on)
        if is_labelled and (has_ended or is_short or ITEM_LABEL.match(paragraph[0].text)):
            return False
        if line.is_bold != previous.is_bold and (is_short or has_ended or previous.is_bold) and not runs_on:
            return False
        if self.is_deck and is_short and line.size < 1.12 * self.body_size:
            return False
        if not same_column:
            return runs_on or not (has_ended or is_short)
        if step > self.line_spacing + (0.6 if runs_on else 0.25):
            return False
        indent = (
            previous.box.right - line.box.right if is_right_to_left(line.text) else line.box.left - previous.box.left
        )
        is_large = line.size >= 1.12 * self.body_size
        # A first line is indented, or else it alone is not.
        is_first = has_ended and abs(indent) > 0.8 * line.size and len(paragraph) > 1
        return runs_on or is_large or not (is_short or is_first)

    def _rank_headings(self, blocks: list[Block]) -> None:
        headings = [block for block in blocks if self._is_heading(block)]
        sizes = sorted({block.lines[0].size for block in headings}, reverse=True)
        for block in headings:
            block.rank = min(sizes.index(block.lines[0].size) + 1, LOWEST_RANK)

    def _is_heading(self, block: Block) -> bool:
        if block.region or len(block.lines) > 4:
            return False
        text, size = block.text, block.lines[0].size
        if len(text) > LONGEST_HEADING or not re.search(r"[^\W\d]{2}", text) or text.endswith((".", ",")):
            return False
        is_bold = size >= self.body_size and all(line.is_bold for line in block.lines)
        return (size >= 1.12 * self.body_size or is_bold) and not CAPTION.match(text) and not BULLET.match(text)


def is_deck(sheets: list[Sheet]) -> bool:
    """Wide pages with few words."""
    words = sum(len(line.words) for sheet in sheets for line in sheet.lines)
    return all(sheet.box.width > 1.2 * sheet.box.height for sheet in sheets) and words < 120 * len(sheets)


def _has_ended(line: Line) -> bool:
    last = next((word for word in reversed(line.words) if not word.script), line.words[-1])
    return SENTENCE_END.search(last.text) is not None


def _is_above_or_below(line: Line, other: Line) -> bool:
    return other.size == line.size and other.box.meets(line.box.grown(0, 6 * line.size))


def _is_at_foot(line: Line, body: list[Line]) -> bool:
    column = [other for other in body if other.box.shares_columns(line.box)]
    return bool(column) and all(other.baseline < line.baseline for other in column)


def _with_footnotes_placed(blocks: list[Block]) -> list[Block]:
    """Each after the paragraph that has its mark, where one has."""
    marked = {
        (word.page, word.text): block
        for block in reversed(blocks)
        if not block.is_footnote
        for word in block.words
        if word.script == "sup" and FOOTNOTE_MARK.fullmatch(word.text)
    }
    following: dict[Block, list[Block]] = {block: [block] for block in blocks}
    for note in (block for block in blocks if block.is_footnote):
        mark = FOOTNOTE_MARK.match(note.words[0].text)
        if mark and (owner := marked.get((note.lines[0].page, mark[0]))):
            following[owner] += following.pop(note)
    return [block for group in following.values() for block in group]
