"""A question's automatic title, and the text in which it is searched for."""

import re
import unicodedata
from collections.abc import Iterable

from peerlight.formats.banks.from_markdown import opening_words, words_of
from peerlight.formats.markup import markdown_as_text
from peerlight.formats.maths.running_text import MATHS

TITLE_LENGTH = 70
_EXPONENT = re.compile("[⁺⁻]?[⁰¹²³⁴-⁹]+")
_AS_ON_A_KEYBOARD = str.maketrans("−⁄", "-/")


def first_words(stem: str) -> str:
    words = opening_words(stem, TITLE_LENGTH)
    if len(words) <= TITLE_LENGTH:
        return words
    # Between words, in a language that has spaces.
    end = words.rfind(" ", TITLE_LENGTH // 2, TITLE_LENGTH)
    return words[: end if end > 0 else TITLE_LENGTH - 1].rstrip(".,;: ") + "…"


def fold(text: str) -> str:
    """As `Question.search_text` holds it. 10³ becomes 10^3, which is not 103."""
    decomposed = unicodedata.normalize("NFKD", _EXPONENT.sub(r"^\g<0>", text.casefold()))
    keyed = re.sub("[\u0300-\u036f]", "", decomposed).translate(_AS_ON_A_KEYBOARD)
    return re.sub(r"\^\((-\d+)\)", r"^\1", keyed)


def has_maths(markdown: str) -> bool:
    return "<math" in markdown or "<sup" in markdown or MATHS.search(markdown) is not None


def search_text(names: Iterable[str], texts: Iterable[str]) -> str:
    """Maths is there both as it was typed and as it reads, so that \\frac and 5/8 both find it."""
    words = (f"{words_of(text)} {markdown_as_text(text)}" if has_maths(text) else words_of(text) for text in texts)
    return fold(" ".join([*names, *words]))
