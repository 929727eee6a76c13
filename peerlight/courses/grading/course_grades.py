"""A course grade, from the grades of its assignments."""

from collections.abc import Iterable
from typing import NamedTuple

from peerlight.courses.availability.deadlines import Window
from peerlight.courses.grading.grades import Grade


class Mark(NamedTuple):
    """One assignment's part in a course grade."""

    assignment_id: int
    percent: float
    weight: int


class CourseGrade(NamedTuple):
    # None while nothing counts.
    percent: float | None
    # The ids of the assignments left out as lowest.
    dropped: frozenset[int]


def counts_yet(grade: Grade, window: Window) -> bool:
    """Work that the student still has time for does not pull their course grade down."""
    if grade.is_excused or grade.is_withheld or not grade.size or not window.assignment.is_published:
        return False
    return grade.override is not None or grade.finished == grade.size or window.has_closed


def course_grade(grades: Iterable[tuple[Grade, Window]], drop_lowest: int) -> CourseGrade:
    marks = [Mark(w.assignment.pk, g.percent, w.assignment.weight) for g, w in grades if counts_yet(g, w)]
    return weighted_mean(marks, drop_lowest)


def weighted_mean(marks: Iterable[Mark], drop_lowest: int) -> CourseGrade:
    """Drops the marks whose loss helps most, which with unequal weights need not be the lowest. One always stays.

    This is Dinkelbach's method: keep those that pull the mean up most, and repeat until the mean stops rising.
    """
    counted = [mark for mark in marks if mark.weight]
    if not counted:
        return CourseGrade(None, frozenset())
    keep, mean = max(len(counted) - drop_lowest, 1), -1.0
    while True:
        ranked = sorted(counted, key=lambda mark: mark.weight * (mean - mark.percent))
        kept = ranked[:keep]
        new_mean = sum(mark.percent * mark.weight for mark in kept) / sum(mark.weight for mark in kept)
        if new_mean <= mean or keep == len(counted):
            return CourseGrade(new_mean, frozenset(mark.assignment_id for mark in ranked[keep:]))
        mean = new_mean
