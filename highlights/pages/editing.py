"""The pages follow an edit of the text: their words find their new places, and deleted sentences are erased."""

import io
import re
from itertools import groupby

from PIL import Image
from rapidfuzz.distance import Levenshtein

from highlights.anchoring import Revision, Selector, Text, select
from highlights.models.readings import StoredPage
from highlights.pages.storing import LaidWord, image_names, read_file, read_lines, store_images, stored_page
from peerlight.formats.documents.pdf.pictures import as_webp, erase
from peerlight.formats.documents.pdf_model import Box

CROP = re.compile(r"<figure>\s*(<img[^>]*>)(.*?)</figure>", re.DOTALL)


def follow_edit(pages: list[StoredPage], old: Text, new: Text) -> list[StoredPage]:
    """No pages are left for a text that was replaced by another."""
    if not pages or old.content == new.content:
        return pages
    edit = _Edit(old, new)
    if old.sentences and not any(edit.places):
        return []
    return [followed for page in pages if (followed := _follow(page, edit))]


def stale_crops(old_html: str, new_html: str) -> list[str]:
    """The <img> tags of crops that still show a row or label which the edit has deleted."""
    before = {crop: words.count("<p") for crop, words in CROP.findall(old_html)}
    return [crop for crop, words in CROP.findall(new_html) if words.count("<p") < before.get(crop, 0)]


class _Edit:
    def __init__(self, old: Text, new: Text) -> None:
        self.old, self.new = old, new
        revision = Revision(old, new)
        self.places: list[Selector | None] = [revision.follow(select(old, s.start, s.end)) for s in old.sentences]
        self.deleted: set[int] = set()
        for is_gone, run in groupby(range(len(self.places)), lambda number: self.places[number] is None):
            numbers = list(run)
            before = self.places[numbers[0] - 1] if numbers[0] else None
            after = self.places[numbers[-1] + 1] if numbers[-1] + 1 < len(self.places) else None
            # Where something took their place, they were reworded and not deleted.
            if is_gone and not new.content[before.end if before else 0 : after.start if after else None].strip():
                self.deleted.update(numbers)

    def is_deleted(self, word: LaidWord) -> bool:
        return word.start is not None and self.old.touched(word.start, word.start + 1)[0] in self.deleted

    def moved(self, word: LaidWord) -> LaidWord:
        if word.start is None:
            return word
        number = self.old.touched(word.start, word.start + 1)[0]
        sentence, place = self.old.sentences[number], self.places[number]
        if place is None:
            return word._replace(start=None)
        was, now = self.old.content[sentence.start : sentence.end], self.new.content[place.start : place.end]
        changes = Levenshtein.opcodes(was, now)

        def offset(at: int) -> int:
            change = next((change for change in changes if at < change.src_end), None)
            return min(change.dest_start + at - change.src_start, change.dest_end) if change else len(now)

        start, end = offset(word.start - sentence.start), offset(word.start - sentence.start + len(word.text))
        if not (text := now[start:end].rstrip()):
            return word._replace(start=None)
        return word._replace(start=place.start + start, text=text)


def _follow(page: StoredPage, edit: _Edit) -> StoredPage | None:
    """None where all of its text was deleted."""
    lines, image = read_lines(page), page["image"]
    kept = [words for line in lines if (words := [edit.moved(word) for word in line if not edit.is_deleted(word)])]
    erased = [
        Box.around(Box(word.left, word.top, word.left + word.width, word.top + word.height) for word in run)
        for line in lines
        for is_deleted, run in groupby(line, edit.is_deleted)
        if is_deleted
    ]
    if erased and not kept:
        return None
    if erased:
        image = store_images([_without(read_file(name), erased, page["width"]) for name in image_names(image)])
    return stored_page(page["number"], page["width"], page["height"], image, kept)


def _without(data: bytes, boxes: list[Box], page_width: float) -> bytes:
    image = Image.open(io.BytesIO(data)).convert("RGB")
    erase(image, (box.grown(1, 0.5) for box in boxes), page_width)
    return as_webp(image)
