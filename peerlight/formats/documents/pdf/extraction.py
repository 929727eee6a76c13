"""What is on each page of a PDF: lines of text with their geometry, and pictures."""

import ctypes
import io
import math
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, replace
from statistics import median_low

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from peerlight.formats.documents import limits
from peerlight.formats.documents.images import as_png
from peerlight.formats.documents.linear_maths import SUPERSCRIPTS

LINE_END_HYPHEN = "\x02"  # PDFium's mark for a hyphen at a line's end, which it follows with no line break
LINE = re.compile(r"[^\r\n\x02]+\x02?")
NUMBER_AFTER_BASE = re.compile(r"[\w)](?:\r\n)?([\d+\-−–]+)")
LIGATURE = re.compile("[\ufb00-\ufb06]")
BOLD_FONT = re.compile(rb"bold|black|cmbx|-medi", re.IGNORECASE)
CELL_GAP = 1.2  # font sizes; a justified line's spaces are narrower
SMALLEST_PICTURE = 24  # points; anything smaller is a bullet or a rule


@dataclass(frozen=True)
class Line:
    cells: tuple[str, ...]  # several where wide gaps divide the line
    page: int
    left: float
    right: float
    baseline: float  # from the foot of the page
    size: float
    is_bold: bool
    in_margin: bool

    @property
    def text(self) -> str:
        return " ".join(self.cells)


@dataclass(frozen=True)
class Picture:
    data: bytes | None  # None where it is too large or cannot be decoded
    top: float
    left: float
    right: float


def page_lines(page: pdfium.PdfPage, number: int) -> list[Line]:
    glyphs = page.get_textpage()
    handle, (_, foot, _, head) = glyphs.raw, page.get_bbox()
    codes = (raw.FPDFText_GetUnicode(handle, index) for index in range(glyphs.count_chars()))
    characters = _raise_exponents("".join(chr(code) if 0 < code <= 0x10FFFF else " " for code in codes), handle)
    lines: list[Line] = []
    for line in LINE.finditer(characters):
        words = [(line.start() + word.start(), line.start() + word.end()) for word in re.finditer(r"\S+", line[0])]
        if not words:
            continue
        samples = [words[0][0], words[len(words) // 2][0], words[-1][0]]
        size = median_low(_font_size(handle, index) for index in samples)
        baseline = median_low(_baseline(handle, index) for index in samples)
        edges = [(glyphs.get_charbox(start)[0], glyphs.get_charbox(end - 1)[2]) for start, end in words]
        cuts = [words[at][0] for at in range(1, len(words)) if edges[at][0] - edges[at - 1][1] > CELL_GAP * size]
        cells = (characters[start:end] for start, end in zip([line.start(), *cuts], [*cuts, line.end()], strict=True))
        _append(
            lines,
            Line(
                cells=tuple(map(_cleaned, cells)),
                page=number,
                left=edges[0][0],
                right=edges[-1][1],
                baseline=baseline,
                size=size,
                is_bold=all(_is_bold(handle, index) for index in samples),
                in_margin=abs(baseline - (head + foot) / 2) > 0.4 * (head - foot),
            ),
        )
    glyphs.close()
    return lines


def _raise_exponents(characters: str, handle: object) -> str:
    """Small raised digits become superscript characters, or 10³ would read as 103."""
    result = list(characters)
    for number in NUMBER_AFTER_BASE.finditer(characters):
        base = number.start()
        for index in range(*number.span(1)):
            size, rise = _font_size(handle, base), _baseline(handle, index) - _baseline(handle, base)
            if 0.2 < rise / size < 0.7 and _font_size(handle, index) < 0.9 * size:
                result[index] = result[index].translate(SUPERSCRIPTS)
            else:
                base = index
    return "".join(result)


def _append(lines: list[Line], line: Line) -> None:
    """PDFium may start a new line at a superscript or subscript. Such a part is joined to the line that it is on."""
    if lines:
        previous = lines[-1]
        size = max(previous.size, line.size)
        gap = (line.left - previous.right) / size
        if abs(line.baseline - previous.baseline) < 0.6 * size and -0.8 < gap < CELL_GAP:
            joined = previous.cells[-1] + " " * (gap > 0.22) + line.cells[0]
            main = max(lines.pop(), line, key=lambda part: part.size)
            line = replace(
                main, cells=(*previous.cells[:-1], joined, *line.cells[1:]), left=previous.left, right=line.right
            )
    lines.append(line)


def page_pictures(page: pdfium.PdfPage) -> Iterator[Picture]:
    """Without those that fill the page, which are backgrounds or the scan behind recognised text."""
    for image in page.get_objects(filter=[raw.FPDF_PAGEOBJ_IMAGE]):
        left, bottom, right, top = image.get_bounds()
        width, height = right - left, top - bottom
        if min(width, height) >= SMALLEST_PICTURE and width * height < 0.85 * math.prod(page.get_size()):
            yield Picture(_picture_data(image), top, left, right)


def has_image(page: pdfium.PdfPage) -> bool:
    return next(page.get_objects(filter=[raw.FPDF_PAGEOBJ_IMAGE]), None) is not None


def _picture_data(image: pdfium.PdfImage) -> bytes | None:
    try:
        if math.prod(image.get_px_size()) > limits.IMAGE_PIXELS:
            return None
        if image.get_filters() != ["DCTDecode"]:
            return as_png(image.get_bitmap(render=True).to_pil())  # rendering applies its transparency
        output = io.BytesIO()
        image.extract(output)
    except (pdfium.PdfiumError, ValueError, OSError):
        return None
    return output.getvalue()


def _cleaned(text: str) -> str:
    # PDFium gives a character beyond the basic plane as two surrogates.
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return " ".join(LIGATURE.sub(lambda ligature: unicodedata.normalize("NFKC", ligature[0]), text).split())


def _font_size(handle: object, index: int) -> float:
    matrix = raw.FS_MATRIX()
    raw.FPDFText_GetMatrix(handle, index, matrix)
    return round(abs(raw.FPDFText_GetFontSize(handle, index)) * math.hypot(matrix.c, matrix.d) * 2) / 2 or 1.0


def _baseline(handle: object, index: int) -> float:
    x, y = ctypes.c_double(), ctypes.c_double()
    raw.FPDFText_GetCharOrigin(handle, index, x, y)
    return y.value


def _is_bold(handle: object, index: int) -> bool:
    name = ctypes.create_string_buffer(128)
    raw.FPDFText_GetFontInfo(handle, index, name, len(name), None)
    return BOLD_FONT.search(name.value) is not None
