"""Which earlier choice each choice of an edit stands for, as far as the texts can tell."""

import re
from collections.abc import Mapping, Sequence
from difflib import SequenceMatcher
from functools import lru_cache

from spellchecker import SpellChecker

from peerlight.formats.banks.from_markdown import as_seen
from peerlight.formats.banks.model import ChoiceDraft

ALIKE = 0.6
# Comparing texts takes time by the square of their length.
COMPARED = 300
# Shorter words, like "sin" and "sinh", are too often one letter apart.
SHORTEST_MISSPELT = 4


def pair_choices(
    choices: Sequence[ChoiceDraft], offered: Mapping[int, str], removed: Mapping[int, str]
) -> list[int | None]:
    """The id that each continues, if any. `offered` and `removed` hold the earlier texts by id.

    The same text wins over the same row, since some teachers reorder choices by retyping them.
    """
    by_text = {text: choice_id for choice_id, text in {**removed, **offered}.items()}
    paired = [by_text.pop(choice.text, None) for choice in choices]

    def pair(position: int, candidates: Sequence[int | None]) -> None:
        if paired[position] is None:
            paired[position] = next((each for each in candidates if each in offered and each not in paired), None)

    for position, choice in enumerate(choices):
        pair(position, [choice.id])
    for position, choice in enumerate(choices):
        if paired[position] is None:
            pair(position, [pk for pk, text in offered.items() if pk not in paired and is_alike(text, choice.text)])
    if not any(choice.id for choice in choices):
        for position, choice_id in zip(range(len(choices)), offered, strict=False):
            pair(position, [choice_id])
    return paired


def is_alike(old: str, new: str) -> bool:
    """Mostly the same letters, and the same numbers and signs. It may still mean something else."""
    old, new = as_seen(old).casefold(), as_seen(new).casefold()
    if re.findall(r"\d+|[-−+]", old) != re.findall(r"\d+|[-−+]", new):
        return False
    return SequenceMatcher(None, old[:COMPARED], new[:COMPARED], autojunk=False).ratio() >= ALIKE


def is_slip(old: str, new: str) -> bool:
    """They differ only in spacing, a last full stop, or one slip of the fingers that the new text mends."""
    before, after = (as_seen(text).rstrip(".").split() for text in (old, new))
    if len(before) != len(after):
        return False
    changed = [words for words in zip(before, after, strict=True) if words[0] != words[1]]
    return not changed or (len(changed) == 1 and _is_misspelling(*changed[0]))


def _is_misspelling(old: str, new: str) -> bool:
    """A letter dropped, or two swapped, inside a word. Not one replaced: an alkane is no alkene."""
    old, new = old.rstrip(",;:"), new.rstrip(",;:")
    short, long = sorted((old, new), key=len)
    if len(short) < SHORTEST_MISSPELT or short[0] != long[0] or not (short + long).isalpha():
        return False
    if not (short[1:] + long[1:]).islower():
        return False
    at = next((at for at, (a, b) in enumerate(zip(short, long, strict=False)) if a != b), len(short))
    dropped, swapped = long[:at] + long[at + 1 :], long[:at] + long[at : at + 2][::-1] + long[at + 2 :]
    return short in (dropped, swapped) and _becomes_a_word(old, new)


@lru_cache(maxsize=256)
def _becomes_a_word(old: str, new: str) -> bool:
    """A neuron is no misspelt neutron. Only the verdict is kept, since the word lists are large and seldom needed."""
    return bool(SpellChecker(language=["en", "fr"]).known([old, new]) == {new.lower()})
