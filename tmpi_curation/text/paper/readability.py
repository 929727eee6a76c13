"""The readability formulas, and spelling errors."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache, lru_cache

from sentencex import segment
from spellchecker import SpellChecker

from tmpi_curation.text.paper.availability import Group
from tmpi_curation.text.paper.counts import REMEMBERED_TEXTS, Counts
from tmpi_curation.text.screening.dictionary import word_counts
from tmpi_curation.text.screening.vocabulary import ENGLISH_GRAMMAR
from tmpi_curation.text.screening.words import WORD, fold, split_words, unaccent

FAMILIAR_WORDS = 3000
CLASS_VOCABULARY = 3  # A word that this many explanations of one question use is a term, not a slip.
_APOSTROPHE = re.compile(r"(?<=\w)['’](?=\w)")
_SYLLABLE = re.compile(r"[aeiouy]+")
_SILENT_ENDING = re.compile(r"(?:[^aeiouyl]e|[aeiouy]le|[^aeiouytd]ed|[^aeiouyscxzghl]es)$")
_INFLECTION = re.compile(r"(?:s|es|d|ed|ing|er|est|ly)$")
_AMERICAN = (("our", "or"), ("is", "iz"), ("ys", "yz"), ("tre", "ter"), ("bre", "ber"), ("ll", "l"), ("ae", "e"))


@lru_cache(maxsize=REMEMBERED_TEXTS)
def readability_features(text: str) -> Counts:
    words = split_words(_APOSTROPHE.sub("", text))
    if not words:
        return Counts.of(Group.READABILITY, {})
    per_sentence = len(words) / max(sum(bool(WORD.search(sentence)) for sentence in segment("en", text)), 1)
    syllables = sum(map(count_syllables, words)) / len(words)
    letters = sum(map(len, words)) / len(words)
    hard = 100 * sum(not _is_familiar(word) for word in words) / len(words)
    return Counts.of(
        Group.READABILITY,
        {
            "Flesch reading ease": 206.835 - 1.015 * per_sentence - 84.6 * syllables,
            "Flesch-Kincaid grade": 0.39 * per_sentence + 11.8 * syllables - 15.59,
            "Coleman-Liau": 5.88 * letters - 29.6 / per_sentence - 15.8,
            "ARI": 4.71 * letters + 0.5 * per_sentence - 21.43,
            "Dale-Chall": 0.1579 * hard + 0.0496 * per_sentence + (3.6365 if hard > 5 else 0),
        },
    )


def count_syllables(word: str) -> int:
    return max(1, len(_SYLLABLE.findall(word)) - bool(_SILENT_ENDING.search(word)))


def spelling_errors(texts: Sequence[str], *course_words: frozenset[str]) -> list[float]:
    """For each of one question's texts, the share of its words that neither the dictionary nor the course knows."""
    unknown = [_unknown_words(text) for text in texts]
    users = Counter(word for words, _ in unknown for word in set(words))
    slips = {
        word for word, count in users.items() if count < CLASS_VOCABULARY and not any(word in w for w in course_words)
    }
    return [sum(word in slips for word in words) / max(length, 1) for words, length in unknown]


@lru_cache(maxsize=REMEMBERED_TEXTS)
def _unknown_words(text: str) -> tuple[list[str], int]:
    tokens = WORD.findall(unaccent(text))
    # Symbols, formulas and acronyms have no spelling, nor has the stem of "doesn't".
    words = [fold(token) for token in tokens if len(token) > 3 and token.isalpha() and token[1:].islower()]
    return [word for word in words if word not in ENGLISH_GRAMMAR and not _is_in_dictionary(word)], len(tokens)


def _is_in_dictionary(word: str) -> bool:
    """Its English is American, so British and Canadian spellings are converted."""
    known = word_counts()
    return word in known or any(word.replace(british, american) in known for british, american in _AMERICAN)


def _is_familiar(word: str) -> bool:
    return word.isdigit() or word in _familiar_words() or _INFLECTION.sub("", word) in _familiar_words()


@cache
def _familiar_words() -> frozenset[str]:
    """The commonest words of spoken English stand in for Dale and Chall's own list of the same size."""
    commonest = Counter(SpellChecker(language="en").word_frequency.dictionary).most_common(FAMILIAR_WORDS)
    return frozenset(_APOSTROPHE.sub("", word) for word, _ in commonest)
