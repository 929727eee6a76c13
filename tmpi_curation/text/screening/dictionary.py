"""English and French words, and what a word in either language can look like. Loaded once, on first use."""

from functools import cache
from string import ascii_lowercase

import numpy as np
from numpy.typing import NDArray
from spellchecker import SpellChecker

from tmpi_curation.text.screening.words import fold

_SYMBOLS = 27  # A word boundary and the 26 letters.
_SLIPS = SpellChecker(language=None)
_SLIPS.word_frequency.load_words([ascii_lowercase])  # It takes its alphabet from the words that it knows.


@cache
def word_counts() -> dict[str, int]:
    """How often each folded word occurs in everyday speech."""
    counts: dict[str, int] = {}
    for word, count in SpellChecker(language=["en", "fr"]).word_frequency.items():
        if word.isalpha():
            folded = fold(word)
            counts[folded] = counts.get(folded, 0) + count
    return counts


def is_one_slip_from_a_word(word: str) -> bool:
    """Whether a dropped, added, changed or swapped letter explains `word`. Nearly any short string is that close."""
    return 5 <= len(word) <= 20 and not word_counts().keys().isdisjoint(_SLIPS.edit_distance_1(word))


def letter_surprise(word: str) -> float:
    """Mean bits per letter under a trigram model: about 3 for "ozonolysis", and above 6 for mashed keys."""
    return float(_trigram_bits()[_trigrams(f"  {word} ")].mean())


@cache
def _trigram_bits() -> NDArray[np.float64]:
    counts = np.bincount(_trigrams("  ".join(["", *word_counts(), ""])), minlength=_SYMBOLS**3)
    smoothed = counts.reshape(-1, _SYMBOLS) + 0.1
    bits: NDArray[np.float64] = -np.log2(smoothed / smoothed.sum(axis=1, keepdims=True)).ravel()
    return bits


def _trigrams(text: str) -> NDArray[np.int32]:
    letters = np.frombuffer(text.encode("ascii", "ignore"), dtype=np.uint8).astype(np.int32) - (ord("a") - 1)
    letters = letters.clip(0, _SYMBOLS - 1)
    return (letters[:-2] * _SYMBOLS + letters[1:-1]) * _SYMBOLS + letters[2:]
