"""A PDF places glyphs from left to right. Hebrew and Arabic are read the other way, but for their numbers."""

import re
import unicodedata
from typing import TypeVar

Item = TypeVar("Item")

RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff]")
KINDS = {"L": "L", "R": "R", "AL": "R", "EN": "1", "AN": "1", "ET": "%", "CS": ".", "ES": "."}
NUMBER = r"%*1(?:[.1]*1)?%*"
# What runs against the line's direction, in a string of those kinds.
LEFT_TO_RIGHT_RUN = re.compile(rf"L(?:[^R]*[L1])?|{NUMBER}")
RIGHT_TO_LEFT_RUN = re.compile(r"R(?:[^L]*R)?")
MIRRORED = str.maketrans("()[]{}", ")(][}{")


def is_right_to_left(text: str) -> bool:
    return 2 * len(RIGHT_TO_LEFT.findall(text)) > sum(map(str.isalpha, text))


def in_reading_order(items: list[Item], texts: list[str], right_to_left: bool) -> list[Item]:
    """`items` are in the order in which they stand, and `texts` is what each one says."""
    kinds = "".join(KINDS.get(unicodedata.bidirectional(text[0]), " ") for text in texts)
    ordered = list(items)
    for run in [re.match(".*", kinds)] if right_to_left else RIGHT_TO_LEFT_RUN.finditer(kinds):
        assert run
        for inner in LEFT_TO_RIGHT_RUN.finditer(kinds, *run.span()):
            ordered[inner.start() : inner.end()] = reversed(ordered[inner.start() : inner.end()])
        ordered[run.start() : run.end()] = reversed(ordered[run.start() : run.end()])
    return ordered


def facing_inwards(word: str) -> str:
    """Programs differ in whether they store a bracket by its shape or by its meaning."""
    if not RIGHT_TO_LEFT.search(word) and any(map(str.isalpha, word)):
        return word
    opening = re.match(r"[)\]}]+(?=\w)", word)
    word = opening[0].translate(MIRRORED) + word[opening.end() :] if opening else word
    return re.sub(r"(?<=\w)\W*[(\[{]\W*$", lambda closing: closing[0].translate(MIRRORED), word)
