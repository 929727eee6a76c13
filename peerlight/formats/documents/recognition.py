"""Tell what a file is from its content, and hand it to its importer."""

import io
import posixpath
import re
from collections.abc import Iterable
from pathlib import Path, PurePath
from typing import BinaryIO

from peerlight.formats.documents import limits
from peerlight.formats.documents.assembly import Assembly
from peerlight.formats.documents.bundles import Archive, Bundle, Folder
from peerlight.formats.documents.cnxml.book import read_book, read_module
from peerlight.formats.documents.epub import CONTAINER, read_epub
from peerlight.formats.documents.model import Document, Progress
from peerlight.formats.documents.pdf_model import PdfChoice
from peerlight.formats.documents.trees import CONTROL_CHARACTERS, parse_xml
from peerlight.formats.documents.web.pages import parse_text
from peerlight.formats.errors import InputError
from peerlight.formats.text import decode
from peerlight.formats.wording import gettext, gettext_noop

PAGE_SUFFIXES = (".md", ".markdown", ".html", ".htm", ".xhtml", ".txt")
OTHER_FORMATS = {
    b"\xd0\xcf\x11\xe0": gettext_noop(
        "This is an old Word or PowerPoint file, or one with a password. Save it as DOCX or PDF, with no password."
    ),
    b"{\\rtf": gettext_noop("This is an RTF file. Save it as DOCX."),
    b"\x89PNG": gettext_noop("This is a picture, with no text to highlight."),
    b"\xff\xd8\xff": gettext_noop("This is a picture, with no text to highlight."),
}
# Zips, by a file that each has.
OTHER_PACKAGES = {
    "ppt/presentation.xml": gettext_noop("These are PowerPoint slides. Save the slides as PDF, and import that."),
    "xl/workbook.xml": gettext_noop("This is an Excel workbook. Save it as PDF, or import it under Questions."),
    "content.xml": gettext_noop("This is an OpenDocument file. Save a text as DOCX, or slides as PDF."),
    "Index/Document.iwa": gettext_noop("This is a Pages or Keynote file. Export a text as DOCX, or slides as PDF."),
}
PDF_HEADER = re.compile(rb"(?m)^(?:\xef\xbb\xbf)?\s*%PDF-\d")
# The root element's name, after any declaration, comments and DOCTYPE.
XML_ROOT = re.compile(r"\s*(?:(?:<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^>\[]*(?:\[.*?\])?\s*>)\s*)*+<(?:\w+:)?([\w-]+)", re.S)


def _ignore(_share: float) -> None:
    pass


def read_path(path: str | Path, progress: Progress = _ignore, pdf_choice: PdfChoice | None = None) -> Document:
    """A file or a folder. Images are taken from the file's own folder or, for a CNXML module, from its book's."""
    path = Path(path)
    try:
        if path.is_dir():
            assembly = Assembly(str(path), path.resolve().name, progress)
            _read_bundle(Folder(path), assembly)
            return assembly.finish()
        root = _folder_for(path.resolve())
        with path.open("rb") as file:
            assembly = Assembly(str(path), path.stem, progress, Folder(root))
            assembly.pdf_choice = pdf_choice or PdfChoice()
            _read_file(file, path.resolve().relative_to(root).as_posix(), assembly)
            return assembly.finish()
    except OSError as error:
        raise InputError(
            gettext("This cannot be read: %(reason)s.") % {"reason": error.strerror or error}, path
        ) from error


def read_upload(name: str, data: bytes, progress: Progress = _ignore, pdf_choice: PdfChoice | None = None) -> Document:
    """A file's bytes. The name gives a title where the file has none, and tells Markdown from plain text."""
    assembly = Assembly(name, PurePath(name).stem, progress)
    assembly.pdf_choice = pdf_choice or PdfChoice()
    _read_file(io.BytesIO(data), name, assembly)
    return assembly.finish()


def read_pasted(text: str, title: str, stored_images: Iterable[str] = ()) -> Document:
    """Plain text, Markdown or HTML, always as one section with the given title.

    An image whose address is among `stored_images` keeps it, for a text that was imported and is now being edited.
    """
    assembly = Assembly(gettext("The pasted text"), title, _ignore)
    assembly.stored_images.update(stored_images)
    limits.check_size(len(text), limits.MARKUP_BYTES, assembly.source)
    body, _ = parse_text(text, assembly.source, assembly)
    assembly.add_page(body, title, is_one_section=True)
    return assembly.finish()


