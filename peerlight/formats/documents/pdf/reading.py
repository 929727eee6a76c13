"""Open a PDF, tell a scan from a text, and leave out what repeats on every page."""

import re
import threading
from collections import defaultdict
from typing import BinaryIO

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from peerlight.formats.documents import limits
from peerlight.formats.documents.assembly import Assembly
from peerlight.formats.documents.pdf.extraction import Line, Picture, has_image, page_lines, page_pictures
from peerlight.formats.documents.pdf.layout import Layout
from peerlight.formats.documents.trees import parse_html
from peerlight.formats.errors import InputError
from peerlight.formats.wording import gettext, gettext_noop

SCANNED = gettext_noop(
    "This PDF is scanned: its pages are pictures, with no text to highlight. "
    "Run it through text recognition (OCR), or import the original document."
)
PAGE_NUMBER = re.compile(r"[-–\s]*(?:page )?(?:\d+|[ivx]+)(?: ?(?:of|/) ?\d+)?[-–\s]*", re.IGNORECASE)
STAMP_CHARACTERS = 60  # a scanned page may still carry a typed page number or a library's stamp

_pdfium_lock = threading.Lock()  # PDFium is not thread-safe, even across documents


def read_pdf(file: BinaryIO, assembly: Assembly) -> None:
    try:
        with _pdfium_lock, pdfium.PdfDocument(file) as pdf:
            limits.check_count(len(pdf), limits.PDF_PAGES, gettext("pages"), assembly.source)
            pages = _read_pages(pdf, assembly)
    except pdfium.PdfiumError as error:
        locked = error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
        problem = (
            gettext("This PDF needs a password. Save a copy without one.")
            if locked
            else gettext("This PDF is damaged.")
        )
        raise InputError(problem, assembly.source) from error
    running = _running_lines([lines for lines, _ in pages])
    for line in sorted(running, key=lambda line: (line.page, -line.baseline)):
        assembly.consider_notice(line.text)
    pages = [([line for line in lines if line not in running], pictures) for lines, pictures in pages]
    if not (lines := [line for lines, _ in pages for line in lines]):
        return
    if running:
        assembly.note(assembly.source, gettext("Page numbers, running headers and footers were left out."))
    assembly.note(
        assembly.source, gettext("A PDF's equations arrive as plain text, and its line drawings are left out.")
    )
    items = [item for lines, pictures in pages for item in _in_reading_order(lines, pictures)]
    assembly.title = assembly.add_page(parse_html(Layout(lines).html(items), assembly.source), assembly.title)


def _read_pages(pdf: pdfium.PdfDocument, assembly: Assembly) -> list[tuple[list[Line], list[Picture]]]:
    pages, scanned = [], []
    characters = picture_bytes = 0
    for index in range(len(pdf)):
        assembly.progress(0.9 * index / len(pdf))
        page = pdf[index]
        lines, pictures = page_lines(page, index), list(page_pictures(page))
        length = sum(len(line.text) for line in lines)
        if length < STAMP_CHARACTERS and has_image(page) and not (lines and pictures):
            scanned.append(index + 1)
        page.close()
        pages.append((lines, pictures))
        characters += length
        picture_bytes += sum(len(picture.data or b"") for picture in pictures)
        limits.check_size(characters, limits.MARKUP_BYTES, assembly.source)
        limits.check_size(picture_bytes, limits.FILE_BYTES, assembly.source)
    if len(scanned) > 0.8 * len(pages) or (scanned and characters < STAMP_CHARACTERS * len(scanned)):
        raise InputError(gettext(SCANNED), assembly.source)
    for number in scanned:
        assembly.note(
            gettext("Page %(number)s") % {"number": number},
            gettext("This page is scanned or is only a picture, so it has no text to highlight."),
        )
    return pages


def _running_lines(pages: list[list[Line]]) -> set[Line]:
    """Page numbers, and margin lines that recur at one height but for their numbers."""
    alike = defaultdict(list)
    for lines in pages:
        usual_size = sorted(line.size for line in lines)[len(lines) // 2] if lines else 0
        for line in lines:
            # "Chapter 1" and "Chapter 2" recur too, but in large type.
            if line.in_margin and line.size <= 1.1 * usual_size:
                alike[re.sub(r"\d+", "", line.text).strip(), round(line.baseline / 4)].append(line)
    return {
        line
        for lines in alike.values()
        for line in lines
        if len(lines) >= max(2, min(3, len(pages))) or PAGE_NUMBER.fullmatch(line.text)
    }


def _in_reading_order(lines: list[Line], pictures: list[Picture]) -> list[Line | Picture]:
    """The lines as the file orders them, which follows columns, with each picture before the first line under it."""
    waiting = sorted(pictures, key=lambda picture: -picture.top)
    items: list[Line | Picture] = []
    for line in lines:
        items += [*(picture for picture in waiting if _is_under(line, picture)), line]
        waiting = [picture for picture in waiting if not _is_under(line, picture)]
    return items + waiting


def _is_under(line: Line, picture: Picture) -> bool:
    return line.baseline + line.size < picture.top and line.left < picture.right and picture.left < line.right
