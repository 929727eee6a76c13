"""Glyphs to words and lines, with their accents, superscripts and direction."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, pairwise

from peerlight.formats.documents.pdf.direction import RIGHT_TO_LEFT, facing_inwards, in_reading_order, is_right_to_left
from peerlight.formats.documents.pdf.glyphs import Font, Glyph
from peerlight.formats.documents.pdf_model import Box

# TeX draws an accent as a glyph of its own.
ACCENTS = dict(
    zip(
        "`´ˆ^˜~¯˘˙¨˚˝ˇ¸˛",
        "\u0300\u0301\u0302\u0302\u0303\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328",
        strict=True,
    )
)
UNSPACED = re.compile("[\u3000-\u30ff\u3400-\u9fff\uff00-\uff60]")  # Chinese and Japanese
CELL_GAP = 1.0  # font sizes
WORD_GAP = 0.2


@dataclass(slots=True, eq=False)
class Word:
    """Or a part of one, where its script changes."""

    text: str
    box: Box
    page: int
    font: Font
    script: str  # "sup", "sub" or nothing
    follows_space: bool


@dataclass(eq=False)
class Line:
    words: list[Word]
    page: int
    box: Box
    baseline: float
    size: float
    has_drawn_bullet: bool = False

    @cached_property
    def text(self) -> str:
        return text_of_words(self.words)

    @cached_property
    def is_bold(self) -> bool:
        return all(word.font.is_bold for word in self.words if word.text[0].isalpha() and not word.script) and any(
            word.font.is_bold for word in self.words
        )

    @cached_property
    def gaps(self) -> list[tuple[float, float]]:
        """Those wide enough to divide a table's cells."""
        boxes = sorted(word.box for word in self.words)
        return [(a.right, b.left) for a, b in pairwise(boxes) if b.left - a.right > CELL_GAP * self.size]


def text_of_words(words: list[Word]) -> str:
    return "".join(" " * word.follows_space + word.text for word in words).strip()


def page_lines(glyphs: list[Glyph], page: int) -> list[Line]:
    """In the file's order, which follows its columns."""
    rows: list[list[Glyph]] = []
    main = None
    for glyph in glyphs:
        if main is None or not _are_level(main, glyph, rows[-1][-1]):
            rows.append([])
            main = glyph
        elif glyph.size > main.size or (glyph.size == main.size and glyph.text.isalnum()):
            main = glyph
        rows[-1].append(glyph)
    return [line_of(row, page) for row in _with_initials(rows)]


