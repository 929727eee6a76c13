"""The worker's half of selection: a question's bounded shortlist, as plain JSON data."""

import heapq
import math
import random
import statistics
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, TypedDict

from tmpi_curation.ranking.fingerprints import Fingerprint, fingerprint, is_near_copy

DEFAULT_POLICY = "adaptive"
POLICIES = {
    "adaptive": "Convincing ones, while giving new ones a chance (recommended)",
    "random": "Random",
    "most-voted": "Most voted",
}
MYDALITE = "mydalite"
"""One much-voted explanation among random ones. A baseline for benchmarks, not a setting."""

# Each limit is per answer choice.
CONTENDERS = 12
UNTRIED = 8
RANDOM_SAMPLE = 40
PINS = 8
LOOKED_AT = 5  # times the limit, in search of texts that are not near-copies

HARDLY_SEEN = 3
OPTIMISM = 1.0  # a contender is judged by its score plus this many standard deviations


class Candidate(NamedTuple):
    """An explanation that may be shown: shared, and not hidden, withheld or rested. `choice` is the answer it backs."""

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
    fingerprint: Fingerprint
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
    rng = rng or random.Random()
    pools = defaultdict(list)
    # Shuffled, so that ties do not go to whoever answered first.
    for candidate in _standardised(rng.sample(candidates, len(candidates))):
        pools[candidate.choice].append(candidate)
    entries = [as_entry(candidate) for pool in pools.values() for candidate in _shortlisted(pool, policy)]
    return {"policy": policy, "entries": entries}


def as_entry(candidate: Candidate) -> Entry:
    return {
        "id": candidate.id,
        "choice": candidate.choice,
        "fingerprint": list(fingerprint(candidate.text)),
        "score": float(candidate.score or 0.0),
        "sd": 1.0 if candidate.sd is None else float(candidate.sd),
        "shown": int(candidate.shown),
        "chosen": int(candidate.chosen),
        "pinned": bool(candidate.pinned),
        "sample": bool(candidate.sample),
    }


def _standardised(candidates: list[Candidate]) -> list[Candidate]:
    """Puts every method on one scale. Where a method has no sd, it is taken to fall with the times shown."""
    scores = [candidate.score for candidate in candidates if candidate.score is not None]
    centre = statistics.fmean(scores or [0.0])
    variance = statistics.fmean([(score - centre) ** 2 for score in scores] or [0.0])
    variance += statistics.fmean([candidate.sd**2 for candidate in candidates if candidate.sd is not None] or [0.0])
    scale = math.sqrt(variance) or 1.0
    return [
        candidate._replace(
            score=0.0 if candidate.score is None else (candidate.score - centre) / scale,
            sd=(1 + candidate.shown / HARDLY_SEEN) ** -0.5 if candidate.sd is None else candidate.sd / scale,
        )
        for candidate in candidates
    ]


def _shortlisted(pool: list[Candidate], policy: str) -> list[Candidate]:
    kept: list[Candidate] = []

    def keep(limit: int, among: Iterable[Candidate], merit: Callable[[Candidate], float] = lambda _: 0) -> None:
        taken = {candidate.id for candidate in kept}
        prints, full = [fingerprint(candidate.text) for candidate in kept], len(kept) + limit
        for candidate in heapq.nlargest(limit * LOOKED_AT, (c for c in among if c.id not in taken), key=merit):
            own = fingerprint(candidate.text)
            if not any(is_near_copy(own, other) for other in prints):
                kept.append(candidate)
                prints.append(own)
            if len(kept) == full:
                break

    def promise(candidate: Candidate) -> float:
        return (candidate.score or 0.0) + OPTIMISM * (candidate.sd or 0.0)

    keep(PINS, (candidate for candidate in pool if candidate.pinned))
    peers = [candidate for candidate in pool if not candidate.sample]
    if policy == DEFAULT_POLICY:
        keep(CONTENDERS, peers, promise)
        keep(UNTRIED, (candidate for candidate in peers if candidate.shown < HARDLY_SEEN), promise)
    if policy in ("most-voted", MYDALITE):
        keep(CONTENDERS if policy == "most-voted" else 3, peers, lambda candidate: candidate.chosen)
    if policy in ("random", MYDALITE):
        keep(RANDOM_SAMPLE, peers)
    keep(PINS, (candidate for candidate in pool if candidate.sample))
    return kept
