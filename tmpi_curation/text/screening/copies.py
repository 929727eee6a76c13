"""Finds text taken from the question or from a peer, by the runs of words that they share."""

from collections import Counter
from collections.abc import Container, Sequence

from rapidfuzz.distance import Indel

from tmpi_curation.text.screening.substance import is_term
from tmpi_curation.text.screening.words import phrases, split_words

RUN = 4
# Students reach the same short answer independently, and a longer one too if it is in the words that the class uses.
SHORT_WORDS = 8
VERBATIM_WORDS = 14
REWORDED_WORDS = 30
PERSONAL_TERMS = 4  # Subject words that only one earlier text used.
OWN_SHARE = 0.15
LIGHTLY_EDITED = 0.9


def is_pasted(words: list[str], sources: Sequence[list[str]]) -> bool:
    """Whether `words` repeat the question or its choices and add nothing."""
    if words and words in sources:
        return True
    if any(is_term(word) or word.isdigit() for word in added_to(sources, words)):
        return False
    runs = [set(phrases(source, RUN)) for source in sources]
    # A reason may well be put in the question's words, so a borrowed phrase is not enough.
    return any(
        len(words) - len(not_covered(words, source_runs)) >= min(0.6 * len(source), 14)
        for source, source_runs in zip(sources, runs, strict=True)
        if source_runs
    )


def added_to(sources: Sequence[list[str]], words: list[str]) -> list[str]:
    """The words that come from neither the question, which is the first source, nor its choices."""
    added = not_covered(words, {run for source in sources for run in phrases(source, RUN)})
    if sources and sources[0] and f" {' '.join(sources[0])} " in f" {' '.join(words)} ":
        # Choices too short to make a run get pasted with the whole question. Elsewhere they may be part of a reason.
        short = Counter(word for source in sources[1:] if len(source) < RUN for word in source)
        return list((Counter(added) - short).elements())
    return added


class PeerTexts:
    """An index of one question's texts. Adding or looking up one costs its own length, however many there are."""

    def __init__(self, question: str = "") -> None:
        self._question_words = frozenset(split_words(question))
        self._texts: list[list[str]] = []
        self._first_use: dict[tuple[str, ...], int] = {}
        self._whole: dict[tuple[str, ...], int] = {}
        self._users: Counter[str] = Counter()

    def add(self, text: str) -> int:
        """Returns the number by which `original_of` will know the text."""
        words, peer = split_words(text), len(self._texts)
        self._texts.append(words)
        for run in phrases(words, RUN):
            self._first_use.setdefault(run, peer)
        self._whole.setdefault(tuple(words), peer)
        self._users.update(set(words))
        return peer

    def original_of(self, text: str) -> int | None:
        words = split_words(text)
        # Symbols and numbers do not count: everyone who solves a problem writes the same working.
        prose = [word for word in words if len(word) > 1 and word.isalpha()]
        if len(prose) < SHORT_WORDS:
            return None
        personal = {word for word in prose if self._users[word] == 1 and is_term(word)} - self._question_words
        # Among the first few texts, even the class's stock terms have been used only once.
        needed = PERSONAL_TERMS + 2 * (len(self._texts) < 10)
        if len(prose) < REWORDED_WORDS and len(personal) < needed:
            return self._whole.get(tuple(words)) if len(prose) >= VERBATIM_WORDS else None
        shared = Counter(self._first_use[run] for run in phrases(words, RUN) if run in self._first_use)
        return next((peer for peer, _ in shared.most_common(5) if _is_copy(words, self._texts[peer])), None)


def _is_copy(words: list[str], original: list[str]) -> bool:
    own = not_covered(words, set(phrases(original, RUN)))
    if len(own) > OWN_SHARE * len(words) and Indel.normalized_similarity(words, original) < LIGHTLY_EDITED:
        return False
    # Swapping "strong" and "weak" in a peer's sentence makes another claim, which readers should get to weigh.
    edits = Indel.editops(original, words)
    return sum(edit.tag == "insert" and is_term(words[edit.dest_pos]) for edit in edits) <= 1 + len(words) // 40


def not_covered(words: list[str], runs: Container[tuple[str, ...]]) -> list[str]:
    starts = [start for start, run in enumerate(phrases(words, RUN)) if run in runs]
    covered = {start + offset for start in starts for offset in range(RUN)}
    return [word for place, word in enumerate(words) if place not in covered]
