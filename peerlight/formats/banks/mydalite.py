"""myDALITE's answers to one question, as sample explanations. Nothing about who wrote them leaves this module."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable
from string import ascii_uppercase

from peerlight.formats.tables import Table, parse_table
from peerlight.formats.wording import gettext

BEST_PER_CHOICE = 5
WORDS = range(4, 200)
# Beyond this many words, longer is no better.
FULL_LENGTH = 40
_NOT_AN_EXPLANATION = re.compile(r"stick (?:to|with) my own|\S@\S|https?://", re.IGNORECASE)


def best_rationales(name: str, data: bytes, choice_count: int, passes: Callable[[str], bool] = bool) -> list[list[str]]:
    """For each choice in order, those that pass and most often persuaded others or were voted up."""
    optional = ["student", "student id", "up", "down", "2nd ans", "chosen rationale"]
    table = parse_table(name, data, ["1st ans", "rationale"], optional)
    scores: defaultdict[int, Counter[str]] = defaultdict(Counter)
    votes = [[0 if math.isnan(count) else int(count) for count in table.numbers(column)] for column in ("up", "down")]
    for row, (up, down) in enumerate(zip(*votes, strict=True)):
        own, chosen = (" ".join(table[column][row].split()) for column in ("rationale", "chosen rationale"))
        if (first := _position(table, row, "1st ans", choice_count)) is not None:
            scores[first][own] += up - down
        if (second := _position(table, row, "2nd ans", choice_count)) is not None and chosen != own:
            scores[second][chosen] += 1
    identifiers = _identifiers(table)
    return [_best(scores[position], identifiers, passes) for position in range(choice_count)]


def _position(table: Table, row: int, column: str, choice_count: int) -> int | None:
    if choice_count == 1:
        return 0  # an open question
    label = table[column][row].upper().strip(" .)-–—")
    if label in ("", "NONE", "N/A"):
        return None
    for position, letter in enumerate(ascii_uppercase[:choice_count]):
        if label in (letter, str(position + 1)):
            return position
    problem = gettext(
        "%(column)s is %(cell)r, but this question has %(count)s choices. Is this another question's file?"
    ) % {"column": column, "cell": label[:20], "count": choice_count}
    raise table.error(row, problem)


def _identifiers(table: Table) -> set[str]:
    """Names as they would be written in a sentence, user names, and ids too long to be mistaken for a quantity."""
    words = {
        word
        for cell in (*table["student"], *table["student id"])
        for word in re.findall(r"\w+", cell.partition("@")[0])
    }
    names = {word.capitalize() for word in words if word.isalpha() and len(word) > 2}
    return names | {word for word in words if not word.isalpha() and len(word) > 4}


def _best(scores: Counter[str], identifiers: set[str], passes: Callable[[str], bool]) -> list[str]:
    usable: dict[str, str] = {}
    for text in sorted(scores, key=lambda text: (-scores[text], -min(len(text.split()), FULL_LENGTH))):
        words = re.findall(r"\w+", text)
        is_fit = len(words) in WORDS and scores[text] >= 0 and not _NOT_AN_EXPLANATION.search(text)
        if is_fit and identifiers.isdisjoint(words) and passes(text):
            usable.setdefault(" ".join(words).casefold(), text)
        if len(usable) == BEST_PER_CHOICE:
            break
    return list(usable.values())
