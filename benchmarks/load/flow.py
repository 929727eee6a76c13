"""One student's way through a question, in process and on PostgreSQL, beside the release and at several class sizes."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path

import numpy as np
from django.db import connection

from benchmarks.load import walker
from benchmarks.load.release import RELEASE, VARIABLE, released_tree
from benchmarks.load.walker import STUDENTS, Cost
from benchmarks.report import Report
from peerlight.ml.arrays import Floats
from tests.servers import ROOT

SIZES = (600, 5_000, 50_000)
WARMING = 10
STEPS = ("Open", "Answer", "Review", "Vote", "Result")
MOST_BESIDE_RELEASE, MOST_GROWTH = 1.5, 1.2


def run(report: Report, *sizes: int) -> None:
    sizes = sizes or SIZES
    names, released = [f"{size:,} answers" for size in sizes], f"{RELEASE}, {sizes[0]:,} answers"
    with ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="peerlight-benchmark-")))
        walk = stack.enter_context(_walking(ROOT, "today", scratch, sizes))
        walks = {name: partial(walk, size) for name, size in zip(names, sizes, strict=True)}
        if release := released_tree(scratch):
            walks[released] = partial(stack.enter_context(_walking(release, "released", scratch, sizes[:1])), sizes[0])
        # In turn, so that a change in the machine's speed falls on all alike.
        rounds = [{name: each() for name, each in walks.items()} for _student in range(STUDENTS)][WARMING:]
    costs = {name: np.array([each[name] for each in rounds]) for name in walks}
    four, five = ({name: _median(cost[:, :steps]) for name, cost in costs.items()} for steps in (4, 5))
    report.table(
        f"A student's requests in process, on PostgreSQL: the median of {len(rounds)} simulated students",
        ["", *STEPS, "First four", "All five"],
        [
            [name, *(_cell(_median(cost[:, [step]])) for step in range(5)), _cell(four[name]), _cell(five[name])]
            for name, cost in costs.items()
        ],
    )
    base = four[names[0]]
    if release:
        _compare(report, f"Four requests beside {RELEASE}", base, four[released], MOST_BESIDE_RELEASE)
        _compare(report, f"Five requests beside {RELEASE}", five[names[0]], five[released], MOST_BESIDE_RELEASE)
    else:
        report.skip(f"Beside {RELEASE}", f"it needs that commit in git's history, or a checkout of it in {VARIABLE}")
    for name in names[1:]:
        _compare(report, f"Four requests at {name}, beside {names[0]}", four[name], base, MOST_GROWTH)
        report.check(f"Queries at {name}", f"{four[name].queries:.0f}", "no more", four[name].queries <= base.queries)


@contextmanager
def _walking(tree: Path, name: str, scratch: Path, sizes: Sequence[int]) -> Iterator[Callable[[int], list[Cost]]]:
    """Runs `walker.py` on that tree's code, with a database of its own. Gives a function that sends one student."""
    with connection.cursor() as cursor:
        cursor.execute(f"CREATE DATABASE {name}")
    environment = os.environ | {
        "PYTHONPATH": str(tree),
        "PEERLIGHT_DATA": str(scratch / name),
        "DATABASE_URL": f"{os.environ['DATABASE_URL'].rpartition('/')[0]}/{name}",
    }
    command = [sys.executable, "-P", walker.__file__, *map(str, sizes)]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, cwd=tree, env=environment, stdin=pipe, stdout=pipe, text=True) as process:

        def reply() -> str:
            if not (line := process.stdout and process.stdout.readline()):
                raise RuntimeError(f"The flow failed in {tree}.")
            return line

        def walk(size: int) -> list[Cost]:
            print(size, file=process.stdin, flush=True)
            return [Cost(*cost) for cost in json.loads(reply())]

        reply()
        yield walk


def _median(costs: Floats) -> Cost:
    """Of students' sums over their steps."""
    return Cost(*np.median(costs.sum(axis=1), axis=0).tolist())


def _compare(report: Report, measure: str, cost: Cost, other: Cost, most: float) -> None:
    clock, processor = (
        cost.milliseconds / other.milliseconds,
        cost.processor_milliseconds / other.processor_milliseconds,
    )
    value = f"{clock:.2f} times as long, and {processor:.2f} times Python's processor time"
    report.check(measure, value, f"at most {most} times as long", clock <= most)


def _cell(cost: Cost) -> str:
    return f"{cost.queries:.0f} queries, {cost.milliseconds:.1f} ms"
