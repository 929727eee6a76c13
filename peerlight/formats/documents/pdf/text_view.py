"""Blocks to HTML, and where each word has ended up in it."""

import re
from collections.abc import Callable
from html import escape
from itertools import groupby

from peerlight.formats.documents.pdf.blocks import Block
from peerlight.formats.documents.pdf.direction import is_right_to_left
from peerlight.formats.documents.pdf.lines import Word, text_of_words
from peerlight.formats.documents.pdf.regions import BULLET, CAPTION, EQUATION, TABLE, Region
from peerlight.formats.wording import gettext

LISTED = re.compile(rf"(?:{BULLET.pattern}) ")


class TextView:
    """A region is its crop, followed by its words for those who cannot see it and for highlights to hold on to."""

    def __init__(self, blocks: list[Block], removed: set[Word], crop: Callable[[Region], str]) -> None:
        self._removed, self._crop, self._length = removed, crop, 0
        self.offsets: dict[Word, int] = {}  # not counting white space
        self.html = "".join(map(self._block, blocks)).replace("</ul><ul>", "")

    def _block(self, block: Block) -> str:
        if block.region:
            inside = "".join(self._element("p", part.words) for part in block.parts)
            picture = f'<img alt="{escape(_description(block.region))}" src="{self._crop(block.region)}">'
            return f"<figure>{picture}<div>{inside}</div></figure>" if inside else f"<figure>{picture}</figure>"
        if (has_bullet := bool(LISTED.match(block.text))) or (block.lines[0].has_drawn_bullet and not block.rank):
            item = self._element("li", block.words[1:] if has_bullet else block.words)
            return item and f"<ul>{item}</ul>"
        is_small = block.is_footnote or bool(CAPTION.match(block.text))
        return self._element(f"h{block.rank}" if block.rank else "p", block.words, is_small=is_small)

    def _element(self, tag: str, words: list[Word], *, is_small: bool = False) -> str:
        if not (kept := [word for word in words if word not in self._removed]):
            return ""
        for word in kept:
            self.offsets[word] = self._length
            self._length += len("".join(word.text.split()))
        direction = ' dir="rtl"' if is_right_to_left(text_of_words(kept)) else ""
        content = _inline(kept, is_plain=tag[0] == "h")
        return f"<{tag}{direction}>{f'<small>{content}</small>' if is_small else content}</{tag}>"


def _inline(words: list[Word], *, is_plain: bool) -> str:
    def tag_of(word: Word) -> str:
        emphasis = "strong" if word.font.is_bold else "em" if word.font.is_italic else ""
        return word.script or ("" if is_plain else emphasis)

    parts: list[str] = []
    for tag, group in groupby(words, tag_of):
        run = list(group)
        text = escape(text_of_words(run), quote=False)
        # A footnote's mark stands right against its first word, but so does the 14 of carbon-14.
        follows_mark = len(parts) == 1 and words[0].script == "sup" and len(run[0].text) > 2
        parts.append(" " * (run[0].follows_space or follows_mark) + (f"<{tag}>{text}</{tag}>" if tag else text))
    return "".join(parts).strip()


def _description(region: Region) -> str:
    if region.kind == EQUATION:
        wording = gettext("An equation on page %(number)d")
    elif region.kind == TABLE:
        wording = gettext("A table on page %(number)d")
    else:
        wording = gettext("A figure on page %(number)d")
    return wording % {"number": region.page}
