"""The worker's half of selection: a question's bounded shortlist, as plain JSON data."""

import random
from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import NotRequired, TypedDict

from peerlight.formats.wording import gettext_noop
from tmpi_curation.ranking.showing.entries import (
    CONTENDERS,
    HARDLY_SEEN,
    RANDOM_SAMPLE,
    UNTRIED,
    Candidate,
    Entry,
    Places,
    Scale,
    as_entry,
)
from tmpi_curation.ranking.showing.teaching import teaching_entries

TEACHING, CONVINCING = "teaching", "adaptive"
DEFAULT_POLICY = TEACHING
POLICIES = {
    TEACHING: gettext_noop("Sound ones for the right answer, and typical ones for the others (recommended)"),
    CONVINCING: gettext_noop("The most convincing for every answer"),
    "random": gettext_noop("Random"),
    "most-voted": gettext_noop("Most voted"),
}
MYDALITE = "mydalite"
"""One much-voted explanation among random ones. A baseline for benchmarks, not a setting."""


class Shortlist(TypedDict):
    policy: str
    entries: list[Entry]
    # The answers that get their best explanations. The others get typical ones.
    favoured: NotRequired[list[int]]
    # By policy, where some students are drawn for under another.
    alternatives: NotRequired[dict[str, "Shortlist"]]


def build_shortlist(
    candidates: Sequence[Candidate],
    policy: str = DEFAULT_POLICY,
    rng: random.Random | None = None,
    *,
    key: Collection[int] = (),
    doubts_key: bool = False,
) -> Shortlist:
    """At most a few dozen entries per answer choice, whatever the size of the class.

    With no `key` there is nothing to teach towards, so the default policy goes by convincingness.
    """
    if policy not in POLICIES and policy != MYDALITE:
        raise ValueError(f"There is no selection policy {policy!r}.")
    lots = rng or random.Random()
    pools = defaultdict(list)
    # Shuffled, so that ties do not go to whoever answered first.
    for candidate in sorted(candidates, key=lambda _: lots.random()):
        pools[candidate.choice].append(candidate)
    scale = Scale(candidates)
    if policy == TEACHING and key:
        taught = () if doubts_key else key
        entries = teaching_entries(pools, taught, scale, lots)
        return {"policy": policy, "entries": entries, "favoured": sorted(taught or pools)}
    policy = CONVINCING if policy == TEACHING else policy
    return {
        "policy": policy,
        "entries": [as_entry(c, *scale.of(c)) for pool in pools.values() for c in _shortlisted(pool, policy, scale)],
    }


def under_policy(shortlist: Shortlist | None, policy: str | None) -> Shortlist | None:
    """The one to draw from for a student with a policy of their own, or the course's until a refit has built that."""
    if policy is None:
        return shortlist
    unranked: Shortlist = {"policy": policy, "entries": []}
    return shortlist.get("alternatives", {}).get(policy, shortlist) if shortlist else unranked


def _shortlisted(pool: list[Candidate], policy: str, scale: Scale) -> list[Candidate]:
    places = Places(pool)
    peers = places.peers
    if policy == CONVINCING:
        peers.sort(key=scale.promise, reverse=True)
        places.keep(CONTENDERS, peers)
        places.keep(UNTRIED, (candidate for candidate in peers if candidate.shown < HARDLY_SEEN))
    elif policy == "most-voted":
        places.keep(CONTENDERS, sorted(peers, key=lambda candidate: -candidate.chosen))
    else:
        if policy == MYDALITE:
            most = max((candidate.chosen for candidate in peers), default=0)
            places.keep(CONTENDERS, (candidate for candidate in peers if candidate.chosen > most // 2))
        places.keep(RANDOM_SAMPLE, peers)
    return places.finish()
