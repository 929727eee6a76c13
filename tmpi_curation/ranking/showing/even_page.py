"""The default policy's draw: as many explanations for one answer as for another, and about as long.

The page is filled in rounds of one text for each answer. The right answer leads and the others follow it in length, so
a text for the right answer is worth less the worse they could match it. Each length is aimed a little off, by lot. An
exact match would leave the right answer the one in the middle, and a student could learn that.
"""

import math
import random
from collections.abc import Collection, Mapping, Sequence
from statistics import fmean

import numpy as np

from peerlight.ml.arrays import Floats
from tmpi_curation.ranking.showing.entries import Entry
from tmpi_curation.ranking.showing.page import DRAW_WIDTH, Page, Pick

# Lengths are logarithms. Costs are log-odds, or standard deviations of the score, which are about the same.
USUAL_LENGTH_SD = 0.55
NARROWING = 0.4  # the power of the pools' depth by which the aim narrows
FOLLOWER_SLACK = 0.45  # the miss that costs a half, in spreads of the aim
LEADER_SLACK = 4.0  # the same in its variance, since among deep pools even a small excess shows
EARLY_SLACK = 3.0  # times more, for each later round that can make up for it
# Better texts tend to be longer. So the leader pays for any excess, and the followers aim long, in spreads of the aim.
EXCESS_COST, LEAN = 0.45, 0.15
TYPICAL_WITHIN = 0.5  # standard deviations of the score
SAME_LINE_COST = 1.5
CHALLENGE_SHARE = 0.05  # of a wrong answer's places
# Each outweighs any score or length.
PIN_COST, CHALLENGER_COST, SAMPLE_COST = -4e6, 1e6, 2e6


def draw_evenly(
    page: Page, pools: Mapping[int, list[Entry]], favoured: Collection[int], count: int, rng: random.Random
) -> list[Pick]:
    """Each answer gets its share of `count` to the nearest whole text, or as many as the thinnest pool can give."""
    if not pools:
        return []
    rounds = min(max(int(count / len(pools) + 0.5), 1), *map(len, pools.values()))
    sides = [_Side(pool, choice in favoured, rng) for choice, pool in rng.sample(list(pools.items()), len(pools))]
    leader, *followers = sorted(sides, key=lambda side: not side.is_favoured)
    _fill(page, leader, followers, rounds, rng)
    # Near-copies can leave a pool thinner than it looked.
    return page.shuffled(rng, min(map(len, page.groups.values()), default=0))


class _Side:
    """One answer's entries, and what it costs to show each, apart from its length."""

    def __init__(self, entries: list[Entry], is_favoured: bool, rng: random.Random) -> None:
        self.entries, self.is_favoured, self._rng = entries, is_favoured, rng
        self.lengths = np.array([entry["log_length"] for entry in entries])
        if is_favoured:
            costs = [-rng.gauss(entry["score"], DRAW_WIDTH * entry["sd"]) for entry in entries]
        else:
            # With this lot added, taking the least cost draws in proportion to exp(-cost).
            costs = [
                (entry["score"] / TYPICAL_WITHIN) ** 2 / 2 + math.log(rng.expovariate(1) or 1) for entry in entries
            ]
        self.costs = np.add(costs, [_precedence(entry) for entry in entries])

    def costs_near(self, lengths: Floats, slack: float) -> Floats:
        """For the next place, with a row for each length that may be wanted."""
        costs = self.costs
        if self._rng.random() < CHALLENGE_SHARE:
            costs = costs - [2 * CHALLENGER_COST * ("challenger" in entry) for entry in self.entries]
        return costs + _miss_cost(self.lengths - lengths[:, None], slack)

    def add_to(self, page: Page, costs: Floats) -> int:
        """Adds the cheapest that says something new, and returns its index."""
        order = costs.argsort().tolist()
        added = page.add_from((self.entries[index], self._reason(self.entries[index])) for index in order)
        index = self.entries.index(added) if added else order[0]
        self.costs[index] = np.inf
        if added and added["line"] is not None and not self.is_favoured:
            self.costs += [SAME_LINE_COST * (entry["line"] == added["line"]) for entry in self.entries]
        return index

    def _reason(self, entry: Entry) -> str:
        if entry["pinned"] or entry["sample"]:
            return "pinned" if entry["pinned"] else "sample"
        return "convincing" if self.is_favoured else "challenger" if "challenger" in entry else "typical"


def _fill(page: Page, leader: _Side, followers: Sequence[_Side], rounds: int, rng: random.Random) -> None:
    # Thin pools cannot match each other closely, and the right answer must be no closer to them than they are.
    thinness = fmean([rounds / len(side.entries) for side in followers or [leader]])
    spread = USUAL_LENGTH_SD * thinness**NARROWING
    shortfalls = np.zeros((len(followers), 1))
    for rounds_left in reversed(range(rounds)):
        aims = np.array([rng.gauss(LEAN * spread, spread) for _ in followers])[:, None] - rng.gauss(0, spread)
        # A row for each follower, and a column for each text that the leader might show.
        wanted = leader.lengths + aims + shortfalls
        costs = [side.costs_near(row, FOLLOWER_SLACK * spread) for side, row in zip(followers, wanted, strict=True)]
        matches = [side.lengths[cost.argmin(axis=1)] for side, cost in zip(followers, costs, strict=True)]
        misses = wanted - np.reshape(matches, wanted.shape)
        excess = misses.sum(axis=0) / max(len(followers), 1)
        slack = LEADER_SLACK * spread**2 * math.sqrt(rounds) * (1 + EARLY_SLACK * rounds_left)
        lead = leader.add_to(page, leader.costs + _miss_cost(excess, slack) + EXCESS_COST * excess)
        for side, cost in zip(followers, costs, strict=True):
            side.add_to(page, cost[lead])
        shortfalls = misses[:, [lead]]


def _precedence(entry: Entry) -> float:
    return (
        PIN_COST if entry["pinned"] else SAMPLE_COST if entry["sample"] else CHALLENGER_COST * ("challenger" in entry)
    )


def _miss_cost(miss: Floats, slack: float) -> Floats:
    return (miss / slack) ** 2 / 2
