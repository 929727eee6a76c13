"""What the default policy shortlists: the right answer's best explanations, and each wrong answer's typical ones."""

import math
import random
from bisect import bisect
from collections.abc import Collection, Mapping, Sequence
from itertools import chain
from statistics import fmean, median

from tmpi_curation.ranking.showing.entries import (
    CONTENDERS,
    HARDLY_SEEN,
    OPTIMISM,
    UNTRIED,
    Candidate,
    Entry,
    Places,
    Scale,
    as_entry,
    log_length,
)

SOUNDNESS_WEIGHT = 2.3  # a text that is surely sound over one that is surely not, in standard deviations of the score
IMAGINED_MOVES = 4.0  # steady a text's record of turning students right
TRIMMED = 0.2  # of a wrong answer's explanations, at the top and again at the bottom
UNTRIMMED = 8  # at least, so that a small class has lengths to choose from
TYPICAL = 22
CHALLENGERS = 2
CHALLENGES = 12  # showings, after which the briefing has its evidence
MATCHES_WANTED, MATCHED_WITHIN = 2, 0.8


def teaching_entries(
    pools: Mapping[int, list[Candidate]], key: Collection[int], scale: Scale, rng: random.Random
) -> list[Entry]:
    """With an empty `key`, every answer gets its most convincing, and nothing that was judged by the key counts."""
    wrong = [_typical(pool, scale, rng) for choice, pool in pools.items() if key and choice not in key]
    rivals = [sorted(entry["log_length"] for entry in entries) for entries in wrong]
    best = [_best(pool, scale, rivals, is_key=bool(key)) for choice, pool in pools.items() if not key or choice in key]
    return list(chain(*best, *wrong))


def _best(pool: list[Candidate], scale: Scale, rivals: list[list[float]], *, is_key: bool) -> list[Entry]:
    worth = _worth(pool, scale) if is_key else {candidate.id: scale.of(candidate)[0] for candidate in pool}

    def promise(candidate: Candidate) -> float:
        """A text is of little use if the other answers have none as long to stand beside it."""
        gap = max((_gap(lengths, log_length(candidate)) for lengths in rivals), default=0.0)
        return worth[candidate.id] + OPTIMISM * scale.of(candidate)[1] - (gap / MATCHED_WITHIN) ** 2 / 2

    places = Places(pool)
    peers = sorted(places.peers, key=promise, reverse=True)
    places.keep(CONTENDERS, peers)
    places.keep(UNTRIED, (candidate for candidate in peers if candidate.shown < HARDLY_SEEN))
    return [as_entry(candidate, worth[candidate.id], scale.of(candidate)[1]) for candidate in places.finish()]


def _worth(pool: list[Candidate], scale: Scale) -> dict[int, float]:
    """Convincingness, plus soundness, plus how many more students it turned right than those two foretold."""
    usual = fmean([candidate.soundness for candidate in pool if candidate.soundness is not None] or [0.0])
    foretold = [
        scale.of(candidate)[0]
        + (0 if candidate.soundness is None else SOUNDNESS_WEIGHT * (candidate.soundness - usual))
        for candidate in pool
    ]
    # Only in proportion. The rate below scales them to the moves that there were.
    chances = [
        candidate.shown_to_other_side * (1 + math.tanh(worth / 4 - 0.5))
        for candidate, worth in zip(pool, foretold, strict=True)
    ]
    rate = sum(candidate.won_over for candidate in pool) / (sum(chances) or 1)
    return {
        candidate.id: worth + math.log((candidate.won_over + IMAGINED_MOVES) / (rate * chance + IMAGINED_MOVES))
        for candidate, worth, chance in zip(pool, foretold, chances, strict=True)
    }


def _gap(lengths: Sequence[float], length: float) -> float:
    """How far from `length` one must look among these sorted ones to fill an answer's places."""
    at = bisect(lengths, length)
    nearest = sorted(abs(each - length) for each in lengths[max(at - MATCHES_WANTED, 0) : at + MATCHES_WANTED])
    return nearest[:MATCHES_WANTED][-1]


def _typical(pool: list[Candidate], scale: Scale, rng: random.Random) -> list[Entry]:
    """Scores are given about the answer's median, so that 0 is the most typical."""
    places = Places(pool)
    ranked = sorted(places.peers, key=lambda candidate: scale.of(candidate)[0])
    cut = max(min(int(TRIMMED * len(ranked)), (len(ranked) - UNTRIMMED) // 2), 0)
    middle, top = ranked[cut : len(ranked) - cut], ranked[len(ranked) - cut :]
    # Every so-manyth, by line and then by length, gives each line its share and each length a match.
    middle.sort(key=lambda candidate: (candidate.line is None, candidate.line, len(candidate.text)))
    step, start = max(len(middle) / TYPICAL, 1), rng.random()
    spread = [middle[int((start + place) * step)] for place in range(min(len(middle), TYPICAL))]
    places.keep(TYPICAL, chain(spread, rng.sample(middle, len(middle))))
    untested = [candidate for candidate in top if candidate.shown < CHALLENGES and not candidate.pinned]
    places.keep(CHALLENGERS, sorted(untested, key=scale.promise, reverse=True))
    centre = median([scale.of(candidate)[0] for candidate in ranked] or [0.0])
    entries, challengers = [], {candidate.id for candidate in untested}
    for candidate in places.finish():
        score, sd = scale.of(candidate)
        entries.append(as_entry(candidate, score - centre, sd))
        if candidate.id in challengers:
            entries[-1]["challenger"] = True
    return entries
