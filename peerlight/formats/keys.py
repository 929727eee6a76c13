"""What a typed answer such as "B", "b) Iron", "Iron" or "2" can mean. Whoever calls decides what to do with doubt."""

import re
import unicodedata
from collections.abc import Mapping
from typing import NamedTuple

TRUTHS = {"true": True, "t": True, "vrai": True, "v": True, "false": False, "f": False, "faux": False}

_WORD = r"(?:(?:choice|option|answer|letter|choix|réponse|lettre) )"
_LETTER = re.compile(
    rf"(?P<word>{_WORD})?[(\[]?(?P<letter>[a-z])"
    r"(?:(?P<mark>[)\]]?[.:]|[)\]])(?: +|$)|$| *[,;:–—] *| +- +| +(?=\(|because |since |car |parce ))(?P<rest>.*)",
    re.IGNORECASE | re.DOTALL,
)
_LETTER_AND_DIGIT = re.compile(r"\(?([a-z])\)? +\(?(\d)\)?\.?")
_SEVERAL = re.compile(r"\(?\w\)?(?:(?:[\s,;&/+|]|\b(?:and|or|et|ou)\b)++\(?\w\)?){1,25}\.?|\d\.\d", re.IGNORECASE)


class Meanings(NamedTuple):
    """Choices' letters, in lower case."""

    by_letter: str = ""
    by_text: tuple[str, ...] = ()
    # What follows the letter and is not that choice's text.
    comment: str = ""

    @property
    def letters(self) -> set[str]:
        return {self.by_letter, *self.by_text} - {""}


def meanings_of(answer: str, choices: Mapping[str, str]) -> Meanings:
    """`choices` gives each text by its letter, in lower case."""
    answer = answer.strip()
    by_text = _with_text(answer, choices)
    if not by_text and names_several(answer) and not answer[0].isdigit():
        return Meanings(_letter_before_its_digit(answer, choices))
    if (named := _LETTER.fullmatch(answer)) and (letter := named["letter"].lower()) in choices:
        if by_text and named["rest"]:  # "E. coli"
            return Meanings("", by_text)
        if named["word"] or not named["rest"]:
            return Meanings(letter, by_text, named["rest"])
        repeated = _with_text(named["rest"], choices) or _with_text(named["rest"].strip("()"), choices)
        return Meanings(letter) if letter in repeated else Meanings(letter, repeated, named["rest"])
    if not by_text and answer[1:2].isspace() and answer[0].lower() in _with_text(answer[2:], choices):
        return Meanings(answer[0].lower())
    if not by_text and (truth := truth_of(answer)) is not None:
        by_text = tuple(letter for letter, text in choices.items() if len(text) > 1 and truth_of(text) is truth)
    return Meanings("", by_text)


def names_several(answer: str) -> bool:
    return bool(_SEVERAL.fullmatch(answer))


def truth_of(text: str) -> bool | None:
    return TRUTHS.get(text.strip(" .").lower())


def _letter_before_its_digit(answer: str, choices: Mapping[str, str]) -> str:
    """“B) 4” looks like a list of two answers, but is one where choice B is 4."""
    named = _LETTER_AND_DIGIT.fullmatch(answer.lower())
    return named[1] if named and named[1] in _with_text(named[2], choices) else ""


def _with_text(answer: str, choices: Mapping[str, str]) -> tuple[str, ...]:
    """Case counts where it tells choices apart, as with Co and CO."""
    exact = tuple(letter for letter, text in choices.items() if text.strip() == answer)
    loose = _loosely(answer)
    return exact or tuple(letter for letter, text in choices.items() if loose and _loosely(text) == loose)


def _loosely(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).casefold().replace("’", "'").split()).rstrip(".")
