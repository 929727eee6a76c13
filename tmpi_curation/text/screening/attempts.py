"""Whether a text is plainly no attempt at explaining. This costs marks, so it asks for far more than screening does.

It sees neither the key nor the answer that was chosen. Anything doubtful, or in an unknown language, is an attempt.
"""

import re
from collections.abc import Sequence
from itertools import pairwise

from rapidfuzz.distance import LCSseq

from tmpi_curation.text.screening.conduct import is_profane
from tmpi_curation.text.screening.copies import RUN, added_to, not_covered
from tmpi_curation.text.screening.dictionary import letter_surprise, word_counts
from tmpi_curation.text.screening.reasons import Reason
from tmpi_curation.text.screening.substance import CLAUSE_END, GIVING_UP, MASHED_BITS, is_repetitive, is_term
from tmpi_curation.text.screening.vocabulary import FILLER
from tmpi_curation.text.screening.words import WORD, find_equations, fold, has_maths, phrases, split_words, word_set

COPIED_SHARE = 0.8
# Many reach a text of fewer words alone.
FEWEST_COPIED = 3
# Per letter, and well above any language's words.
UNSPEAKABLE_BITS = 7.0

_SYMBOL = re.compile("[\u2190-\u22ff<>]")
_ROWS = ("qwertyuiop", "azertyuiop", "asdfghjkl", "qsdfghjklm", "zxcvbnm", "1234567890")
_RUNS = (*_ROWS, *(row[::-1] for row in _ROWS), "abcdefghijklmnopqrstuvwxyz")
_HOME_ROW = frozenset("asdfghjkl")
_PLACEHOLDERS = word_set("""
    because cause cuz bc just ok okay yes yeah no nope na none nothing lol lmao haha meh whatever test testing blah bla
    hi hello pass skip answer explanation reason comment guess random parce que oui non rien bof mdr
""")
# In a text that gives up, these are about the student's plight and not the subject.
_PLIGHT = word_set("hard topic material subject unit lesson sujet matiere difficile")
_NEGATIONS = word_set("no not never neither nor t cannot pas ne n aucun aucune jamais")
_WHY = re.compile(r"\b(?:why|pourquoi)\b.*")


def find_non_attempt(
    text: str, question: str = "", choices: Sequence[str] = (), shown: Sequence[str] = ()
) -> Reason | None:
    """`shown` holds what the student has read since answering. An open question has no `choices` with text."""
    words = split_words(text)
    if not words:
        return None if _SYMBOL.search(text) else Reason.BLANK
    if _copies_the_question(text, words, question, choices):
        return Reason.QUESTION_COPIED
    if _copies_any(words, [split_words(each) for each in shown], split_words(question)):
        return Reason.PEER_COPIED
    if has_maths(text):
        return None
    if _is_gibberish(text, frozenset(split_words(" ".join([question, *choices])))):
        return Reason.GIBBERISH
    if _gives_up(text):
        return Reason.GIVING_UP
    # To an open question, "no" or "x" may be the whole answer.
    return Reason.NO_REASONING if any(choices) and _is_placeholder(words) else None


def _copies_the_question(text: str, words: list[str], question: str, choices: Sequence[str]) -> bool:
    """The question, its asking sentence or a choice. One of its facts, quoted alone, can be a reason."""
    asks = [sentence for sentence in re.split(r"(?<=[.?!]) ", question) if sentence.endswith("?")]
    sources = [split_words(source) for source in (question, *asks, *choices)]
    given = fold("".join([question, *choices])).replace(" ", "")
    if any(fold(match[0]).replace(" ", "") not in given for match in find_equations(text)):
        return False
    if words in sources:
        return True
    if any(_says_something(word) or word in _NEGATIONS for word in added_to(sources, words)):
        return False
    return any(
        len(not_covered(source, set(phrases(words, RUN)))) <= (1 - COPIED_SHARE) * len(source)
        for source in sources[: len(asks) + 1]
        if source
    )


