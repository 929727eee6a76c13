"""One page as it looks: the lines that can be seen on it, and whatever else is drawn there."""

from dataclasses import dataclass
from itertools import takewhile

import numpy as np
import pypdfium2.raw as raw
from numpy.typing import NDArray
from PIL import Image
from scipy import ndimage

from peerlight.formats.documents.pdf.columns import in_columns
from peerlight.formats.documents.pdf.drawing import PdfFile, draw
from peerlight.formats.documents.pdf.fractions import join_fractions
from peerlight.formats.documents.pdf.glyphs import page_glyphs, page_rules
from peerlight.formats.documents.pdf.lines import Line, Word, page_lines
from peerlight.formats.documents.pdf.pictures import pixels_of
from peerlight.formats.documents.pdf.stamps import comments, slanted_stamps
from peerlight.formats.documents.pdf_model import Box

SURVEY_PIXELS = 1100  # along the page's longer side
CONTRAST = 16  # of 255; less cannot be read
CELL = 5  # pixels; marks within about two cells of each other are one drawing


@dataclass(frozen=True)
class Drawing:
    box: Box
    is_frame: bool  # only a border or a tint, with nothing drawn inside


@dataclass
class Sheet:
    number: int
    box: Box
    turn: int  # degrees by which it is turned to make its text upright
    lines: list[Line]
    rules: list[Box]
    drawings: list[Drawing]
    is_one_picture: bool
    has_hidden_text: bool
    has_unknown_glyphs: bool
    stamps: list[Word]


def read_sheet(file: PdfFile, number: int, turn: int = 0) -> Sheet:
    with file.page(number, turn) as page:
        glyphs, slanted, has_unknown = page_glyphs(page)
        for angle in (90, 180, 270):
            if not turn and len(slanted.get(angle, [])) > max(100, 4 * len(glyphs)):
                return read_sheet(file, number, 360 - angle)
        whole, rules = Box(0, 0, *page.get_size()), page_rules(page)
        pictures = (Box(*each.get_bounds()) for each in page.get_objects(filter=[raw.FPDF_PAGEOBJ_IMAGE], max_depth=1))
        is_wide = whole.width > 1.2 * whole.height  # a slide, whose picture is its background
        is_one_picture = not is_wide and any(
            box.width * box.height > 0.85 * whole.width * whole.height for box in pictures
        )
        stamps = slanted_stamps(slanted, number) + comments(page, number)
        image = draw(page, SURVEY_PIXELS / max(page.get_size()))
    edges = _edges(image)

    def area(box: Box) -> NDArray[np.bool_]:
        left, top, right, bottom = pixels_of(box, image, whole.width)
        return edges[top:bottom, left:right]

    lines, has_hidden_text = [], False
    for line in in_columns(page_lines(join_fractions(glyphs, rules), number)):
        # White on white, or under a black bar. Punctuation is too small to tell, and goes with its line.
        hidden = [
            word
            for word in line.words
            if any(map(str.isalnum, word.text))
            and not area(word.box.grown(-0.1 * min(word.box.width, line.size), -0.2 * word.box.height)).any()
        ]
        seen = [word for word in line.words if word not in hidden]
        has_hidden_text = has_hidden_text or bool(hidden)
        if not hidden or any(character.isalnum() for word in seen for character in word.text):
            lines.append(Line(seen, number, Box.around(word.box for word in seen), line.baseline, line.size))
    for line in lines:
        for word in line.words:
            area(word.box.grown(1, 0.1 * line.size))[:] = False
    for glyph in (glyph for angle, glyphs in slanted.items() if angle % 90 for glyph in glyphs):
        area(glyph.box)[:] = False  # a watermark
    for line in lines:
        before = area(line.box._replace(left=line.box.left - 1.6 * line.size, right=line.box.left))
        line.has_drawn_bullet = bool(before.any() and not (before[0].any() or before[-1].any() or before[:, 0].any()))
    # A publisher's stamp at the foot often comes first in the file.
    stamp = list(takewhile(lambda line: line.box.top > 0.88 * whole.height, lines))
    lines = lines[len(stamp) :] + stamp
    drawings = _drawings(edges, whole.width / image.width)
    return Sheet(number, whole, turn, lines, rules, drawings, is_one_picture, has_hidden_text, has_unknown, stamps)


def _edges(image: Image.Image) -> NDArray[np.bool_]:
    """Where the tone changes, which finds ink on a tinted or shaded ground too."""
    tones = np.asarray(image.convert("L"), np.int16)
    edges = np.zeros(tones.shape, bool)
    edges[:, 1:] = abs(np.diff(tones, axis=1)) > CONTRAST
    edges[1:] |= abs(np.diff(tones, axis=0)) > CONTRAST
    return edges


def _drawings(edges: NDArray[np.bool_], points_per_pixel: float) -> list[Drawing]:
    height, width = (side // CELL for side in edges.shape)
    cells = edges[: height * CELL, : width * CELL].reshape(height, CELL, width, CELL).any(axis=(1, 3))
    labels, _ = ndimage.label(ndimage.binary_dilation(cells, np.ones((2, 2))), np.ones((3, 3)))
    drawings = []
    for label, (down, across) in enumerate(ndimage.find_objects(labels), 1):
        box = Box(*(edge * CELL * points_per_pixel for edge in (across.start, down.start, across.stop, down.stop)))
        inside = (labels[down, across] == label)[4:-4, 4:-4]
        drawings.append(Drawing(box, inside.sum() <= 0.01 * inside.size))
    return drawings
