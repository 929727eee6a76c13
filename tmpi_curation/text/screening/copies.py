"""Finds text taken from the question or from a peer, by the runs of words that they share."""

from collections import Counter
from collections.abc import Container, Sequence

from tmpi_curation.text.screening.substance import is_term
from tmpi_curation.text.screening.words import phrases, split_words

RUN = 4
# Students reach the same short answer independently, and a longer one too if it is in the words that the class uses.
SHORT_WORDS = 8
VERBATIM_WORDS = 14
REWORDED_WORDS = 30
PERSONAL_TERMS = 4  # Subject words that only one earlier text used.
OWN_SHARE = 0.15


def is_pasted(words: list[str], sources: Sequence[list[str]]) -> bool:
    """Whether `words` repeat the question or its choices and add nothing."""
    if words and words in sources:
        return True
    own = _not_covered(words, {run for source in sources for run in phrases(source, RUN)})
    pasted = len(words) - len(own)
    shortest = min((len(source) for source in sources if len(source) >= RUN), default=RUN)
    # A reason may well be put in the question's words, so a few borrowed phrases are not enough.
    return pasted >= min(0.9 * shortest, 15) and not any(is_term(word) or word.isdigit() for word in own)


class PeerTexts:
    """An index of one question's texts. Adding or looking up one costs its own length, however many there are."""

    def __init__(self, question: str = "") -> None:
        self._question_words = frozenset(split_words(question))
        self._texts: list[list[str]] = []
        self._first_use: dict[tuple[str, ...], int] = {}
        self._whole: set[tuple[str, ...]] = set()
        self._users: Counter[str] = Counter()

    def add(self, text: str) -> None:
        words = split_words(text)
        for run in phrases(words, RUN):
            self._first_use.setdefault(run, len(self._texts))
        self._texts.append(words)
        self._whole.add(tuple(words))
        self._users.update(set(words))

    def has_original_of(self, text: str) -> bool:
        words = split_words(text)
        # Symbols and numbers do not count: everyone who solves a problem writes the same working.
        prose = [word for word in words if len(word) > 1 and word.isalpha()]
        if len(prose) < SHORT_WORDS:
            return False
        personal = {word for word in prose if self._users[word] == 1 and is_term(word)} - self._question_words
        # Among the first few texts, even the class's stock terms have been used only once.
        needed = PERSONAL_TERMS + 2 * (len(self._texts) < 10)
        if len(prose) < REWORDED_WORDS and len(personal) < needed:
            return len(prose) >= VERBATIM_WORDS and tuple(words) in self._whole
        shared = Counter(self._first_use[run] for run in phrases(words, RUN) if run in self._first_use)
        for peer, _ in shared.most_common(5):
            own = _not_covered(words, set(phrases(self._texts[peer], RUN)))
            if len(own) <= OWN_SHARE * len(words):
                return True
        return False


def _not_covered(words: list[str], runs: Container[tuple[str, ...]]) -> list[str]:
    starts = [start for start, run in enumerate(phrases(words, RUN)) if run in runs]
    covered = {start + offset for start in starts for offset in range(RUN)}
    return [word for place, word in enumerate(words) if place not in covered]
