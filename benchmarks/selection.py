"""Selection policies in simulated classes, including worlds that break the model's assumptions."""

import random
import time
import timeit
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np

from benchmarks.report import Report
from benchmarks.simulation.classes import Setup, SimulatedQuestion, course_votes, simulate_course
from peerlight.ml import metrics
from tmpi_curation.ranking.methods import rank
from tmpi_curation.ranking.showing.entries import CONTENDERS, Candidate
from tmpi_curation.ranking.showing.fingerprints import fingerprint
from tmpi_curation.ranking.showing.page import Pick
from tmpi_curation.ranking.showing.selection import draw
from tmpi_curation.ranking.showing.shortlist import MYDALITE, Shortlist, build_shortlist
from tmpi_curation.ranking.simulation import TRUTH, World

QUESTIONS = 4  # in a course; the first starts with no stored effects
COURSES, HOSTILE_COURSES = 6, 2

STANDARD = World()
USELESS_TEXT = replace(STANDARD, text_correlation=0.0)
PERSUASIVE_WRONG = replace(STANDARD, planted=((5, 1, 5.0),))
HOSTILE = {
    "Misleading text model": replace(STANDARD, text_correlation=-0.55),
    "Heavy-tailed quality": replace(STANDARD, heavy_tails=True),
    "40% careless voters": replace(STANDARD, careless_share=0.4),
    "Very persuasive wrong explanation": PERSUASIVE_WRONG,
    "Everyone within one refit": replace(STANDARD, all_at_once=True, refit_every=STANDARD.students),
}
EARLY, HALFWAY, EXCELLENT = 20, 300, 2.5
TWINS = replace(
    STANDARD, planted=tuple((at + choice, choice, EXCELLENT) for at in (EARLY, HALFWAY) for choice in range(3))
)

OURS, THEIRS = Setup(), Setup(MYDALITE)


class Outcome(NamedTuple):
    gain: float
    gain_error: float
    right: float
    set_aside: float


def run(report: Report) -> None:
    _policies(report)
    _worlds(report)
    _latecomers(report)
    _costs(report)


def _policies(report: Report) -> None:
    small = replace(STANDARD, students=100)
    setups = {"Random": Setup("random"), "myDALITE's rule": THEIRS, "Most voted": Setup("most-voted"), "Default": OURS}
    rows = [[name, _gain(_outcome(small, setup)), _gain(_outcome(STANDARD, setup))] for name, setup in setups.items()]
    title = f"Share of attainable gain ± its standard error, over {COURSES * QUESTIONS} simulated questions"
    report.table(title, ["Policy", "100 students", "600 students"], rows)
    gain, useless = _outcome(STANDARD, OURS).gain, _outcome(USELESS_TEXT, OURS).gain
    ratio = gain / _outcome(STANDARD, THEIRS).gain
    report.check("Share of attainable gain, 600 students", f"{gain:.3f}", "0.72", gain >= 0.72)
    report.check("The same against myDALITE's rule", f"{ratio:.1f}x", "3x", ratio >= 3)
    report.check("The same with a useless text model", f"{useless:.3f}", "0.55", useless >= 0.55)


def _worlds(report: Report) -> None:
    pairs = {
        "Standard": _both(STANDARD, COURSES),
        "Useless text model": _both(USELESS_TEXT, COURSES),
        **{name: _both(world, HOSTILE_COURSES) for name, world in HOSTILE.items()},
        "Standard, two choices shown": _both(STANDARD, HOSTILE_COURSES, max_choices=2),
        "Persuasive wrong, two choices shown": _both(PERSUASIVE_WRONG, HOSTILE_COURSES, max_choices=2),
    }
    report.table(
        "The default beside myDALITE's rule, 600 simulated students of whom 60% start right",
        ["World", "Gain", "myDALITE's", "Right second answers", "myDALITE's", "Set aside per question"],
        [[name, a.gain, b.gain, a.right, b.right, f"{a.set_aside:.1f}"] for name, (a, b) in pairs.items()],
    )
    lead, world = min((ours.gain - theirs.gain, name) for name, (ours, theirs) in pairs.items())
    report.check("Least lead in gain over myDALITE's rule", f"{lead:+.3f} ({world})", "0 or more", lead >= 0)
    for world in ("Standard", "Very persuasive wrong explanation"):
        lead = pairs[world][0].right - pairs[world][1].right
        report.check(f"Lead in right second answers ({world})", f"{lead:+.3f}", "0 or more", lead >= 0)


