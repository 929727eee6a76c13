"""The default policy's draw: as many explanations for one answer as for another, and about as long.

The page is filled in rounds of one text for each answer. Every other answer matches its text to the right answer's in
length, so a text for the right answer is worth less the worse they could match it. Each length is aimed a little off,
by lot. An exact match would leave the right answer the one in the middle, and a student could learn that.
"""

import math
import random
from collections.abc import Collection, Mapping
from statistics import harmonic_mean

import numpy as np

from peerlight.ml.arrays import Floats
from tmpi_curation.ranking.showing.entries import HARDLY_SEEN, Entry
from tmpi_curation.ranking.showing.page import Page, Pick

# Lengths are logarithms. Costs are log-odds, or standard deviations of the score, which are about the same.
USUAL_LENGTH_SD = 0.55
NARROWING = 0.5  # how fast the aim narrows as the pools grow
FOLLOWING, LEADING = 0.6, 1.1  # the misses that cost a half, as shares of the aim's own spread
EARLY_SLACK = 1.0
SHORTER = 0.5
TYPICAL_WITHIN = 0.5
SAME_LINE_COST = 1.5
WIDTH = 0.3
UNTRIED_SHARE, UNTRIED_BONUS = 0.1, 1.0
CHALLENGE_SHARE = 0.05  # of a wrong answer's places
# A pin, a challenger's turn and a sample's wait each outweigh any score or length.
OVERRULING = 1e6


def draw_evenly(
    page: Page, pools: Mapping[int, list[Entry]], favoured: Collection[int], count: int, rng: random.Random
) -> list[Pick]:
    """Each answer gets its share of `count` to the nearest whole text, or as many as the thinnest pool can give."""
    if not pools:
        return []
    rounds = min(max(int(count / len(pools) + 0.5), 1), *map(len, pools.values()))
    sides = [_Side(pool, choice in favoured, rng) for choice, pool in rng.sample(list(pools.items()), len(pools))]
    leader, *followers = sorted(sides, key=lambda side: not side.is_favoured)
    # Thin pools cannot match each other closely, and the right answer must be no closer to them than they are.
    depth = harmonic_mean([len(side.entries) for side in followers or sides]) / rounds
    spread, excess = USUAL_LENGTH_SD * depth**-NARROWING, 0.0
    for left in reversed(range(rounds)):
        aims = [rng.gauss(0, spread) for _ in sides]
        wanted = [leader.lengths + aim - aims[-1] for aim in aims[:-1]]
        costs = [side.costs_at(lengths, FOLLOWING * spread) for side, lengths in zip(followers, wanted, strict=True)]
        misses = [
            lengths - side.lengths[cost.argmin(axis=1)]
            for side, lengths, cost in zip(followers, wanted, costs, strict=True)
        ]
        # By how much each of the leader's texts would leave its answer too long. A later round can make up for it.
        excesses = excess + sum(misses, np.zeros_like(leader.lengths)) / max(len(misses), 1)
        slack = LEADING * spread * math.sqrt(rounds) * (1 + EARLY_SLACK * left)
        lead = leader.add_to(page, leader.costs() + _cost(excesses + SHORTER * spread, slack))
        excess = excesses[lead]
        for side, cost in zip(followers, costs, strict=True):
            side.add_to(page, cost[lead])
    # Near-copies can leave a pool thinner than it looked.
    return page.shuffled(rng, min(map(len, page.groups.values()), default=0))


class _Side:
    """One answer's entries, and what it costs to show each, apart from its length."""

    def __init__(self, entries: list[Entry], is_favoured: bool, rng: random.Random) -> None:
        self.entries, self.is_favoured, self._rng = entries, is_favoured, rng
        self.lengths = np.array([entry["log_length"] for entry in entries])
        self._costs = np.array([self._drawn_cost(entry) for entry in entries])
        self._explores = False

    def _drawn_cost(self, entry: Entry) -> float:
        overruled = OVERRULING * (entry["sample"] - 4 * entry["pinned"] + ("challenger" in entry) / 2)
        if self.is_favoured:
            return overruled - self._rng.gauss(entry["score"], WIDTH * entry["sd"])
        # With this lot added, taking the least cost draws in proportion to exp(-cost).
        return overruled + (entry["score"] / TYPICAL_WITHIN) ** 2 / 2 + math.log(self._rng.expovariate(1) or 1)

    def costs(self) -> Floats:
        """For the next place, which now and then goes to a text that needs votes."""
        self._explores = self._rng.random() < (UNTRIED_SHARE if self.is_favoured else CHALLENGE_SHARE)
        if not self._explores:
            return self._costs
        bonus = UNTRIED_BONUS if self.is_favoured else OVERRULING
        return self._costs - bonus * np.array([self._needs_votes(entry) for entry in self.entries])

    def costs_at(self, lengths: Floats, slack: float) -> Floats:
        """A row for each length that may be wanted."""
        return self.costs() + _cost(self.lengths - lengths[:, None], slack)

    def add_to(self, page: Page, costs: Floats) -> int:
        """Adds the cheapest that says something new, and returns its index."""
        order = costs.argsort().tolist()
        added = page.add_from((self.entries[index], self._reason(self.entries[index])) for index in order)
        index = self.entries.index(added) if added else order[0]
        self._costs[index] = np.inf
        if added and added["line"] is not None and not self.is_favoured:
            self._costs += [SAME_LINE_COST * (entry["line"] == added["line"]) for entry in self.entries]
        return index

    def _needs_votes(self, entry: Entry) -> bool:
        return entry["shown"] < HARDLY_SEEN if self.is_favoured else "challenger" in entry

    def _reason(self, entry: Entry) -> str:
        if entry["pinned"] or entry["sample"]:
            return "pinned" if entry["pinned"] else "sample"
        if self.is_favoured:
            return "untried" if self._explores and self._needs_votes(entry) else "convincing"
        return "challenger" if self._needs_votes(entry) else "typical"


def _cost(distance: Floats, sd: float) -> Floats:
    return (distance / sd) ** 2 / 2