def _copies_any(words: list[str], shown: list[list[str]], question: list[str]) -> bool:
    """Whole, in part, stitched together or lightly edited."""
    if len(words) < FEWEST_COPIED:
        return False
    if words in shown:
        return True
    if len(words) < 2 * RUN:
        own = [word for word in words if word not in _PLACEHOLDERS]
        return len(own) >= FEWEST_COPIED and own in shown
    own = not_covered(words, {run for source in shown for run in phrases(source, RUN)})
    if len(own) <= len(words) / 2 and not any(_says_something(word) and word not in question for word in own):
        return not _NEGATIONS.intersection(own)
    return any(LCSseq.similarity(words, source) >= COPIED_SHARE * max(len(words), len(source)) for source in shown)


def _is_gibberish(text: str, question_words: frozenset[str]) -> bool:
    tokens = WORD.findall(text)
    words = [fold(token) for token in tokens]
    if words[:2] == ["lorem", "ipsum"] and "lorem" not in question_words:
        return True
    if is_repetitive(tokens) and not any(map(_says_something, words)):
        return True
    rest = [token for token in tokens if fold(token) in question_words or not _is_mashed(token)]
    is_mostly_mashed = 2 * len("".join(rest)) < len("".join(tokens))
    # Short scraps between mashed keys are more of the same.
    return is_mostly_mashed and not any(_says_something(fold(token)) and not _is_scrap(token) for token in rest)


def _is_mashed(token: str) -> bool:
    """Keys that lie together, or letters that no language could put together."""
    word = token.lower()
    if len(word) < 3 or not word.isascii():
        return False
    if word.isdigit():
        return len(word) > 4 and word in _ROWS[-1]
    if word in ("asd", "sdf", "qwe", "qwer", "fdsa", "zxc", "jkl") or (
        len(word) > 4 and any(word in run for run in _RUNS)
    ):
        return True
    if len(set(word)) == 1:
        return token.islower() or len(word) > 5
    if word in word_counts() or word in FILLER:
        return False
    bits, pairs = letter_surprise(word), list(pairwise(word))
    neighbours = sum(any(a + b in row for row in _ROWS) for a, b in pairs)
    if len(word) > 3 and bits > MASHED_BITS and neighbours >= 0.7 * len(pairs):
        return True
    # Formulas, sequences, genotypes and acronyms.
    if not word.isalpha() or set(word) <= set("acgtu") or (not token[1:].islower() and len(word) < 7):
        return False
    if re.fullmatch(r"(?:(.)\1)+", word):
        return False
    is_home_row = sum(letter in _HOME_ROW for letter in word) >= 0.8 * len(word)
    has_no_vowel = not set("aeiouy").intersection(word)
    if is_home_row or has_no_vowel:
        return len(word) > 4 and bits > MASHED_BITS
    return bits > UNSPEAKABLE_BITS and bool(re.search("[^aeiouy]{4}", word))


def _is_scrap(token: str) -> bool:
    return token.isascii() and token.islower() and token not in word_counts() and set(token) <= _HOME_ROW


def _gives_up(text: str) -> bool:
    """With no word of any subject, beyond what they say that they cannot explain."""
    clauses = [" ".join(split_words(clause)) for clause in CLAUSE_END.split(fold(text))]
    kept, has_given_up = [], False
    for clause in clauses:
        if match := GIVING_UP.search(clause):
            has_given_up = True
            kept += [*clause[: match.start()].split(), *_WHY.sub("", clause[match.end() :]).split()]
        else:
            kept += clause.split()
    has_given_up = has_given_up or any(map(is_profane, kept))
    kept = [word for word in kept if word not in _PLIGHT]
    labels = {word for word in kept if len(word) == 1 and word in "bcdexyz"}
    return has_given_up and len(labels) < 2 and not any(_says_something(word) and not is_profane(word) for word in kept)


def _is_placeholder(words: list[str]) -> bool:
    """Such as "x", "n/a" or "just because". Two letters could be a comparison."""
    rest = {word for word in words if word not in _PLACEHOLDERS}
    return rest == {"n", "a"} or (len(rest) <= 1 and all(re.fullmatch("[a-z]", word) for word in rest))


def _says_something(word: str) -> bool:
    """Unlike screening, it takes a word that it does not know for a real one, and not for mistyped filler."""
    return word.isdigit() or is_term(word) or (len(word) > 1 and word not in FILLER)
