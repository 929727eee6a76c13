"""The last step of every importer: HTML trees become the sections of a document."""

import re
import unicodedata
from collections import Counter
from dataclasses import replace

from peerlight.formats.documents import limits
from peerlight.formats.documents.bundles import Bundle
from peerlight.formats.documents.direction import mark_direction
from peerlight.formats.documents.exercises import take_questions
from peerlight.formats.documents.exercises.answers import is_key_heading
from peerlight.formats.documents.exercises.typed import remove_answers
from peerlight.formats.documents.footnotes import Footnotes
from peerlight.formats.documents.images import UnusableImage, load_image
from peerlight.formats.documents.model import Document, Note, Progress, Section
from peerlight.formats.documents.outline import split_at_headings
from peerlight.formats.documents.pdf_model import PdfChoice, Survey
from peerlight.formats.documents.tidying import tidy
from peerlight.formats.documents.trees import HtmlElement, inner_html, text_of
from peerlight.formats.errors import InputError
from peerlight.formats.markup import sanitise
from peerlight.formats.maths.running_text import MATHS
from peerlight.formats.wording import gettext

LICENCE_NOTICE = re.compile(
    r"licen[sc]ed under|under (?:a|the) creative commons|all rights reserved|\bCC[ -](?:BY|0)\b|©\s*\d{4}"
    r"|^copyright\s+(?:©|\(c\)|\d{4})|^licen[sc]e\s*:|^access for free at",
    re.IGNORECASE,
)
# Ligatures and soft hyphens look like nothing special, but hide a word from a search and from the models.
PLAIN_LETTERS = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)} | {0xAD: ""}
LONGEST_NOTICE = 600
LONGEST_TITLE = 200


class Assembly:
    def __init__(self, source: str, title: str, progress: Progress, bundle: Bundle | None = None) -> None:
        self.source = source
        self.title = title
        self.progress = progress
        self.bundle = bundle
        self.licence = ""
        self.pdf_choice = PdfChoice()
        self.pdf_survey: Survey | None = None
        self.stored_images: set[str] = set()
        self._sections: list[Section] = []
        self._notes: Counter[Note] = Counter()
        self._images: dict[str, bytes] = {}

    def note(self, where: str, reason: str) -> None:
        self._notes[Note(where, reason)] += 1

    def consider_notice(self, text: str) -> None:
        """Take this for the licence notice if it reads like one and the file's metadata gave none."""
        if not self.licence and len(text) <= LONGEST_NOTICE and LICENCE_NOTICE.search(text):
            self.licence = text

    def find_notice(self, body: HtmlElement) -> None:
        # A caption's notice credits one picture, not the text.
        for paragraph in body.xpath(".//p[not(ancestor::figure)]"):
            self.consider_notice(text_of(paragraph))

    def add_page(self, body: HtmlElement, title: str, referrer: str = "", *, is_one_section: bool = False) -> str:
        """Add a page as one section or, going by its headings, several. Returns the page's title."""
        self.find_notice(body)
        given_title = title
        # On the whole page, since an answer key and footnotes come at its end.
        footnotes = Footnotes(body)
        reasons = remove_answers(body)
        mark_direction(body)
        title, parts = (title, [(title, body)]) if is_one_section else split_at_headings(body, title)
        chapter = title if len(parts) > 1 and title != given_title else ""
        limits.check_count(len(self._sections) + len(parts), limits.SECTIONS, gettext("sections"), self.source)
        for part_title, part in parts:
            footnotes.attach(part)
            self.add_section(part, part_title, referrer, chapter)
        for reason in [*reasons, *footnotes.left_out()]:
            self.note(referrer or self.source, reason)
        return title

    def add_one_of_several(self, body: HtmlElement, title: str, referrer: str) -> None:
        """A file of a zip or an EPUB, which may hold nothing but the answers to the others."""
        if is_key_heading(title.replace("_", " ")) and body.find(".//h1") is None:
            self.note(referrer, gettext("This is an answer key, and was left out so that students do not see it."))
        else:
            self.add_page(body, title, referrer)

    def add_section(
        self, root: HtmlElement, title: str, referrer: str = "", chapter: str = "", licence: str = ""
    ) -> None:
        """`referrer` is the bundle's file that image addresses are relative to."""
        title = _one_line(title)[:LONGEST_TITLE] or self.title
        reasons = [*tidy(root), *_undrawn_formulas(root)]
        images = self._take_images(root, title, referrer)
        questions, left_in_text = take_questions(root)
        for reason in reasons + left_in_text:
            self.note(title, reason)
        if text_of(root) or questions:
            html = unicodedata.normalize("NFC", sanitise(inner_html(root))).translate(PLAIN_LETTERS).strip()
            self.add_built(Section(title, html, images, questions, licence, chapter))
        elif images:
            self.note(title, gettext("This part has pictures but no text, and was left out."))

    def add_built(self, section: Section) -> None:
        self._sections.append(section)
        limits.check_count(len(self._sections), limits.SECTIONS, gettext("sections"), self.source)

    def finish(self) -> Document:
        if not self._sections:
            reasons = [note.reason for note in self._notes][:3]
            raise InputError(" ".join([gettext("There is no text in it to read."), *reasons]), self.source)
        sections = [replace(section, licence=section.licence or self.licence) for section in self._sections]
        notes = [
            note
            if count == 1
            else Note(note.where, gettext("%(reason)s (%(count)s times)") % {"reason": note.reason, "count": count})
            for note, count in self._notes.items()
        ]
        self.progress(1.0)
        return Document(_one_line(self.title)[:LONGEST_TITLE], sections, notes, self.pdf_survey)

    def _take_images(self, root: HtmlElement, where: str, referrer: str) -> dict[str, bytes]:
        images = {}
        for image in root.iter("img"):
            # An image with no source shows its alt text in its place.
            address = image.attrib.pop("src", "").strip()
            image.set("alt", _one_line(image.get("alt", "")))
            if address in self.stored_images:
                image.set("src", address)
                continue
            if not address:
                continue
            try:
                name, data = load_image(address, self.bundle, referrer)
            except UnusableImage as problem:
                self.note(where, _left_out(address, problem))
            else:
                images[name] = self._images.setdefault(name, data)
                image.set("src", name)
        return images


def _undrawn_formulas(root: HtmlElement) -> list[str]:
    sources = (text_of(code) for code in root.xpath(".//code[not(ancestor::pre)]"))
    reason = gettext("The formula %(source)s is shown as it was typed.")
    return [reason % {"source": source[:80]} for source in sources if MATHS.fullmatch(source)]


def _left_out(address: str, problem: UnusableImage) -> str:
    if address.startswith("data:"):
        return gettext("An embedded image %(problem)s, so it was left out.") % {"problem": problem}
    return gettext("The image %(address)s %(problem)s, so it was left out.") % {
        "address": address[:200],
        "problem": problem,
    }


def _one_line(text: str) -> str:
    return " ".join(text.split())