def _folder_for(path: Path) -> Path:
    if path.suffix == ".cnxml" and path.parent.parent.name == "modules":
        return path.parents[2]
    return path.parents[1] if path.suffix == ".xml" and path.parent.name == "collections" else path.parent


def _read_file(file: BinaryIO, name: str, assembly: Assembly) -> None:
    size = file.seek(0, io.SEEK_END)
    limits.check_size(size, limits.FILE_BYTES, assembly.source)
    file.seek(0)
    opening = file.read(1024)
    file.seek(0)
    if opening.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        _read_bundle(Archive(file, assembly.source), assembly)
    elif PDF_HEADER.search(opening):
        # Imported here, as mammoth is below, so that only the process that imports such a file pays to load it.
        from peerlight.formats.documents.pdf.reading import read_pdf

        read_pdf(file, assembly)
    elif problem := next((problem for start, problem in OTHER_FORMATS.items() if opening.startswith(start)), None):
        raise InputError(gettext(problem), assembly.source)
    elif (suffix := PurePath(name).suffix.lower()) in (".pdf", ".docx", ".epub", ".zip") and b"<" not in opening[:50]:
        raise InputError(
            gettext("This is named %(suffix)s but is not such a file. It may be damaged.") % {"suffix": suffix},
            assembly.source,
        )
    else:
        limits.check_size(size, limits.MARKUP_BYTES, assembly.source)
        _read_markup(file.read(), name, assembly)


def _read_markup(data: bytes, name: str, assembly: Assembly) -> None:
    text = decode(data)
    if len(CONTROL_CHARACTERS.findall(text[:4096])) > max(4, len(text[:4096]) // 50):
        raise InputError(
            gettext("This is not text, Markdown, HTML, DOCX, PDF, EPUB or OpenStax CNXML."), assembly.source
        )
    root = match[1].lower() if (match := XML_ROOT.match(text[:20_000])) else ""
    if root == "document" or name.lower().endswith(".cnxml"):
        read_module(parse_xml(data, assembly.source), name, assembly)
    elif root == "collection" and assembly.bundle:
        read_book(assembly.bundle, assembly, name)
    elif root == "collection":
        raise InputError(gettext("This only lists a book's modules. Import the whole book as a zip."), assembly.source)
    elif text.lstrip().startswith("<?xml") and root != "html":
        raise InputError(
            gettext("This XML is not text, Markdown, HTML, DOCX, PDF, EPUB or OpenStax CNXML."), assembly.source
        )
    else:
        body, title = parse_text(text, assembly.source, assembly, name)
        assembly.title = assembly.add_page(body, title or assembly.title, name)


def _read_bundle(bundle: Bundle, assembly: Assembly) -> None:
    assembly.bundle = bundle
    names = bundle.names()
    if any(re.fullmatch(r"word/document\d*\.xml", name) for name in names):
        from peerlight.formats.documents.word.reading import read_word

        read_word(bundle, assembly)
    elif container := next((name for name in names if name.endswith(CONTAINER)), None):
        read_epub(bundle, container, assembly)
    elif any(name.endswith(".cnxml") for name in names):
        read_book(bundle, assembly)
    elif problem := next((problem for name, problem in OTHER_PACKAGES.items() if name in bundle), None):
        raise InputError(gettext(problem), bundle.source)
    else:
        _read_pages(bundle, names, assembly)


def _read_pages(bundle: Bundle, names: list[str], assembly: Assembly) -> None:
    """Pages with their images, as word processors and note-taking programs export them."""
    pages = sorted((name for name in names if name.lower().endswith(PAGE_SUFFIXES)), key=_natural_order)
    if not pages:
        raise InputError(
            gettext("There is no OpenStax book in it, nor any text, Markdown or HTML file."), bundle.source
        )
    for name in names:
        if name.lower().endswith((".pdf", ".docx", ".epub", ".zip")):
            assembly.note(name, gettext("This file was left out. Import it on its own."))
    for index, name in enumerate(pages):
        assembly.progress(index / len(pages))
        body, title = parse_text(decode(bundle.read_markup(name)), bundle.place(name), assembly, name)
        add = assembly.add_one_of_several if len(pages) > 1 else assembly.add_page
        add(body, title or posixpath.splitext(posixpath.basename(name))[0], name)


def _natural_order(name: str) -> str:
    return re.sub(r"\d+", lambda number: number[0].zfill(12), name.casefold())
