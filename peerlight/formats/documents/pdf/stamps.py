"""Writing that is on a page but outside its text: what is sideways or upside down, and typed comments."""

import ctypes

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from peerlight.formats.documents.pdf.glyphs import Font, Glyph, view_matrix
from peerlight.formats.documents.pdf.lines import Word
from peerlight.formats.documents.pdf_model import Box

# Where each kind of annotation keeps the text that it shows.
SHOWN_TEXT = {raw.FPDF_ANNOT_FREETEXT: b"Contents", raw.FPDF_ANNOT_WIDGET: b"V"}
LONGEST_COMMENT = 4000  # bytes


def slanted_stamps(slanted: dict[int, list[Glyph]], page: int) -> list[Word]:
    """Each run of neighbouring glyphs, as one word."""
    stamps = []
    for glyphs in slanted.values():
        runs: list[list[Glyph]] = []
        for glyph in glyphs:
            reach = 2 * glyph.size
            if not runs or not Box.around(each.box for each in runs[-1][-120:]).grown(reach, reach).meets(glyph.box):
                runs.append([])
            runs[-1].append(glyph)
        for run in runs:
            text = "".join(" " * glyph.follows_space + glyph.text for glyph in run).strip()
            stamps.append(Word(text, Box.around(glyph.box for glyph in run), page, Font(), "", True))
    return stamps


def comments(page: pdfium.PdfPage, number: int) -> list[Word]:
    found, to_view = [], view_matrix(page)
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, index)
        if key := SHOWN_TEXT.get(raw.FPDFAnnot_GetSubtype(annotation)):
            buffer, area = ctypes.create_string_buffer(LONGEST_COMMENT), raw.FS_RECTF()
            raw.FPDFAnnot_GetStringValue(annotation, key, ctypes.cast(buffer, raw.FPDF_WIDESTRING), len(buffer))
            raw.FPDFAnnot_GetRect(annotation, area)
            if text := " ".join(buffer.raw.decode("utf-16-le", "replace").partition("\0")[0].split()):
                box = Box(*to_view.on_rect(area.left, area.bottom, area.right, area.top))
                found.append(Word(text, box, number, Font(), "", True))
        raw.FPDFPage_CloseAnnot(annotation)
    return found
