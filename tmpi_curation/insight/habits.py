"""Students who may need a word: each finding is a plain count that a teacher can check."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from peerlight.ml.arrays import Bools, Floats, Ints
from peerlight.ml.metrics import group_rows

# Only the latest answers count, so a student who changes their ways leaves the list.
RECENT = 20
MIN_ANSWERS = 5
RUSHED_PACE, RUSHED_SHARE, PACE_FROM = 0.25, 0.6, 10
STICKS_BY_CHANCE, STICKS_WHEN_WRONG = 0.05, 2
SWITCHES_SHARE = 0.8
CERTAIN_TIMES, CERTAIN_SHARE, CERTAIN_OF_ALL = 3, 0.5, 0.25
MISSED_ASSIGNMENTS, MISSED_ACTIVITIES = 2, 5


class Kind(StrEnum):
    STOPPED = "stopped"
    RUSHES = "rushes"
    STICKS = "sticks"
    SWITCHES = "switches"
    OVERCONFIDENT = "overconfident"


class Finding(NamedTuple):
    student: int
    kind: Kind
    times: int
    out_of: int


@dataclass(frozen=True)
class Answers:
    """One row for each finished question, oldest first. Students are numbered from 0."""

    student: Ints
    activity: Ints
    seconds: Floats
    has_reviewed: Bools
    kept_own: Bools
    has_switched: Bools
    was_wrong: Bools
    was_certain: Bools


def find_habits(answers: Answers) -> Iterator[Finding]:
    if not len(answers.student):
        return
    is_recent, is_rushed = np.zeros((2, len(answers.student)), dtype=bool)
    for rows in group_rows(answers.student):
        is_recent[np.sort(rows)[-RECENT:]] = True
    for rows in group_rows(answers.activity):
        if len(rows) >= PACE_FROM:
            is_rushed[rows] = answers.seconds[rows] < RUSHED_PACE * np.median(answers.seconds[rows])

    def count(flags: Bools) -> Ints:
        return np.bincount(answers.student[flags & is_recent], minlength=answers.student.max() + 1)

    done, reviews, rushed = count(is_recent), count(answers.has_reviewed), count(is_rushed)
    kept_wrong, switched = count(answers.kept_own & answers.was_wrong), count(answers.has_switched)
    certain, mistaken = count(answers.was_certain), count(answers.was_certain & answers.was_wrong)
    # Where most of a class keeps its own, a short run of it means nothing.
    is_rare_run = (answers.kept_own.sum() / max(answers.has_reviewed.sum(), 1)) ** reviews < STICKS_BY_CHANCE
    sticks = (count(answers.kept_own) == reviews) & is_rare_run & (kept_wrong >= STICKS_WHEN_WRONG)
    is_overconfident = (mistaken >= CERTAIN_SHARE * certain) & (mistaken >= CERTAIN_OF_ALL * done)
    rules = {
        Kind.RUSHES: ((done >= MIN_ANSWERS) & (rushed >= RUSHED_SHARE * done), rushed, done),
        Kind.STICKS: ((reviews >= MIN_ANSWERS) & sticks, kept_wrong, reviews),
        Kind.SWITCHES: ((reviews >= MIN_ANSWERS) & (switched >= SWITCHES_SHARE * reviews), switched, reviews),
        Kind.OVERCONFIDENT: ((mistaken >= CERTAIN_TIMES) & is_overconfident, mistaken, certain),
    }
    for kind, (applies, times, out_of) in rules.items():
        for student in np.flatnonzero(applies):
            yield Finding(int(student), kind, int(times[student]), int(out_of[student]))


def find_stopped(has_worked: Bools, was_expected: Bools, activities: Ints) -> Iterator[Finding]:
    """The flags are by student and assignment, oldest first. `activities` is the size of each assignment."""
    has_worked_since = np.logical_or.accumulate(has_worked[:, ::-1], axis=1)[:, ::-1]
    missed = was_expected & ~has_worked_since
    for student in np.flatnonzero(
        (missed.sum(axis=1) >= MISSED_ASSIGNMENTS) | (missed @ activities >= MISSED_ACTIVITIES)
    ):
        yield Finding(int(student), Kind.STOPPED, int(missed[student].sum()), int(was_expected[student].sum()))
