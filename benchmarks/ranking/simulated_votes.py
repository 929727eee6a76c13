"""Simulated classes, where the true quality and the careless voters are known."""

from dataclasses import replace

import numpy as np

from benchmarks.report import Report
from benchmarks.simulation.classes import Setup, course_text_scores, course_votes, simulate_course
from benchmarks.simulation.worlds import draw_pairs
from peerlight.ml import metrics
from peerlight.ml.arrays import Bools, Floats
from tmpi_curation.ranking.methods import METHODS, rank
from tmpi_curation.ranking.results import Ranking
from tmpi_curation.ranking.showing.shortlist import CONVINCING, MYDALITE
from tmpi_curation.ranking.simulation import World

WORLD = World(students=300)
RUNS = 24
WITH_TEXT = "choice, with text"
Z_90 = 1.645
MUCH_SEEN = 10


def run(report: Report) -> None:
    _correlations(report)
    _coverage(report)
    _contrary_voters(report)


def _correlations(report: Report) -> None:
    correlations: dict[str, list[float]] = {name: [] for name in (WITH_TEXT, *METHODS)}
    for seed in range(RUNS):
        [question] = simulate_course(WORLD, Setup(MYDALITE), 1, seed)
        votes = course_votes([question])
        for name, values in correlations.items():
            ranking = rank(votes, text_scores=question.text_scores) if name == WITH_TEXT else rank(votes, name)
            values.append(metrics.pearson(ranking.score, question.answers.quality))
    means = {name: metrics.mean(values) for name, values in correlations.items()}
    title = f"One simulated question, {WORLD.students} students, myDALITE's rule, {RUNS} runs"
    report.table(title, ["Method", "Correlation with true quality"], means.items())
    ratio = means[WITH_TEXT] / means["bt-ilsr"]
    report.check("Correlation with true quality against bt-ilsr's", f"{ratio:.2f}x", "1.7x", ratio >= 1.7)


def _coverage(report: Report) -> None:
    cases = {
        "Course of 4 questions, 300 students": (WORLD, Setup(CONVINCING), 4, 4),
        "The same under myDALITE's rule": (WORLD, Setup(MYDALITE), 4, 4),
        "One question, 300 students": (WORLD, Setup(CONVINCING), 1, 12),
        "One question, 25 students": (replace(WORLD, students=25), Setup(CONVINCING), 1, 100),
    }
    coverage, rows = {}, []
    for name, (world, setup, questions, runs) in cases.items():
        covered, much_seen = [], []
        for seed in range(runs):
            course = simulate_course(world, setup, questions, seed)
            votes, quality = course_votes(course), np.concatenate([question.answers.quality for question in course])
            covered += _covers(rank(votes, text_scores=course_text_scores(course)), quality).tolist()
            much_seen += (votes.times_shown() >= MUCH_SEEN).tolist()
        coverage[name] = metrics.mean(covered)
        rows.append([name, coverage[name], metrics.mean(np.compress(much_seen, covered))])
    votes, quality = draw_pairs(40, 50, 8000, 0, np.random.default_rng(0))
    covers = _covers(rank(votes), quality)
    coverage["Bare pairs"] = metrics.mean(covers)
    rows.append(["Bare pairs", metrics.mean(covers), metrics.mean(covers[votes.times_shown() >= MUCH_SEEN])])
    report.table("Coverage of 90% intervals", ["Simulated votes", "All", f"Shown {MUCH_SEEN} times or more"], rows)
    low, high = min(coverage.values()), max(coverage.values())
    report.check("Coverage of 90% intervals", f"{low:.1%} to {high:.1%}", "85% to 95%", low >= 0.85 and high <= 0.95)


def _covers(ranking: Ranking, truth: Floats) -> Bools:
    return np.abs(ranking.score - truth) <= Z_90 * np.asarray(ranking.sd)


def _contrary_voters(report: Report) -> None:
    votes, _ = draw_pairs(10, 30, 6000, 100, np.random.default_rng(0))
    contrary = np.arange(votes.voters) < 15
    pairs, flip = votes.pairs, contrary[votes.pairs.voter]
    pairs = replace(
        pairs, winner=np.where(flip, pairs.loser, pairs.winner), loser=np.where(flip, pairs.winner, pairs.loser)
    )
    flagged = np.asarray(rank(replace(votes, pairs=pairs), "crowdbt").reliability) < 0.5
    found, accused = (flagged & contrary).sum(), (flagged & ~contrary).sum()
    result = f"{found} of 15, and {accused} of 85 others"
    report.check(
        "Contrary voters that CrowdBT finds", result, "14 or more, and 1 other at most", found >= 14 and accused <= 1
    )
