"""Words that a line's end has broken."""

import re
from collections import Counter
from functools import cache
from itertools import pairwise

from spellchecker import SpellChecker

from peerlight.formats.documents.pdf.blocks import Block
from peerlight.formats.documents.pdf.lines import UNSPACED

WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
ADDRESS = re.compile(r"(?:https?:|www\.)\S*(?:[/:_-]|(?<=www)\.)$")
# "pre- and post-test"
CONJUNCTIONS = ("and", "or", "et", "ou")


def join_broken_words(blocks: list[Block]) -> None:
    """The hyphen stays in a compound, going by the rest of the document and then by a dictionary."""
    seen = Counter(found.casefold() for block in blocks for found in WORD.findall(block.text))
    language = "fr" if seen["les"] + seen["et"] > seen["the"] + seen["and"] else "en"
    for block in blocks:
        for paragraph in block.parts or [block]:
            for upper, lower in pairwise(paragraph.lines):
                end, start = upper.words[-1], lower.words[0]
                if ADDRESS.search(end.text) or (UNSPACED.match(end.text[-1]) and UNSPACED.match(start.text)):
                    start.follows_space = False
                elif re.search(r"\w[-–—/]$", end.text) and start.text not in CONJUNCTIONS:
                    start.follows_space = False
                    head, tail = re.search(rf"({WORD.pattern})-$", end.text), WORD.match(start.text)
                    if head and tail and _is_one_word(head[1], tail[0], seen, language):
                        end.text = end.text[:-1]


def _is_one_word(head: str, tail: str, seen: Counter[str], language: str) -> bool:
    if not tail[0].islower() and not (head + tail).isupper():
        return False
    head, tail = head.casefold(), tail.casefold()
    if seen[head + tail] != seen[f"{head}-{tail}"]:
        return seen[head + tail] > seen[f"{head}-{tail}"]
    head, tail, known = head.rpartition("-")[2], tail.partition("-")[0], _dictionary(language)
    return head + tail in known or not (head in known and tail in known)


@cache
def _dictionary(language: str) -> SpellChecker:
    return SpellChecker(language=language)
