"""The worker's half of selection: a question's bounded shortlist, as plain JSON data."""

import math
import random
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import islice, repeat
from statistics import fmean
from typing import NamedTuple, TypedDict

from peerlight.formats.wording import gettext_noop
from tmpi_curation.ranking.showing.fingerprints import fingerprint, is_near_copy

DEFAULT_POLICY = "adaptive"
POLICIES = {
    "adaptive": gettext_noop("Convincing ones, while giving new ones a chance (recommended)"),
    "random": gettext_noop("Random"),
    "most-voted": gettext_noop("Most voted"),
}
MYDALITE = "mydalite"
"""One much-voted explanation among random ones. A baseline for benchmarks, not a setting."""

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


class Shortlist(TypedDict):
    policy: str
    entries: list[Entry]


def build_shortlist(
    candidates: Sequence[Candidate], policy: str = DEFAULT_POLICY, rng: random.Random | None = None
) -> Shortlist:
    """At most a few dozen entries per answer choice, whatever the size of the class."""
    if policy not in POLICIES and policy != MYDALITE:
        raise ValueError(f"There is no selection policy {policy!r}.")
    lots = rng or random.Random()
    pools = defaultdict(list)
    # Shuffled, so that ties do not go to whoever answered first.
    for candidate in sorted(candidates, key=lambda _: lots.random()):
        pools[candidate.choice].append(candidate)
    scale = _Scale(candidates)
    return {
        "policy": policy,
        "entries": [as_entry(c, *scale.of(c)) for pool in pools.values() for c in _shortlisted(pool, policy, scale)],
    }


def as_entry(candidate: Candidate, score: float = 0.0, sd: float = 1.0) -> Entry:
    """By default as an explanation of which nothing is known."""
    return {
        "id": candidate.id,
        "choice": candidate.choice,
        "fingerprint": fingerprint(candidate.text),
        "score": float(score),
        "sd": float(sd),
        "shown": int(candidate.shown),
        "chosen": int(candidate.chosen),
        "pinned": bool(candidate.pinned),
        "sample": bool(candidate.sample),
    }


class _Scale:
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


def _shortlisted(pool: list[Candidate], policy: str, scale: _Scale) -> Iterable[Candidate]:
    kept: dict[int, Candidate] = {}

    def keep(limit: int, best_first: Iterable[Candidate]) -> None:
        full = len(kept) + limit
        for candidate in islice(best_first, full * LOOKED_AT):
            if len(kept) == full:
                break
            text = fingerprint(candidate.text)
            if not any(map(is_near_copy, repeat(text), kept)):
                kept[text] = candidate

    keep(PINS, (candidate for candidate in pool if candidate.pinned))
    peers = [candidate for candidate in pool if not candidate.sample]
    if policy == DEFAULT_POLICY:
        peers.sort(key=scale.promise, reverse=True)
        keep(CONTENDERS, peers)
        keep(UNTRIED, (candidate for candidate in peers if candidate.shown < HARDLY_SEEN))
    elif policy == "most-voted":
        keep(CONTENDERS, sorted(peers, key=lambda candidate: -candidate.chosen))
    else:
        if policy == MYDALITE:
            most = max((candidate.chosen for candidate in peers), default=0)
            keep(CONTENDERS, (candidate for candidate in peers if candidate.chosen > most // 2))
        keep(RANDOM_SAMPLE, peers)
    keep(SAMPLES, (candidate for candidate in pool if candidate.sample))
    return kept.values()
