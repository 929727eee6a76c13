"""Equations, tables and figures: the parts of a page that only a crop of it shows truly."""

import re
from dataclasses import dataclass, field
from itertools import groupby, pairwise

from peerlight.formats.documents.pdf.lines import Line
from peerlight.formats.documents.pdf.sheets import Sheet
from peerlight.formats.documents.pdf_model import Box

EQUATION, TABLE, FIGURE = "equation", "table", "figure"
CAPTION = re.compile(r"(?:Figure|Fig\.|Table|Tableau)\s*[A-Z]?\d+(?:[.-]\d+)*(?:\s?[:.–—|]|\s+[A-Z]|$)", re.IGNORECASE)
ITEM_LABEL = re.compile(r"\*?(?:\d{1,3}[.)]|\(?[a-hA-H][.)]|\[\d+\]|\((?:\d+|[ivx]+)\))(?=\s|$)")
BULLET = re.compile(r"[•◦▪■●○‣➢➤►❖⮚⬥◆]|[–-](?=\s)")
SECTION_NUMBER = re.compile(r"(?:\d+|[A-Z])(?:\.\d+)*\.?$")
PLAIN_WORD = re.compile(r"(?!(?:sin|cos|tan|log|exp|max|min|lim)\b)[^\W\d_]{3,}")
RELATION = re.compile("[=≈≠≤≥≡∝→⇌∑∫√]")
SMALLEST_FIGURE = 28  # points; anything smaller is a bullet or a rule
MOST_DRAWINGS = 150  # on a page; more are the specks of a scan


@dataclass(eq=False)
class Region:
    kind: str
    page: int
    box: Box
    lines: list[Line] = field(default_factory=list)


def page_items(sheet: Sheet, body_size: float) -> list[Line | Region]:
    """The page's lines in order, with each region in place of the lines that it holds."""
    found = [*_tables(sheet), *_figures(sheet, body_size), *_equations(sheet.lines)]
    regions = _merged(found, body_size)
    for region in regions:
        _take_labels(region, sheet, body_size)
    regions = _merged(regions, body_size)
    items: list[Line | Region] = []
    for line in sheet.lines:
        holder = next((region for region in regions if _holds(region, line)), None)
        if holder is None or not holder.lines:
            items.append(holder or line)
        if holder:
            holder.lines.append(line)
    for region in regions:
        if not region.lines:
            under = [(item.box.top, at) for at, item in enumerate(items) if _is_under(item.box, region.box)]
            items.insert(min(under)[1] if under else len(items), region)
    return items


def _holds(region: Region, line: Line) -> bool:
    return (
        region.box.holds_centre(line.box) and line.box.width < 1.2 * region.box.width and not CAPTION.match(line.text)
    )


def _is_under(box: Box, other: Box) -> bool:
    return box.top > other.top and box.shares_columns(other)


def _is_prose(line: Line, body_size: float) -> bool:
    return line.size >= 0.85 * body_size and len(line.text) >= 30 and not line.gaps


def _cell_gaps(line: Line) -> list[tuple[float, float]]:
    """Without the gap after a list's label or a heading's number."""
    first = line.words[0].text
    is_labelled = (
        BULLET.match(f"{first} ") or ITEM_LABEL.fullmatch(first) or (line.is_bold and SECTION_NUMBER.match(first))
    )
    return line.gaps[1:] if is_labelled else line.gaps


def _tables(sheet: Sheet) -> list[Region]:
    """Lines whose gaps are in line, and lines with gaps between two rules of one length."""
    boxes = [
        Box.around([upper.box, lower.box])
        for upper, lower in pairwise(sheet.lines)
        if 0 < lower.baseline - upper.baseline < 2.6 * upper.size
        and any(
            min(a[1], b[1]) - max(a[0], b[0]) > 0.9 * upper.size for a in _cell_gaps(upper) for b in _cell_gaps(lower)
        )
    ]
    long_rules = sorted(
        (round(r.left / 3), round(r.right / 3), r) for r in sheet.rules if r.width > 3 * SMALLEST_FIGURE
    )
    for _, alike in groupby(long_rules[:MOST_DRAWINGS], lambda each: each[:2]):
        for upper, lower in pairwise(sorted((each[2] for each in alike), key=lambda rule: rule.top)):
            between = Box.around([upper, lower])
            inside = [line for line in sheet.lines if between.holds_centre(line.box)]
            divided = sum(bool(_cell_gaps(line)) for line in inside)
            if divided and 4 * divided >= len(inside) and not any(CAPTION.match(line.text) for line in inside):
                boxes.append(between)
    return [Region(TABLE, sheet.number, box) for box in boxes]


