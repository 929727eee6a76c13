"""Choosing what a student reviews. Web processes import this, so it needs no scipy.

The worker calls `build_shortlist` and `misleading`. A request calls `draw`, whose cost depends on the shortlist's size.
"""

import random
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from itertools import chain

from tmpi_curation.ranking.showing.entries import HARDLY_SEEN, Candidate, Entry, as_entry
from tmpi_curation.ranking.showing.even_page import draw_evenly
from tmpi_curation.ranking.showing.page import DRAW_WIDTH, Page, Pick
from tmpi_curation.ranking.showing.shortlist import CONVINCING, DEFAULT_POLICY, MYDALITE, TEACHING, Shortlist

UNTRIED_SHARE = 0.1  # of places; with less, an excellent latecomer is too seldom found


def draw(
    shortlist: Shortlist | None,
    *,
    first_choice: int,
    correct: Collection[int],
    own_id: int | None,
    own_text: str,
    count: int,
    rng: random.Random,
    exclude: Collection[int] = (),
    newcomers: Iterable[Candidate] = (),
    max_choices: int | None = None,
) -> list[Pick]:
    """The explanations in page order: grouped by answer choice, with groups and their members shuffled.

    Every choice that has an explanation appears. The default policy rounds `count` to give each the same number. The
    others show up to `count`, and where that or `max_choices` leaves too little room, keep a `correct` choice.
    """
    policy = shortlist["policy"] if shortlist else DEFAULT_POLICY
    entries = {
        entry["id"]: entry for entry in chain(map(as_entry, newcomers), shortlist["entries"] if shortlist else ())
    }
    pools = defaultdict(list)
    for entry in entries.values():
        if entry["id"] != own_id and entry["id"] not in exclude:
            pools[entry["choice"]].append(entry)

    page = Page(first_choice, own_text)
    if policy == TEACHING:
        return draw_evenly(page, pools, shortlist.get("favoured", ()) if shortlist else (), count, rng)
    queues = {choice: _queue(pool, policy, rng) for choice, pool in pools.items()}
    room = min(count, max_choices or count)
    others = rng.sample(sorted(queues.keys() - {first_choice}), len(queues.keys() - {first_choice}))
    page.add_from(queues.get(first_choice, iter(())))
    if len(queues) > room > 1 and not (page.groups and first_choice in correct):
        any(page.add_from(queues[choice]) for choice in others if choice in correct)
    for choice in others:
        if choice not in page.groups and len(page.groups) < room:
            page.add_from(queues[choice])

    # The student's own choice gets up to half of the places. The rest go round by lot, never by the key.
    while len(page) < count and 0 < len(page.groups.get(first_choice, ())) < count / 2:
        if not page.add_from(queues[first_choice]):
            break
    turns = rng.sample(list(page.groups), len(page.groups))
    turns.sort(key=lambda choice: choice == first_choice)
    while turns:
        turns = [choice for choice in turns if len(page) < count and page.add_from(queues[choice])]
    return page.shuffled(rng)[:count]


def _queue(pool: list[Entry], policy: str, rng: random.Random) -> Iterator[tuple[Entry, str]]:
    """One choice's entries in the order in which they should get a place, each with its reason."""
    pool.sort(key=lambda _: rng.random())
    yield from ((entry, "pinned") for entry in pool if entry["pinned"])
    peers = [entry for entry in pool if not entry["sample"] and not entry["pinned"]]
    if policy == CONVINCING:
        yield from _adaptive(peers, rng)
    elif policy == "most-voted":
        yield from ((entry, "most-voted") for entry in sorted(peers, key=lambda entry: -entry["chosen"]))
    else:
        if policy == MYDALITE and (most := max((entry["chosen"] for entry in peers), default=0)):
            yield rng.choice([entry for entry in peers if entry["chosen"] > most // 2]), "most-voted"
        yield from ((entry, "random") for entry in peers)
    yield from ((entry, "sample") for entry in pool if entry["sample"])


def _adaptive(peers: list[Entry], rng: random.Random) -> Iterator[tuple[Entry, str]]:
    peers.sort(key=lambda entry: rng.gauss(entry["score"], DRAW_WIDTH * entry["sd"]))
    while peers:
        if rng.random() < UNTRIED_SHARE and (untried := [entry for entry in peers if entry["shown"] < HARDLY_SEEN]):
            peers.remove(untried[-1])
            yield untried[-1], "untried"
        else:
            yield peers.pop(), "convincing"
