"""Most files hold one column and then the next. Some, such as recognised scans, run straight across the page."""

from itertools import takewhile

from peerlight.formats.documents.pdf.direction import is_right_to_left
from peerlight.formats.documents.pdf.lines import Line
from peerlight.formats.documents.pdf_model import Box

FEWEST_LINES = 3
FEWEST_WORDS = 4  # in most lines of a column; a table's cells have fewer


def in_columns(lines: list[Line]) -> list[Line]:
    ordered: list[Line] = []
    start = 0
    while start < len(lines):
        count, columns = _columns_at(lines, start)
        ordered += columns
        start += count
    return ordered


def _columns_at(lines: list[Line], start: int) -> tuple[int, list[Line]]:
    """How many lines from there on share a gutter, and those lines in the order in which they are read."""
    first = lines[start]
    if not first.gaps:
        return 1, [first]
    gutter = first.gaps[0][1] - 0.5 * first.size
    run = list(takewhile(lambda line: not any(w.box.left < gutter < w.box.right for w in line.words), lines[start:]))
    sides = [[part for line in run if (part := _side(line, gutter, is_left))] for is_left in (True, False)]
    if sum(bool(line.gaps) for line in run) < FEWEST_LINES or not all(map(_is_prose, sides)):
        return 1, [first]
    return len(run), [
        line for side in (sides[::-1] if is_right_to_left(first.text) else sides) for line in in_columns(side)
    ]


def _side(line: Line, gutter: float, is_left: bool) -> Line | None:
    words = [word for word in line.words if (word.box.left < gutter) == is_left]
    return Line(words, line.page, Box.around(word.box for word in words), line.baseline, line.size) if words else None


def _is_prose(lines: list[Line]) -> bool:
    """Most of its lines are long, and carry on a sentence."""
    return 2 * sum(len(line.words) >= FEWEST_WORDS and not line.text[0].isupper() for line in lines) >= len(lines)