def _figures(sheet: Sheet, body_size: float) -> list[Region]:
    figures = []
    largest = sorted(sheet.drawings, key=lambda drawing: -drawing.box.width * drawing.box.height)[:MOST_DRAWINGS]
    for drawing in largest:
        box = drawing.box
        is_stamp = box.right < 0.13 * sheet.box.width or box.left > 0.87 * sheet.box.width
        if min(box.width, box.height) < SMALLEST_FIGURE or is_stamp:
            continue
        inside = [line for line in sheet.lines if box.holds_centre(line.box)]
        prose = [line for line in inside if _is_prose(line, body_size)]
        is_backdrop = box.width * box.height > 0.7 * sheet.box.width * sheet.box.height
        prose_area = sum(line.box.width * line.box.height for line in prose)
        is_text_box = (drawing.is_frame and prose) or prose_area > 0.3 * box.width * box.height
        if not (is_text_box or (is_backdrop and inside)):
            figures.append(Region(FIGURE, sheet.number, box))
    return figures


def _equations(lines: list[Line]) -> list[Region]:
    """Lines that are set apart, and have symbols but hardly a word."""
    equations: list[Region] = []
    for previous, line in zip([None, *lines], lines, strict=False):
        plain = sum(
            len(found) for w in line.words if not (w.font.is_maths or w.script) for found in PLAIN_WORD.findall(w.text)
        )
        has_symbols = RELATION.search(line.text) or any(w.font.is_maths and w.text[-1:].isalpha() for w in line.words)
        is_apart = (
            previous is None
            or line.box.left - previous.box.left > 1.6 * line.size
            or abs(line.baseline - previous.baseline) > 1.6 * line.size
            or (bool(equations) and equations[-1].box == previous.box)
        )
        is_item = BULLET.match(line.text) or ITEM_LABEL.match(line.text)
        if has_symbols and is_apart and not is_item and plain <= 0.4 * len(line.text.replace(" ", "")):
            equations.append(Region(EQUATION, line.page, line.box))
    return equations


def _merged(regions: list[Region], body_size: float) -> list[Region]:
    """Those that touch become one, of the kind of the first."""
    merged: list[Region] = []
    for region in regions:
        while other := next((each for each in merged if _touch(each, region, body_size)), None):
            merged.remove(other)
            kind = min(other.kind, region.kind, key=[TABLE, FIGURE, EQUATION].index)
            region = Region(kind, region.page, Box.around([other.box, region.box]))
        merged.append(region)
    return merged


def _touch(one: Region, other: Region, body_size: float) -> bool:
    reach = 1.2 * body_size if one.kind == other.kind == FIGURE else 0.3 * body_size
    return one.box.grown(reach, reach).meets(other.box)


def _take_labels(region: Region, sheet: Sheet, body_size: float) -> None:
    """Grows it over an axis's labels, a sum's limits, a tall bracket and the like."""
    reach = region.box.grown(body_size, 0.9 * body_size if region.kind == FIGURE else 0)
    labels = [
        line.box
        for line in sheet.lines
        if reach.meets(line.box)
        and not CAPTION.match(line.text)
        and (line.size < 0.9 * body_size or len(line.text) < 5 or region.box.holds_centre(line.box))
        and line.box.width < 1.2 * region.box.width
    ]
    near = region.box.grown(2.5 * body_size, 2.5 * body_size)
    marks = [
        drawing.box
        for drawing in sheet.drawings
        if drawing.box.meets(region.box.grown(0.5 * body_size, 0)) and Box.around([near, drawing.box]) == near
    ]
    region.box = Box.around([region.box, *labels, *marks])
