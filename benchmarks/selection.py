"""Selection policies in simulated classes: who ends up right, and whether a page gives the key away."""

import random
import time
import timeit
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, partial

import numpy as np

from benchmarks.report import Report
from benchmarks.simulation.classes import Setup, SimulatedQuestion, course_votes, simulate_course
from benchmarks.simulation.guessing import guess_keys
from benchmarks.simulation.outcomes import difference, rates, right_in_the_end, turned_right, what_was_shown
from benchmarks.simulation.worlds import ALL_AT_ONCE, SMALL_CLASS, WORLDS, WRONG_KEY
from tmpi_curation.ranking.methods import rank
from tmpi_curation.ranking.showing.entries import Candidate
from tmpi_curation.ranking.showing.fingerprints import fingerprint
from tmpi_curation.ranking.showing.selection import draw
from tmpi_curation.ranking.showing.shortlist import CONVINCING, MYDALITE, TEACHING, build_shortlist
from tmpi_curation.ranking.simulation import CALIBRATED, World

QUESTIONS = 3  # in a course; the first starts with no stored effects
# A course's seed is its number. The worlds and the policy were tuned on seeds from 1,000 up.
COURSES = {CALIBRATED: 40, SMALL_CLASS: 160, ALL_AT_ONCE: 30}
OTHER_COURSES, EARLIER_COURSES = 10, 4

OURS, THEIRS = Setup(), Setup(MYDALITE, max_choices=2)
CONVINCING_ONES = Setup(CONVINCING, doubts_keys=False)
REAL_RATES = {
    "Stick to their own": 0.5,
    "Wrong answers turned right": 1 / 3,
    "Right, and chose a peer: turned wrong": 165 / (4236 + 165),
    "Wrong, and chose a peer: turned right": 841 / (841 + 888),
}
MOST_MISFIT, MOST_LEAK = 0.03, 0.05


def run(report: Report) -> None:
    _calibration(report)
    _learning(report)
    _leaks(report)
    _contents(report)
    _wrong_keys(report)
    _convincingness(report)
    _costs(report)


def _calibration(report: Report) -> None:
    rows = list(zip(REAL_RATES, REAL_RATES.values(), rates(_questions(CALIBRATED, THEIRS)), strict=True))
    report.table("The calibrated world under myDALITE's rule", ["Share", "Real", "Simulated"], rows)
    misfit = max(abs(real - simulated) for _, real, simulated in rows)
    report.check("Largest misfit", f"{misfit:.3f}", f"at most {MOST_MISFIT}", misfit <= MOST_MISFIT)


def _learning(report: Report) -> None:
    rows, ratios, leads = [], {}, {}
    for name, world in WORLDS.items():
        ours, theirs, earlier = (_questions(world, setup) for setup in (OURS, THEIRS, CONVINCING_ONES))
        turned, their_turned = turned_right(ours), turned_right(theirs)
        ratios[world] = turned.mean() / their_turned.mean()
        leads[name] = lead, error = difference(right_in_the_end(ours), right_in_the_end(theirs))
        rows.append(
            [
                *(name, len(ours), their_turned.mean(), turned.mean()),
                f"{ratios[world]:.2f} ± {difference(turned, their_turned)[1] / their_turned.mean():.2f}",
                f"{turned_right(earlier).mean() / their_turned[: len(earlier)].mean():.2f}",
                *(right_in_the_end(theirs).mean(), f"{lead:+.3f} ± {error:.3f}"),
            ]
        )
    report.table(
        "Wrong answers turned right, and students right in the end, ± a standard error",
        ["World", "Questions", "Turned: myDALITE's", "Default", "Ratio", "Most convincing", "End: myDALITE's", "Lead"],
        rows,
    )
    targets = {"300 students": (CALIBRATED, 1.5), "40 students": (SMALL_CLASS, 1), "everyone at once": (ALL_AT_ONCE, 1)}
    for name, (world, target) in targets.items():
        report.check(
            f"Turned right against myDALITE's rule, {name}",
            f"{ratios[world]:.2f}x",
            f"{target}x",
            ratios[world] >= target,
        )
    for name, (lead, _) in leads.items():
        report.check(f"Lead in right answers at the end ({name})", f"{lead:+.3f}", "0 or more", lead >= 0)


def _leaks(report: Report) -> None:
    apart = ("Calibrated", "40 students", "Everyone at once", "Two choices", "Four choices")
    pages = {name: _questions(WORLDS[name], OURS) for name in apart}
    pages["The other worlds"] = [
        q for name, world in WORLDS.items() if name not in apart for q in _questions(world, OURS)
    ]
    guesses = {name: guess_keys(questions) for name, questions in pages.items()}
    controls = {
        "Control: lengths hidden from the policy": _questions(
            CALIBRATED, replace(OURS, knows_lengths=False), OTHER_COURSES
        ),
        "Control: most convincing": _questions(CALIBRATED, CONVINCING_ONES),
        "Control: myDALITE's rule": _questions(CALIBRATED, THEIRS, OTHER_COURSES),
    }
    caught = {name: guess_keys(questions) for name, questions in controls.items()}
    report.table(
        "Points above chance for a classifier that guesses the key from the number, order and length of the texts",
        ["Pages", "Among the answers shown", "Among all answers"],
        [
            [name, f"{100 * each.among_shown:+.1f}", f"{100 * each.among_all:+.1f}"]
            for name, each in (guesses | caught).items()
        ],
    )
    for name, each in guesses.items():
        report.check(
            f"Guessing the key ({name})", f"{100 * max(each):+.1f} points", "at most 5", max(each) <= MOST_LEAK
        )
    least = min(each.among_all for each in caught.values())
    report.check(
        "The classifier catches each control", f"{100 * least:+.1f} points or more", "over 5", least > MOST_LEAK
    )


