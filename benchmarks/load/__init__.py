"""A student's requests in classes of any size, and a deadline rush. `python -m benchmarks.load PART` runs one part."""

from benchmarks.load.stacks import run_apart
from benchmarks.report import Report

PARTS = {
    "flow": "benchmarks.load.flow.run",
    "postgres": "benchmarks.load.rush.on_postgres",
    "sqlite": "benchmarks.load.rush.on_sqlite",
}


def run(report: Report) -> None:
    for name, function in PARTS.items():
        run_apart(report, function, postgres=name != "sqlite")
