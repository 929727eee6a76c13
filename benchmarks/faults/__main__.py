import sys

from benchmarks.faults import run
from benchmarks.report import Report

if __name__ == "__main__":
    run(report := Report(), *sys.argv[1:])
    sys.exit(bool(report.missed))
