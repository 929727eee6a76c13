"""A page's files. The PDF itself is never kept, so what the teacher left out exists nowhere."""

import hashlib
import json
import re
from array import array
from collections.abc import Callable
from itertools import groupby
from typing import NamedTuple

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from highlights.anchoring import Text
from highlights.models.readings import StoredPage
from peerlight.formats.documents.pdf_model import PAGE_WIDTHS, Page, PlacedWord


class LaidWord(NamedTuple):
    """As pages.js gets it."""

    start: int | None  # in the canonical text; None for a word that is only on the page
    text: str
    left: float
    top: float
    width: float
    height: float


Lines = list[list[LaidWord]]


def store_pages(pages: list[Page], text: Text, progress: Callable[[float], None]) -> list[StoredPage]:
    """Draws them one at a time, which is the slow part of an import."""
    # Where each character that is not white space stands.
    positions = array("I", (match.start() for match in re.finditer(r"\S", text.content if pages else "")))

    def laid(word: PlacedWord) -> LaidWord:
        start = None if word.offset is None else positions[word.offset]
        return LaidWord(
            start, word.text, *(round(each, 1) for each in (*word.box[:2], word.box.width, word.box.height))
        )

    stored = []
    for done, page in enumerate(pages):
        progress(done / len(pages))
        lines = [list(map(laid, words)) for _, words in groupby(page.words, lambda word: word.line)]
        size = round(page.width, 1), round(page.height, 1)
        stored.append(stored_page(page.number, *size, store_images(page.draw()), lines))
    return stored


def stored_page(number: int, width: float, height: float, image: str, lines: Lines) -> StoredPage:
    data = json.dumps(lines, ensure_ascii=False, separators=(",", ":")).encode()
    _store(words := f"{_digest(data)}.json", data)
    spans = [(word.start, word.start + len(word.text)) for line in lines for word in line if word.start is not None]
    start, end = min((span[0] for span in spans), default=0), max((span[1] for span in spans), default=0)
    return StoredPage(number=number, width=width, height=height, image=image, words=words, start=start, end=end)


def store_images(images: list[bytes]) -> str:
    """One for each of PAGE_WIDTHS. Returns what their names begin with."""
    stem = _digest(images[-1])
    for name, data in zip(image_names(stem), images, strict=True):
        _store(name, data)
    return stem


def image_names(stem: str) -> list[str]:
    return [f"{stem}-{width}.webp" for width in PAGE_WIDTHS]


def has_file(pages: list[StoredPage], name: str) -> bool:
    return any(name == page["words"] or name in image_names(page["image"]) for page in pages)


def read_file(name: str) -> bytes:
    with default_storage.open(_path(name)) as file:
        return bytes(file.read())


def read_lines(page: StoredPage) -> Lines:
    return [[LaidWord(*word) for word in line] for line in json.loads(read_file(page["words"]))]


def _path(name: str) -> str:
    # Outside any course's folder, so that a copy for next term needs no files of its own.
    return f"peerlight/pages/{name[:2]}/{name}"


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


def _store(name: str, data: bytes) -> None:
    if not default_storage.exists(_path(name)):
        default_storage.save(_path(name), ContentFile(data))
