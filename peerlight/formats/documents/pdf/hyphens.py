"""Words and addresses that a line's end has broken."""

import re
from itertools import pairwise

from peerlight.formats.documents.hyphens import CONJUNCTIONS, WORD, BrokenWords
from peerlight.formats.documents.pdf.blocks import Block
from peerlight.formats.documents.pdf.lines import UNSPACED

ADDRESS = re.compile(r"(?:https?:|www\.)\S*(?:[/:_-]|(?<=www)\.)$")


def join_broken_words(blocks: list[Block]) -> None:
    words = BrokenWords(" ".join(block.text for block in blocks))
    for block in blocks:
        for paragraph in block.parts or [block]:
            for upper, lower in pairwise(paragraph.lines):
                end, start = upper.words[-1], lower.words[0]
                if ADDRESS.search(end.text) or (UNSPACED.match(end.text[-1]) and UNSPACED.match(start.text)):
                    start.follows_space = False
                elif re.search(r"\w[-–—/]$", end.text) and start.text not in CONJUNCTIONS:
                    start.follows_space = False
                    head, tail = re.search(rf"({WORD.pattern})-$", end.text), WORD.match(start.text)
                    if head and tail and words.is_one_word(head[1], tail[0]):
                        end.text = end.text[:-1]
