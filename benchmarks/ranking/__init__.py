"""Ranking methods: speed beside choix and evalica, accuracy on public votes, and recovery of simulated truth."""

from threadpoolctl import threadpool_limits

from benchmarks.ranking import public_votes, simulated_votes, speed
from benchmarks.report import Report


def run(report: Report) -> None:
    with threadpool_limits(1):
        speed.run(report)
        simulated_votes.run(report)
        public_votes.run(report)
