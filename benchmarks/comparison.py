"""A teacher's randomised comparison, in simulated classes: how often it claims a difference, with and without one.

The teacher is the worst kind of peeker, who looks after every question and believes the first claim.
"""

from typing import NamedTuple

import numpy as np

from benchmarks.report import Report
from peerlight.ml.intervals import Z_95
from tmpi_curation.comparison.estimates import Estimate, Share, estimate

RUNS = 1000


class World(NamedTuple):
    students: int
    questions: int
    # How many more wrong answers the first policy turns right, as a share.
    effect: float = 0
    # Whether the first policy helps half of the students greatly, and harms the others as much.
    is_divided: bool = False


class Rates(NamedTuple):
    # Each is a share of runs, with a claim at any look.
    any_claim: float
    finds_first_better: float
    misses_truth: float
    # With a textbook interval for independent answers, on wrong answers alone.
    naive_claim: float


def simulate(world: World, runs: int, seed: int) -> Rates:
    rng = np.random.default_rng(seed)
    return Rates(*np.mean([_one_run(world, rng) for _ in range(runs)], axis=0).tolist())


def _one_run(world: World, rng: np.random.Generator) -> tuple[bool, bool, bool, bool]:
    """60% start right. Students differ widely in that and in how easily they move, and questions in difficulty."""
    shape, each = (world.questions, world.students), world.students
    is_right = rng.random(shape) < rng.beta(3, 2, each) + rng.uniform(-0.15, 0.15, (world.questions, 1))
    is_first = rng.random(shape) < 0.5
    learns = 0.35 + rng.choice([-0.3, 0.3], each) * (np.where(is_first, 1, -1) if world.is_divided else 1)
    turns = rng.random(shape) < np.where(is_right, rng.beta(0.5, 5, each), learns + world.effect * is_first)
    gains, losses = (_looks(among, is_first, turns) for among in (~is_right, is_right))
    return (
        any(look.higher_arm is not None for look in gains + losses),
        any(look.higher_arm == 0 for look in gains),
        any(not look.interval[0] <= world.effect <= look.interval[1] for look in gains if look.interval),
        any(_is_naive_claim(look) for look in gains if look.interval),
    )


def _looks(among: np.ndarray, is_first: np.ndarray, turns: np.ndarray) -> list[Estimate]:
    cells = [among & is_first & turns, among & is_first, among & ~is_first & turns, among & ~is_first]
    so_far = np.stack(cells, axis=-1).cumsum(axis=0).tolist()
    return [estimate([(Share(*own[:2]), Share(*own[2:])) for own in students]) for students in so_far]


def _is_naive_claim(look: Estimate) -> bool:
    variance = sum(arm.value * (1 - arm.value) / arm.answers for arm in (look.first, look.second))
    return look.difference**2 > Z_95**2 * variance


def run(report: Report) -> None:
    nulls = [World(20, 60), World(100, 30), World(20, 60, is_divided=True), World(100, 30, is_divided=True)]
    planted = [World(40, 15, 0.2), World(100, 15, 0.2), World(300, 15, 0.1)]
    rates = {world: simulate(world, RUNS, seed) for seed, world in enumerate(nulls + planted, start=100)}
    rows = [[*world, *rate] for world, rate in rates.items()]
    report.table(f"Simulated comparisons, {RUNS} runs each", [*World._fields, *Rates._fields], rows)
    worst = max(rates[world].any_claim for world in nulls)
    report.check("Claims with no effect, in the worst world", f"{worst:.1%}", "at most 5%", worst <= 0.05)
