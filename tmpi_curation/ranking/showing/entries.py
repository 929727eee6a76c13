"""An explanation as the worker knows it, and as a shortlist keeps it."""

import math
from collections.abc import Iterable, Sequence
from itertools import islice, repeat
from statistics import fmean
from typing import NamedTuple, NotRequired, TypedDict

from tmpi_curation.ranking.showing.fingerprints import fingerprint, is_near_copy

# Each limit is per answer choice.
CONTENDERS = 16
UNTRIED = 8
RANDOM_SAMPLE = 24
PINS = 8
SAMPLES = 8
LOOKED_AT = 5  # times the limit, in search of texts that are not near-copies

HARDLY_SEEN = 3
OPTIMISM = 1.0  # a contender is judged by its score plus this many standard deviations


class Candidate(NamedTuple):
    """One that may be shown: shared, and not hidden, withheld or set aside. `choice` is the answer it backs."""

    id: int
    choice: int
    text: str
    score: float | None = None
    sd: float | None = None
    shown: int = 0
    chosen: int = 0
    pinned: bool = False
    sample: bool = False
    # The chance that it is sound, if it has been judged.
    soundness: float | None = None
    # Any label that its line of reasoning shares.
    line: int | None = None
    # Students whose first answer was on the other side of the key: those who saw it, and those who then chose it.
    shown_to_other_side: int = 0
    won_over: int = 0


class Entry(TypedDict):
    """`score` and `sd` are on a scale where a typical explanation is 0 and the pool's spread is about 1."""

    id: int
    choice: int
    fingerprint: int
    score: float
    sd: float
    shown: int
    chosen: int
    pinned: bool
    sample: bool
    log_length: float
    line: int | None
    # It may be its wrong answer's most persuasive, and needs votes to tell.
    challenger: NotRequired[bool]


def as_entry(candidate: Candidate, score: float = 0.0, sd: float = 1.0) -> Entry:
    """By default as an explanation of which nothing is known."""
    return {
        "id": candidate.id,
        "choice": candidate.choice,
        "fingerprint": fingerprint(candidate.text),
        "score": round(float(score), 3),
        "sd": round(float(sd), 3),
        "shown": int(candidate.shown),
        "chosen": int(candidate.chosen),
        "pinned": bool(candidate.pinned),
        "sample": bool(candidate.sample),
        "log_length": round(log_length(candidate), 3),
        "line": candidate.line,
    }


def log_length(candidate: Candidate) -> float:
    return math.log1p(len(candidate.text))


class Scale:
    """Puts every method's scores on one scale."""

    def __init__(self, candidates: Sequence[Candidate]) -> None:
        scores = [candidate.score for candidate in candidates if candidate.score is not None] or [0.0]
        errors = [candidate.sd**2 for candidate in candidates if candidate.sd is not None] or [0.0]
        self.centre = fmean(scores)
        self.unit = math.sqrt(fmean([(score - self.centre) ** 2 for score in scores]) + fmean(errors)) or 1.0

    def of(self, candidate: Candidate) -> tuple[float, float]:
        """The score and its sd. Where a method has no sd, it is taken to fall with the times shown."""
        score = 0.0 if candidate.score is None else (candidate.score - self.centre) / self.unit
        return score, (1 + candidate.shown / HARDLY_SEEN) ** -0.5 if candidate.sd is None else candidate.sd / self.unit

    def promise(self, candidate: Candidate) -> float:
        score, sd = self.of(candidate)
        return score + OPTIMISM * sd


class Places:
    """One answer's part of a shortlist, as it is filled: pins, then what the policy keeps, then samples."""

    def __init__(self, pool: Sequence[Candidate]) -> None:
        self.peers = [candidate for candidate in pool if not candidate.sample]
        self._samples = [candidate for candidate in pool if candidate.sample]
        self._kept: dict[int, Candidate] = {}
        self.keep(PINS, (candidate for candidate in pool if candidate.pinned))

    def keep(self, limit: int, best_first: Iterable[Candidate]) -> None:
        full = len(self._kept) + limit
        for candidate in islice(best_first, full * LOOKED_AT):
            if len(self._kept) == full:
                break
            text = fingerprint(candidate.text)
            if not any(map(is_near_copy, repeat(text), self._kept)):
                self._kept[text] = candidate

    def finish(self) -> list[Candidate]:
        self.keep(SAMPLES, self._samples)
        return list(self._kept.values())
