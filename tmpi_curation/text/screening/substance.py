"""Whether a text says anything: tells a short reason from filler, giving up and mashed keys."""

import re
from collections import Counter
from functools import lru_cache

from rapidfuzz import process
from rapidfuzz.distance import OSA

from tmpi_curation.text.screening.dictionary import is_one_slip_from_a_word, letter_surprise, word_counts
from tmpi_curation.text.screening.reasons import Reason
from tmpi_curation.text.screening.vocabulary import FILLER
from tmpi_curation.text.screening.words import WORD, fold, has_maths, phrases, split_words, unaccent

MASHED_BITS = 5.0  # Per letter. Technical words stay below this.
PLAINLY_MASHED_BITS = 6.0
_MISTYPED_FILLER = sorted(word for word in FILLER if len(word) > 1)
_KEYBOARD_ROWS = "qwertyuiop azertyuiop asdfghjkl qsdfghjklm zxcvbnm"
_LABELS = frozenset("abcdexyz")
_STRETCHED = re.compile(r"(.)\1{2,}")
CLAUSE_END = re.compile(r"[.,;:!?\n]|\b(?:but|because|since|so|however|though|maybe|think|mais|car|parce|donc|pense)\b")
GIVING_UP = re.compile(
    r"\b(?:i|we) (?:\w+ ){0,2}(?:do not|don t|dont|did not|didn t|didnt|can t|cant|cannot|haven t|havent) (?:\w+ )?"
    r"(?:know|understand|get|remember|recall|care|explain|study|studied|read)\b"
    r"|^(?:do not|don t|dont) (?:know|understand|care)\b|\bno (?:\w+ )?(?:idea|clue)\b|\bnot (?:\w+ )?sure\b"
    r"|\b(?:idk|idc|dunno|unsure|guessed|guessing|jsp)\b|\bi (?:\w+ )?(?:give up|forgot|quit)\b"
    r"|\b(?:a|just|random|wild|lucky|total|pure) guess\b|\bwho (?:knows|cares)\b|\bi a?m (?:\w+ )?(?:lost|confused)\b"
    r"|\b(?:sais|comprends?|souviens|rappelle) (?:\w+ )?(?:pas|plus|rien)\b|\b(?:pas|rien) compris\b|\bchais pas\b"
    r"|\baucune idee\b|\bj ai (?:\w+ )?(?:devine|oublie)\b|\bj abandonne\b|\bsuis pas (?:\w+ )?(?:sure?|certaine?)\b"
    r"|\b(?:choisi|repondu|reponse) (?:\w+ )?au hasard\b|\bau pif\b"
)


def check_substance(text: str, question_words: frozenset[str]) -> Reason | None:
    tokens = WORD.findall(unaccent(text))
    if not tokens:
        return Reason.BLANK
    if is_repetitive(tokens) or "lorem ipsum" in " ".join(tokens).lower():
        return Reason.GIBBERISH
    if has_maths(text):
        return None
    mashed = Counter(token for token in tokens if token.lower() not in question_words and _is_mashed(token))
    # A bad misspelling can look mashed, so it takes more of those than of words that can be nothing else.
    plainly = any(len(token) > 7 and letter_surprise(token.lower()) > PLAINLY_MASHED_BITS for token in mashed)
    if sum(map(len, mashed.elements())) >= (0.25 if plainly else 0.5) * sum(map(len, tokens)):
        return Reason.GIBBERISH
    kept = _without_giving_up(text)
    if kept is not None and sum(map(is_term, kept)) < 2:
        return Reason.GIVING_UP
    if any(is_term(token) and token not in mashed for token in tokens) or _is_about_labels(tokens):
        return None
    return Reason.NO_REASONING


@lru_cache(maxsize=20_000)
def is_term(token: str) -> bool:
    """Whether a word could belong to a subject, so is neither filler, mistyped filler, a lone letter nor a number."""
    word = token.lower()
    if not word.isascii():
        return True
    if len(word) == 1 or word.isdigit() or word in FILLER:
        return False
    if word in word_counts() or _is_notation(token):
        return len(word) > 2 or word == "up" or _is_notation(token)
    if _STRETCHED.sub(r"\1", word) in FILLER:
        return False
    return len(word) > 2 and not process.extractOne(word, _MISTYPED_FILLER, scorer=OSA.distance, score_cutoff=1)


def _is_notation(token: str) -> bool:
    """Formulas, genotypes and acronyms: H2O, 2n, AaBb, DNA."""
    if not token.isalpha():
        return len(token) <= 4 or not token.islower() or token[0].isdigit()
    return not token[1:].islower() and not (token.isupper() and len(token) > 5)


@lru_cache(maxsize=20_000)
def _is_mashed(token: str) -> bool:
    word = token.lower()
    if len(word) > 4 and word in _KEYBOARD_ROWS:
        return True
    if len(word) < 3 or not word.isascii() or word in FILLER or word in word_counts():
        return False
    if any(word[start : start + 4] in _KEYBOARD_ROWS for start in range(min(len(word) - 3, 2))):
        return True
    return not _is_notation(token) and letter_surprise(word) > MASHED_BITS and not is_one_slip_from_a_word(word)


def _is_about_labels(tokens: list[str]) -> bool:
    """A statement about numbers or lettered things, such as "they are all at 0" or "B and C are both true"."""
    words = [token.lower() for token in tokens]
    letters = {word for word in words if word in _LABELS}
    labelled = len(letters) > 1 or any(word.isdigit() for word in words)
    return labelled and len(words) > 4 and not {"i", "answer", "je", "reponse"} & set(words)


def is_repetitive(tokens: list[str]) -> bool:
    """One word or phrase typed over and over, as students do to pass a minimum length."""
    plain = sum(len(token) > 1 and token.isalpha() and not _is_notation(token) for token in tokens)
    if plain < 0.4 * len(tokens):  # Working such as 1/2 * 1/2 * 1/2 repeats for good reason.
        return False
    runs = list(phrases([token.lower() for token in tokens], max(1, min(8, len(tokens) // 5))))
    return len(set(runs)) <= 0.4 * len(runs)


def _without_giving_up(text: str) -> list[str] | None:
    """The words outside clauses such as "I don't know why it floats", or None where there is no such clause."""
    kept: list[str] = []
    found = False
    for clause in CLAUSE_END.split(fold(text)):
        words = split_words(clause)
        if match := GIVING_UP.search(" ".join(words)):
            found = True
            after = match.string[match.end() :].split()
            # Without punctuation, a reason can follow straight on: "not sure heavier objects have more inertia".
            words = match.string[: match.start()].split() + (after if len(after) > 6 else [])
        kept += words
    return kept if found else None
