"""Words that a line's end has broken."""

import re
from collections import Counter
from functools import cache

from spellchecker import SpellChecker

WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
# "pre- and post-test"
CONJUNCTIONS = ("and", "or", "et", "ou")
BROKEN_WORD = re.compile(r"(?<![^\W\d_])([^\W\d_]{1,40})([-\u2010\xad])[ \t]*\n[ \t]*(?=([^\W\d_]{1,40}))")


class BrokenWords:
    """The hyphen stays in a compound, going by the rest of the text and then by a dictionary."""

    def __init__(self, text: str) -> None:
        self._seen = seen = Counter(found.casefold() for found in WORD.findall(text))
        self._language = "fr" if seen["les"] + seen["et"] + seen["la"] > seen["the"] + seen["and"] else "en"

    def is_one_word(self, head: str, tail: str) -> bool:
        if not tail[0].islower() and not (head + tail).isupper():
            return False
        head, tail, seen = head.casefold(), tail.casefold(), self._seen
        if seen[head + tail] != seen[f"{head}-{tail}"]:
            return seen[head + tail] > seen[f"{head}-{tail}"]
        head, tail, known = head.rpartition("-")[2], tail.partition("-")[0], _dictionary(self._language)
        return head + tail in known or not (head in known and tail in known)


def mend_broken_words(text: str) -> str:
    """For a text that was copied from a PDF."""
    words = BrokenWords(text)

    def mended(match: re.Match[str]) -> str:
        head, hyphen, tail = match.groups()
        if tail in CONJUNCTIONS:
            return match[0]
        return head if hyphen == "\xad" or (len(head) > 1 and words.is_one_word(head, tail)) else head + hyphen

    return BROKEN_WORD.sub(mended, text)


@cache
def _dictionary(language: str) -> SpellChecker:
    return SpellChecker(language=language)
