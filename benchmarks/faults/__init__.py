"""Crashes under load, then a backup and its restore. `python -m benchmarks.faults FAULT...` runs only some."""

from benchmarks.load.stacks import run_apart
from benchmarks.report import Report


def run(report: Report, *faults: str) -> None:
    run_apart(report, "benchmarks.faults.drill.run", *faults, postgres=True)
