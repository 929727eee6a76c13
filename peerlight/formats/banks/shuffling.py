"""One fixed order for choices that the file leaves to the LMS to shuffle."""

import hashlib
import re
from collections.abc import Collection, Iterable, Sequence
from fractions import Fraction

from peerlight.formats.banks.from_markdown import to_text
from peerlight.formats.keys import truth_of

_ITEM = r"(?:answers?|choices?|options?|responses?|alternatives?|statements?|ones?|réponses?|choix|propositions?)"
_PLACE = r"(?:first|second|third|fourth|fifth|last|premi[eè]re?s?|deuxième|troisième|quatrième|derni[eè]re?s?)"
_LABEL = r"\(?\b(?-i:[A-H]|[a-h](?=[).,]|\s*$|\s+(?:and|or|nor|et|ou|ni|&|only)\b)|I{1,3}|IV)\b\)?"
_JOIN = r"\s*(?:,\s*)?(?:,|&|\+|and|or|nor|et|ou|ni)\s*"
# In a stem or in feedback.
_NAMES_A_CHOICE = re.compile(
    rf"\b{_ITEM}\s*(?:(?:is|est|was)\b\s*)?:?\s*(?:{_LABEL}|#?\d\b(?![.,]\d))|\b{_PLACE}\s+(?:\w+\s+)?{_ITEM}\b"
    rf"|(?:^|(?<=[.;:,!] )|(?<=so )|(?<=and )|(?<=but ))(?:\(?(?-i:[A-H])\)?|\([a-h]\))\s+(?:is|est)\s+"
    r"(?:(?:the|not|la)\s+)?(?:in)?(?:correct|right|wrong|best|true|false|bonne|fau|vrai|juste)",
    re.IGNORECASE | re.MULTILINE,
)
_LETTER_IN_FEEDBACK = re.compile(r"(?:^|\s)\(?[A-Ha-h]\)|^[A-H][.:] |\b[A-H] (?:and|or|et|ou) [A-H]\b", re.MULTILINE)
_LEANS_ON_OTHERS = re.compile(
    r"\b(?:(?:the|as|both|all|none|listed|given|mentioned)\s+(?:above|below|foregoing)(?!\s+\d)|preceding|aforementioned"
    r"|previous\s+(?:two|three|answer|choice|option)|(?:all|none|both|neither|any|either)\s+of\s+(?:these|them|those)"
    r"|ci-dess[ou]+s|précédent|de\s+ces\s+(?:réponses|choix|propositions)|ces\s+réponses|anteriores|oben\s+genannt)"
    r"|^(?:both|neither|all|none|les\s+deux|aucune?|tou(?:te)?s)(?:\s+(?:are|is|des\s+deux)\b.*)?\.?$"
    rf"|\b(?:all|none|both|aucune?|toutes)\b.{{0,15}}\b{_ITEM}\b|{_LABEL}{_JOIN}{_LABEL}"
    rf"|^{_LABEL}\s+only|^only\s+{_LABEL}|\bas\s+(?:in\s+)?{_LABEL}|\b(?:both|neither)\s+\(?\d\)?{_JOIN}\(?\d"
    r"|^\(?(?-i:[A-Da-d])[.)]\s(?!\w+$)|^\((?-i:[A-Da-d])\)|^(?-i:[A-Da-d])\)",
    re.IGNORECASE,
)
_SCALE = re.compile(r"\b(?:strongly|agree|disagree|never|always|rarely|jamais|toujours|d.accord)\b", re.IGNORECASE)
_FRACTION = re.compile(r"\\[dt]?frac\{?(\d{1,9}?)\}?\{?(\d{1,9})\}?(?!\d)")
_NUMBER = re.compile(
    r"(-?\d{1,15}(?:\.\d{1,15})?)(?:\s*/\s*([1-9]\d{0,8}))?(?:(?:[eE]|\s*[×x*·]\s*10\^)([-+]?\d{1,3}))?"
)
_RAISED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻−–", "0123456789---", "{}()$")


def shuffled_order(stem: str, choices: Sequence[str], feedback: Iterable[str], fixed: Collection[int]) -> list[int]:
    """The choices' positions in their new order. It follows from the wording alone, so it is the same each time."""
    order = list(range(len(choices)))
    if _order_matters(to_text(stem), [to_text(choice) for choice in choices], "\n".join(map(to_text, feedback))):
        return order
    seed = "\0".join([stem, *sorted(choices)])
    free = [position for position in order if position not in fixed]
    drawn = iter(sorted(free, key=lambda at: hashlib.sha256(f"{seed}\0{choices[at]}".encode()).digest()))
    return [position if position in fixed else next(drawn) for position in order]


def _order_matters(stem: str, choices: Sequence[str], feedback: str) -> bool:
    return bool(
        _NAMES_A_CHOICE.search("\n".join([stem, *choices, feedback]))
        or _LETTER_IN_FEEDBACK.search(feedback)
        or any(_LEANS_ON_OTHERS.search(choice[:300]) for choice in choices)
        or all(truth_of(choice) is not None or choice.lower() in ("yes", "no", "oui", "non") for choice in choices)
        or sum(bool(_SCALE.search(choice)) and len(choice) < 30 for choice in choices) > 1
        or _are_labels(choices)
        or _are_sorted_numbers(choices)
    )


def _are_labels(choices: Sequence[str]) -> bool:
    """Such as "Graph A" and "Graph B", which name the parts of a figure."""
    labels = [re.fullmatch(r"(\w+ )?\(?([A-Za-z]|[IVX]+)\)?\.?", choice) for choice in choices]
    names = [label[2] for label in labels if label]
    return len(names) >= max(2, len(choices) - 1) and names == sorted(names)


def _are_sorted_numbers(choices: Sequence[str]) -> bool:
    """One choice may be words, as in "It cannot be known". A comma is tried both for decimals and for thousands."""
    for comma in (".", ""):
        values = [value for choice in choices if (value := _value(choice[:200], comma)) is not None]
        is_scale = len(set(values)) >= max(2, len(choices) - (len(choices) > 3))
        if is_scale and values in (sorted(values), sorted(values, reverse=True)):
            return True
    return False


def _value(choice: str, comma: str) -> Fraction | None:
    text = re.sub("[⁰¹²³⁴⁵⁶⁷⁸⁹⁻]+", r"^\g<0>", _FRACTION.sub(r"\1/\2", choice)).translate(_RAISED)
    text = re.sub(r"(?<=\d)(?:\s|\\,)(?=\d{3})", "", text.replace(r"\times", "×").replace(r"\cdot", "×"))
    text = re.sub(r"(?<![\d×x*·])(?<![×x*·] )10\^", "1×10^", re.sub(r"(?<=\d),(?=\d)", comma, text))
    text = re.sub(r"(?i)^(?:zero|zéro)\b", "0", text)
    if not (number := _NUMBER.search(text)) or re.search(r"!\[|[A-Za-z]_?$", text[: number.start()]):
        return None
    return Fraction(number[1]) / int(number[2] or 1) * Fraction(10) ** int(number[3] or 0)