def _latecomers(report: Report) -> None:
    chances = {}
    for name, setup in {"Most voted": Setup("most-voted"), "Default": OURS}.items():
        questions = _questions(TWINS, setup, COURSES)
        chances[name] = [
            metrics.mean([_contends(question, at + choice, choice) for question in questions for choice in range(3)])
            for at in (EARLY, HALFWAY)
        ]
    report.table(
        f"Chance that an excellent explanation ends among its choice's {CONTENDERS} contenders on the shortlist",
        ["Policy", "Written early", "Written halfway"],
        [[name, *both] for name, both in chances.items()],
    )
    ratio = chances["Default"][1] / chances["Default"][0]
    report.check("Written halfway against written early", f"{ratio:.2f}", "0.8", ratio >= 0.8)


def _costs(report: Report) -> None:
    rows = [[f"{students:,}", *_milliseconds(students)] for students in (100, 600, 5000)]
    report.table("CPU milliseconds for one question", ["Students", "Refit", "Shortlist", "One draw"], rows)


def _milliseconds(students: int) -> list[str]:
    [question] = simulate_course(World(students=students, refit_every=students // 10), OURS, 1, seed=0)
    votes, choices = course_votes([question]), question.answers.choice.tolist()
    scores = rank(votes, text_scores=question.text_scores).score.tolist()
    rng = random.Random(0)
    candidates = [Candidate(i, choices[i], rng.randbytes(100).hex(), scores[i]) for i in range(students)]

    def cold_shortlist() -> Shortlist:
        fingerprint.cache_clear()
        return build_shortlist(candidates)

    def one_draw() -> list[Pick]:
        text = rng.randbytes(100).hex()
        return draw(question.shortlist, first_choice=0, correct=[0], own_id=0, own_text=text, count=6, rng=rng)

    jobs: list[Callable[[], object]] = [lambda: rank(votes, text_scores=question.text_scores), cold_shortlist, one_draw]
    return [f"{1000 * min(timeit.repeat(job, timer=time.process_time, number=1)):.1f}" for job in jobs]


def _contends(question: SimulatedQuestion, explanation: int, choice: int) -> bool:
    """The places kept for untried explanations do not count, since they would flatter latecomers."""
    entries = question.shortlist["entries"] if question.shortlist else []
    return explanation in [entry["id"] for entry in entries if entry["choice"] == choice][:CONTENDERS]


def _both(world: World, courses: int, max_choices: int | None = None) -> tuple[Outcome, Outcome]:
    # myDALITE reads no text, and counts votes in each request, so a rush does not hold it up.
    its_world = replace(world, text_correlation=STANDARD.text_correlation, refit_every=STANDARD.refit_every)
    return (
        _outcome(world, replace(OURS, max_choices=max_choices), courses),
        _outcome(its_world, replace(THEIRS, max_choices=max_choices), courses),
    )


def _outcome(world: World, setup: Setup, courses: int = COURSES) -> Outcome:
    gained, attainable, right, set_aside = np.array(
        [row for seed in range(courses) for row in _course(world, setup, seed)]
    ).T
    error = np.std(gained / attainable, ddof=1) / np.sqrt(len(gained))
    return Outcome(gained.sum() / attainable.sum(), error, right.mean(), set_aside.mean())


@cache
def _course(world: World, setup: Setup, seed: int) -> list[tuple[float, ...]]:
    return [
        (*question.gains(), np.mean(question.second_choice == TRUTH), question.set_aside.sum())
        for question in simulate_course(world, setup, QUESTIONS, seed)
    ]


def _questions(world: World, setup: Setup, courses: int) -> list[SimulatedQuestion]:
    return [question for seed in range(courses) for question in simulate_course(world, setup, QUESTIONS, seed)]


def _gain(outcome: Outcome) -> str:
    return f"{outcome.gain:.3f} ± {outcome.gain_error:.3f}"
