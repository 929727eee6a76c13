"""Cuts a student's text into words, whatever keyboard it was typed on."""

import re
import unicodedata
from collections.abc import Iterator, Sequence

WORD = re.compile(r"[^\W_]+")
LINK = re.compile(r"\b(?:https?://|www\.)\S+", re.IGNORECASE)
# Accents on Latin letters, soft hyphens, and zero-width or direction marks.
_IGNORED = re.compile("[\u0300-\u036f\u00ad\u200b-\u200f\u202a-\u202e\u2060\ufeff]")
# A word as it stands in a text, with the marks that `unaccent` drops.
TYPED_WORD = re.compile(rf"(?:[^\W_]{_IGNORED.pattern}*)+")
_MATHS = re.compile(
    r"[\w)\]}'] ?(?:[=<>≤≥≈≠∝→⇌×÷·^]|->|=>)+ ?[-+−√∞.]? ?[\w(\[{\\]"  # F = ma
    r"|[\d)] ?[-+−*/:x] ?[\d(.]|\d ?[+*/] ?[^\W_]|[^\W_] ?[+*/] ?\d"  # 1/4, 9:3:3:1, 2*r
    r"|\b[^\W_]{1,3} ?[+*/] ?[^\W_]{1,3}\b"  # di/do
    r"|\\[a-zA-Z]{2,12}[ {]|[√∫∑∂∆]"
)
_NOT_MATHS = re.compile(r"(?i)^n/a\W?$|\b(?:w/[eo]|and/or|et/ou|24/7)\b(?! ?=)|(?<=[a-z]{2}) <3+$")
_OPERAND = r"[\w()\[\]{}\\√∞]"
_TERM = rf"{_OPERAND}++(?:[.,]\d{_OPERAND}*+)*+"
_EXPRESSION = re.compile(rf"(?<!{_OPERAND})(?<!\d[.,]){_TERM}(?: ?[-+−*/:=<>≤≥≈≠∝→⇌×÷·^]{{1,2}} ?-?{_TERM})++")


def unaccent(text: str) -> str:
    return text if text.isascii() else _IGNORED.sub("", unicodedata.normalize("NFKD", text))


def fold(text: str) -> str:
    """Lower case without accents, the form in which all word lists are written."""
    return unaccent(text).casefold()


def split_words(text: str) -> list[str]:
    """Folded words. An apostrophe splits, so "don't" gives "don", "t" and "l'eau" gives "l", "eau"."""
    return WORD.findall(fold(text))


def has_maths(text: str) -> bool:
    return _MATHS.search(_NOT_MATHS.sub(" . ", " ".join(text.split()))) is not None


def phrases(words: Sequence[str], length: int) -> Iterator[tuple[str, ...]]:
    """Every run of `length` consecutive words."""
    return zip(*(words[start:] for start in range(length)), strict=False)


def word_set(listing: str) -> frozenset[str]:
    return frozenset(listing.split())


def find_equations(text: str) -> list[re.Match[str]]:
    """Whole expressions, such as "F = m*a". A hyphenated word is none."""
    return [match for match in _EXPRESSION.finditer(text) if has_maths(match[0])]