def line_of(row: list[Glyph], page: int) -> Line:
    sizes = Counter(glyph.size for glyph in row)
    # In 10⁻²³ the small glyphs are the majority.
    size = max(size for size, count in sizes.items() if count >= len(row) / 5 or count == max(sizes.values()))
    levels = sorted(glyph.baseline for glyph in row if glyph.size == size)
    baseline = levels[len(levels) // 2]
    row = _with_accents(_with_points(sorted(row, key=lambda glyph: glyph.box.left)))
    if RIGHT_TO_LEFT.search(text := "".join(glyph.text for glyph in row)):
        row = _turned(row, size, is_right_to_left(text))
    else:
        _mark_spaces(row, size)
    words = _words(row, page, baseline, size)
    if RIGHT_TO_LEFT.search(text):
        for word in words:
            word.text = facing_inwards(word.text)
    words[0].follows_space = True
    return Line(words, page, Box.around(word.box for word in words), baseline, size)


def _are_level(main: Glyph, glyph: Glyph, last: Glyph) -> bool:
    small, large = sorted((main.size, glyph.size))
    if glyph.text in ACCENTS or last.text in ACCENTS:
        return abs(glyph.baseline - main.baseline) < 0.7 * large
    is_far = max(glyph.box.left - last.box.right, last.box.left - glyph.box.right) > 3 * large
    is_script = glyph.size < 0.92 * main.size and abs(glyph.box.left - last.box.right) < 0.3 * large
    return abs(glyph.baseline - main.baseline) < min(
        (0.45 if is_far else 0.8 if is_script else 0.62) * large, 1.1 * small
    )


def _with_initials(rows: list[list[Glyph]]) -> list[list[Glyph]]:
    """A dropped capital joins the line whose first word it begins."""
    for row, following in pairwise(rows):
        initial, first = row[-1], following[0]
        is_beside = abs(first.box.left - initial.box.right) < first.size and first.baseline < initial.baseline
        if len(row) == 1 and initial.text.isupper() and initial.size > 1.8 * first.size and is_beside:
            box = first.box._replace(left=initial.box.left, right=first.box.left)
            first.follows_space = False
            following.insert(0, Glyph(row.pop().text, box, first.baseline, first.size, first.font))
    return [row for row in rows if row]


def _with_points(row: list[Glyph]) -> list[Glyph]:
    """PDFium can share out a Hebrew or Arabic letter's box between the letter and its vowel points."""
    joined: list[Glyph] = []
    for glyph in reversed(row):
        is_point = unicodedata.combining(glyph.text[0]) and RIGHT_TO_LEFT.match(glyph.text)
        if is_point and joined and abs(glyph.box.right - joined[-1].box.left) < 0.05:
            joined[-1].text += glyph.text
            joined[-1].box = joined[-1].box._replace(left=glyph.box.left)
        else:
            joined.append(glyph)
    return joined[::-1]


def _with_accents(row: list[Glyph]) -> list[Glyph]:
    for index, mark in enumerate(row):
        if mark.text not in ACCENTS and not unicodedata.combining(mark.text[0]):
            continue
        centre = (mark.box.left + mark.box.right) / 2
        slack = 0 if mark.text in ACCENTS else 0.3 * mark.size
        under = [
            glyph
            for glyph in row[max(0, index - 3) : index + 3]
            if glyph.text[:1].isalpha()
            and glyph.text not in ACCENTS
            and glyph.box.left - slack < centre < glyph.box.right + slack
        ]
        if under:
            base = min(under, key=lambda glyph: abs(glyph.box.left + glyph.box.right - 2 * centre))
            base.text = base.text.replace("ı", "i") + ACCENTS.get(mark.text, mark.text)
            base.follows_space = mark.follows_space if mark.box.left < base.box.left else base.follows_space
            mark.text = ""
    return [glyph for glyph in row if glyph.text]


def _mark_spaces(row: list[Glyph], size: float) -> None:
    reach = row[0].box.right
    for glyph in row[1:]:
        gap = (glyph.box.left - reach) / size
        glyph.follows_space = gap > WORD_GAP or (glyph.follows_space and gap > -0.3)
        reach = max(reach, glyph.box.right)


def _turned(row: list[Glyph], size: float, right_to_left: bool) -> list[Glyph]:
    """Spaces are found by their gaps alone, since PDFium has reordered some of this text already."""
    standing: list[Glyph | None] = []
    for previous, glyph in zip([None, *row], row, strict=False):
        if previous and previous.box == glyph.box and (first := standing[-1]):
            first.text += glyph.text  # the letters of one ligature
            continue
        if previous and glyph.box.left - previous.box.right > WORD_GAP * size:
            standing.append(None)
        standing.append(glyph)
    ordered = in_reading_order(standing, [glyph.text if glyph else " " for glyph in standing], right_to_left)
    for before, after in pairwise([None, *ordered]):
        if after:
            after.follows_space = before is None
    return [glyph for glyph in ordered if glyph]


def _words(row: list[Glyph], page: int, baseline: float, size: float) -> list[Word]:
    def script(glyph: Glyph) -> str:
        rise = (baseline - glyph.baseline) / size
        return "" if glyph.size > 0.92 * size else "sup" if rise > 0.15 else "sub" if rise < -0.08 else ""

    groups: list[list[Glyph]] = []
    for is_script, run in groupby(row, lambda glyph: script(glyph) != ""):
        glyphs = list(run)
        # A subscript and a superscript stand one above the other, so their glyphs alternate.
        if is_script and not any(glyph.follows_space for glyph in glyphs[1:]):
            glyphs.sort(key=script)
        for previous, glyph in zip([None, *glyphs], glyphs, strict=False):
            if (
                not previous
                or glyph.follows_space
                or script(previous) != script(glyph)
                or UNSPACED.match(previous.text)
            ):
                groups.append([])
            groups[-1].append(glyph)
    return [
        Word(
            unicodedata.normalize("NFC", "".join(glyph.text for glyph in group)),
            Box.around(glyph.box for glyph in group),
            page,
            group[len(group) // 2].font,
            script(group[0]),
            group[0].follows_space,
        )
        for group in groups
    ]
