"""A page's glyphs and rules, placed as the page is shown: after its cropping and rotation."""

import ctypes
import math
import re
import unicodedata
from collections import defaultdict
from contextlib import closing
from dataclasses import dataclass
from typing import NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from peerlight.formats.documents.pdf_model import Box
from peerlight.formats.documents.symbol_fonts import PRIVATE_USE, as_unicode

ASCENT, DESCENT = 0.85, 0.25  # font sizes; what fonts declare is often far off
BOLD_FONT = re.compile(rb"bold|black|heavy|demi|cmbx|sfbx|-medi|(?:Libertine|Biolinum)[TO]B", re.IGNORECASE)
ITALIC_FONT = re.compile(rb"ital|oblique|cmti|sfti|-it$|(?:Libertine|Biolinum)[TO]B?I", re.IGNORECASE)
MATHS_FONT = re.compile(rb"math|cmmi|cmsy|cmex|msam|msbm|txmi|txsy|txex|symbol|mt-?extra", re.IGNORECASE)
# Ligatures, Arabic and Hebrew presentation forms, and the styled letters of equations.
STYLED = re.compile("[\ufb00-\ufdff\ufe70-\ufefc\U0001d400-\U0001d7ff\u210e]")
HYPHENS = (0x02, 0xAD, 0x2010, 0xFFFE)  # PDFium gives the first or last for one at a line's end
THICKEST_RULE = 2.0  # points


class Font(NamedTuple):
    is_bold: bool = False
    is_italic: bool = False
    is_maths: bool = False


@dataclass(slots=True)
class Glyph:
    text: str
    box: Box
    baseline: float
    size: float
    font: Font
    follows_space: bool = False


class _Style(NamedTuple):
    size: float
    font: Font
    angle: int  # degrees clockwise
    name: str


class PageGlyphs(NamedTuple):
    upright: list[Glyph]  # in the file's order
    slanted: dict[int, list[Glyph]]  # by angle
    has_unknown: bool  # some do not say which character they are


def page_glyphs(page: pdfium.PdfPage) -> PageGlyphs:
    to_view, whole = view_matrix(page), Box(0, 0, *page.get_size())
    glyphs: list[Glyph] = []
    slanted: dict[int, list[Glyph]] = defaultdict(list)
    styles: dict[int | None, _Style] = {}
    x, y, rectangle = ctypes.c_double(), ctypes.c_double(), raw.FS_RECTF()
    follows_space, has_unknown, surrogate = False, False, 0
    with closing(page.get_textpage()) as text_page:
        handle = text_page.raw
        for index in range(text_page.count_chars()):
            code = raw.FPDFText_GetUnicode(handle, index)
            if 0xD800 <= code < 0xDC00:
                surrogate = code
                continue
            if 0xDC00 <= code < 0xE000 and surrogate:
                code, surrogate = 0x10000 + ((surrogate - 0xD800) << 10) + code - 0xDC00, 0
            character = "-" if code in HYPHENS else chr(min(code, 0x10FFFF))
            if character.isspace():
                follows_space = follows_space or character not in "\r\n"
                continue
            has_unknown = has_unknown or raw.FPDFText_HasUnicodeMapError(handle, index) == 1
            if unicodedata.category(character) in ("Cc", "Cf", "Cs", "Cn"):
                continue
            owner = ctypes.cast(raw.FPDFText_GetTextObject(handle, index), ctypes.c_void_p).value
            if (style := styles.get(owner)) is None:
                style = styles[owner] = _style(handle, index, to_view)
            size, font, angle, name = style
            if code in PRIVATE_USE:
                character = as_unicode(character, name)
            raw.FPDFText_GetCharOrigin(handle, index, x, y)
            raw.FPDFText_GetLooseCharBox(handle, index, rectangle)
            baseline = to_view.on_point(x.value, y.value)[1]
            left = to_view.on_point(rectangle.left, rectangle.top)[0]
            right = to_view.on_point(rectangle.right, rectangle.bottom)[0]
            box = Box(min(left, right), baseline - ASCENT * size, max(left, right), baseline + DESCENT * size)
            if angle:
                corners = rectangle.left, rectangle.bottom, rectangle.right, rectangle.top
                if whole.holds_centre(box := Box(*to_view.on_rect(*corners))):
                    slanted[angle].append(Glyph(character, box, baseline, size, font, follows_space))
            elif whole.holds_centre(box):
                if STYLED.match(character):
                    font = font._replace(is_maths=font.is_maths or not 0xFB00 <= code <= 0xFEFC)
                    character = unicodedata.normalize("NFKC", character).replace(" ", "") or character
                glyphs.append(Glyph(character, box, baseline, size, font, follows_space))
            follows_space = False
    return PageGlyphs(glyphs, slanted, has_unknown)


def page_rules(page: pdfium.PdfPage) -> list[Box]:
    """Thin level lines: those of tables, fractions and roots."""
    to_view, rules = view_matrix(page), []
    for shape in page.get_objects(filter=[raw.FPDF_PAGEOBJ_PATH]):
        bounds, holder = shape.get_bounds(), shape.container
        while holder is not None:
            bounds, holder = holder.get_matrix().on_rect(*bounds), holder.container
        box = Box(*to_view.on_rect(*bounds))
        if box.height <= THICKEST_RULE < box.width:
            rules.append(box)
    return rules


def view_matrix(page: pdfium.PdfPage) -> pdfium.PdfMatrix:
    visible = raw.FS_RECTF()
    raw.FPDF_GetPageBoundingBox(page, visible)
    left, top, right, bottom = visible.left, visible.top, visible.right, visible.bottom
    by_rotation = {
        0: (1, 0, 0, -1, -left, top),
        90: (0, 1, 1, 0, -bottom, -left),
        180: (-1, 0, 0, 1, right, -bottom),
        270: (0, -1, -1, 0, top, right),
    }
    return pdfium.PdfMatrix(*by_rotation[page.get_rotation()])


def _style(handle: object, index: int, to_view: pdfium.PdfMatrix) -> _Style:
    own, name = raw.FS_MATRIX(), ctypes.create_string_buffer(128)
    raw.FPDFText_GetMatrix(handle, index, own)
    raw.FPDFText_GetFontInfo(handle, index, name, len(name), None)
    matrix, nominal = pdfium.PdfMatrix.from_raw(own).multiply(to_view), raw.FPDFText_GetFontSize(handle, index)
    size = round(abs(nominal) * math.hypot(matrix.c, matrix.d) * 2) / 2
    if size < 2:
        # A bitmap font, as in old TeX files, keeps its scale to itself.
        raw.FPDFText_GetLooseCharBox(handle, index, box := raw.FS_RECTF())
        size = round(abs(box.top - box.bottom)) or 1.0
    degrees = math.degrees(math.atan2(matrix.b, matrix.a)) + (180 if nominal < 0 else 0)
    font = Font(*(pattern.search(name.value) is not None for pattern in (BOLD_FONT, ITALIC_FONT, MATHS_FONT)))
    family = re.sub(r"^\w+\+|-Regular$", "", name.value.decode("latin-1"))  # as in ABCDEF+Wingdings-Regular
    # To the nearest 15 degrees, since the text of a scan is a little askew.
    return _Style(size, font, round(degrees / 15) * 15 % 360, family)
