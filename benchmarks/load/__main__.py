import argparse
import sys

from benchmarks.load import PARTS
from benchmarks.load.stacks import run_apart
from benchmarks.report import Report

if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks.load")
    parser.add_argument("part", choices=PARTS)
    parser.add_argument("size", type=int, nargs="*", help="students in a rush, or answers so far in the flow")
    chosen, report = parser.parse_args(), Report()
    run_apart(report, PARTS[chosen.part], *chosen.size, postgres=chosen.part != "sqlite")
    sys.exit(bool(report.missed))
