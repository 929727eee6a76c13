"""A part of a PDF becomes a section: its text, its crops, and its pages without what belongs elsewhere."""

from collections import defaultdict
from functools import cache, partial

from PIL import Image

from peerlight.formats.documents import limits
from peerlight.formats.documents.assembly import LONGEST_TITLE, Assembly
from peerlight.formats.documents.exercises.questions import take_questions
from peerlight.formats.documents.exercises.typed import remove_answers
from peerlight.formats.documents.images import prepare_image
from peerlight.formats.documents.model import Question, Section
from peerlight.formats.documents.pdf.answers import Answer
from peerlight.formats.documents.pdf.blocks import Block
from peerlight.formats.documents.pdf.drawing import PdfFile, draw
from peerlight.formats.documents.pdf.lines import Word
from peerlight.formats.documents.pdf.parts import Part, names
from peerlight.formats.documents.pdf.pictures import as_webp, pixels_of
from peerlight.formats.documents.pdf.regions import Region
from peerlight.formats.documents.pdf.sheets import Sheet
from peerlight.formats.documents.pdf.text_view import TextView
from peerlight.formats.documents.pdf_model import Box, Page, PlacedWord
from peerlight.formats.documents.tidying import tidy
from peerlight.formats.documents.trees import inner_html, parse_html
from peerlight.formats.markup import sanitise

CROP_TYPE_PIXELS = 36  # twice the size of the text view's type, which shows crops at half their size
MARGIN = 1.0  # points around what is erased


class SectionBuilder:
    def __init__(
        self,
        file: PdfFile,
        sheets: list[Sheet],
        blocks: list[Block],
        answers: list[Answer],
        body_size: float,
        *,
        has_crops: bool,
    ) -> None:
        self.file, self.sheets = file, {sheet.number: sheet for sheet in sheets}
        self.has_crops = has_crops
        self.crop_scale = min(CROP_TYPE_PIXELS / body_size, 4)
        removed = [answer for answer in answers if answer.is_removed]
        self.removed_words = {word for answer in removed for word in answer.words}
        self.removed_blocks = {block for answer in removed for block in answer.blocks}
        self.erased: dict[int, list[Box]] = defaultdict(list)
        for number, box in (place for answer in removed for place in answer.places):
            self.erased[number].append(box.grown(MARGIN, MARGIN / 2))
        self.blocks_on: dict[int, dict[Block, None]] = defaultdict(dict)
        for block in blocks:
            for number, _ in block.places:
                self.blocks_on[number][block] = None
        self._drawn: tuple[int, Image.Image] | None = None
        self._crop_bytes = 0

    def build(self, part: Part, title: Block | None, assembly: Assembly) -> Section | None:
        """None where all of it was removed."""
        kept = [block for block in part.blocks if block not in self.removed_blocks]
        if not kept:
            return None
        heading = next((block for block in kept[:6] if block.rank and names(block, part.title)), None)
        images: dict[str, bytes] = {}

        @cache
        def crop(region: Region) -> str:
            name, data = prepare_image(self._crop(region))
            images[name] = data
            numbers = list(self.sheets)
            assembly.progress(0.8 + 0.2 * numbers.index(region.page) / len(numbers))
            return name

        shown = [
            block
            for block in part.blocks
            if block not in (title, heading)
            and (not block.region or (self.has_crops and block not in self.removed_blocks))
        ]
        view, own = TextView(shown, self.removed_words, crop), set(kept)
        root = parse_html(f"<body>{view.html}", assembly.source)
        assembly.find_notice(root)
        list(tidy(root))
        questions: list[Question] = []
        if any(word in self.removed_words for block in part.blocks for word in block.words):
            # They stay in the text as they do on the page, so they are taken from a copy that has their keys.
            keyed = parse_html(f"<body>{TextView(shown, set(), crop).html}", assembly.source)
            remove_answers(keyed)
            questions, _ = take_questions(keyed)
        numbers = {number for block in kept for number, _ in block.places}
        # A page with nothing that was recognised on it may still show something.
        numbers.update(n for n in self.sheets if min(numbers) < n < max(numbers) and not self.blocks_on[n])
        pages = [self._page(number, own, view.offsets) for number in sorted(numbers)]
        html = sanitise(inner_html(root)).strip()
        return Section(part.title[:LONGEST_TITLE], html, images, questions, chapter=part.chapter, pages=pages)

    def _page(self, number: int, own: set[Block], offsets: dict[Word, int]) -> Page:
        """Where two sections share a page, each shows only its own part, since the other may not be imported."""
        sheet, blocks = self.sheets[number], self.blocks_on[number]
        others = [box for block in blocks if block not in own for page, box in block.places if page == number]
        lines = [line for block in blocks if block in own for line in block.lines if line.page == number]
        words = [
            PlacedWord(word.text, word.box, index, offsets.get(word))
            for index, line in enumerate(lines)
            for word in line.words
            if word not in self.removed_words
        ]
        erased = self.erased[number] + [box.grown(MARGIN, MARGIN) for box in others]
        images = partial(self.file.page_images, number, sheet.turn, erased)
        return Page(number, sheet.box.width, sheet.box.height, words, images)

    def _crop(self, region: Region) -> bytes:
        sheet = self.sheets[region.page]
        if not self._drawn or self._drawn[0] != sheet.number:
            with self.file.page(sheet.number, sheet.turn) as page:
                self._drawn = sheet.number, draw(page, self.crop_scale, self.erased[sheet.number])
        image = self._drawn[1]
        data = as_webp(image.crop(pixels_of(region.box.grown(2, 1), image, sheet.box.width)))
        self._crop_bytes += len(data)
        limits.check_size(self._crop_bytes, limits.FILE_BYTES, self.file.source)
        return data