def _contents(report: Report) -> None:
    setups = {"myDALITE's rule": THEIRS, "Most convincing": CONVINCING_ONES, "Default": OURS}
    shown = {name: what_was_shown(_questions(CALIBRATED, setup)) for name, setup in setups.items()}
    header = [
        "Policy",
        "Right: sound",
        "Right: percentile",
        "Wrong: percentile",
        "Wrong: two lines",
        "Briefing's: percentile",
    ]
    report.table("What was shown in the calibrated world", header, [[name, *each] for name, each in shown.items()])
    ours = shown["Default"]
    is_typical = 0.4 <= ours.wrong_percentile <= 0.6
    report.check("Persuasiveness of the wrong ones shown", f"{ours.wrong_percentile:.2f}", "0.4 to 0.6", is_typical)


def _wrong_keys(report: Report) -> None:
    alarms = {name: np.mean([q.doubts_key for q in _questions(world, OURS)]) for name, world in WORLDS.items()}
    report.table("Questions that end with their key in doubt", ["World", "Share"], alarms.items())
    found, false = alarms.pop("A wrong key"), max(alarms.values())
    report.check("Wrong keys found", f"{found:.0%}", "90%", bool(found >= 0.9))
    report.check("False alarms, in the worst world", f"{false:.0%}", "at most 5%", bool(false <= 0.05))
    unalarmed = right_in_the_end(_questions(WRONG_KEY, replace(OURS, doubts_keys=False), EARLIER_COURSES))
    gain, error = difference(right_in_the_end(_questions(WRONG_KEY, OURS))[: len(unalarmed)], unalarmed)
    report.check(
        "Truly right in the end under a wrong key, for the alarm", f"{gain:+.3f} ± {error:.3f}", "over 0", gain > 0
    )


def _convincingness(report: Report) -> None:
    """Opinion and open questions still go by it, so it is measured where nothing else counts."""
    gains = {}
    for name, setup in {
        "Random": Setup("random"),
        "myDALITE's rule": Setup(MYDALITE),
        "Most convincing": CONVINCING_ONES,
    }.items():
        gained, attainable = np.sum([question.gains() for question in _questions(World(), setup, 6)], axis=0)
        gains[name] = gained / attainable
    report.table("Share of the attainable gain in convincingness, 600 students", ["Policy", "Gain"], gains.items())
    gain = gains["Most convincing"]
    report.check("Share of attainable gain", f"{gain:.3f}", "0.72", gain >= 0.72)


def _costs(report: Report) -> None:
    rows = [
        [f"{students:,}", policy, *_milliseconds(students, policy)]
        for students in (100, 600, 5000)
        for policy in (TEACHING, CONVINCING)
    ]
    report.table("CPU milliseconds for one question", ["Students", "Policy", "Refit", "Shortlist", "One draw"], rows)


def _milliseconds(students: int, policy: str) -> list[str]:
    [question] = simulate_course(replace(CALIBRATED, students=students, refit_every=students // 4), Setup(policy), 1, 0)
    votes, answers, rng = course_votes([question]), question.answers, random.Random(0)
    rows = zip(answers.choice.tolist(), answers.length.tolist(), question.scores.tolist(), strict=True)
    candidates = [
        Candidate(i, choice, rng.randbytes(length).hex(), score) for i, (choice, length, score) in enumerate(rows)
    ]

    def cold_shortlist() -> None:
        fingerprint.cache_clear()
        build_shortlist(candidates, policy, key=[0])

    def one_draw() -> None:
        text = rng.randbytes(100).hex()
        draw(question.shortlist, first_choice=0, correct=[0], own_id=0, own_text=text, count=6, rng=rng)

    jobs: list[Callable[[], object]] = [
        partial(rank, votes, text_scores=question.text_scores),
        cold_shortlist,
        one_draw,
    ]
    return [f"{1000 * min(timeit.repeat(job, timer=time.process_time, number=1)):.2f}" for job in jobs]


def _questions(world: World, setup: Setup, courses: int | None = None) -> Sequence[SimulatedQuestion]:
    """Every policy meets the same students with the same explanations."""
    usual = COURSES.get(world, OTHER_COURSES) // (3 if setup == CONVINCING_ONES else 1)
    if setup.policy == MYDALITE:
        # It counts votes in each request, so a rush does not hold it up.
        world = replace(world, refit_every=min(world.refit_every, CALIBRATED.refit_every))
    return [question for seed in range(courses or usual) for question in _course(world, setup, seed)]


@cache
def _course(world: World, setup: Setup, seed: int) -> list[SimulatedQuestion]:
    return simulate_course(world, setup, QUESTIONS, seed)
