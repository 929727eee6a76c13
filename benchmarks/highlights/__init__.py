"""The comprehension models beside published difficulties, Stan, real answers and simulated readers."""

from benchmarks.highlights import paper_size, real_answers, simulated, stan
from benchmarks.report import Report


def run(report: Report) -> None:
    stan.run(report)
    paper_size.run(report)
    simulated.run(report)
    real_answers.run(report)
