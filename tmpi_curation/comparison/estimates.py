"""The difference between two arms' shares, with an interval that holds however often it is looked at."""

import math
from collections.abc import Sequence
from typing import NamedTuple

# Of ever missing the truth. A result has two intervals, which share the usual 5%.
ERROR_RATE = 0.025
# The interval is then at its narrowest, in standard errors, for about 500 answers.
PRIOR_ANSWERS = 50
# Below these the normal approximation, or the spread between students, cannot be trusted.
FEWEST_ANSWERS, FEWEST_STUDENTS = 30, 15


class Share(NamedTuple):
    turned: int = 0
    answers: int = 0

    @property
    def value(self) -> float:
        return self.turned / self.answers if self.answers else 0


class Estimate(NamedTuple):
    first: Share
    second: Share
    students: int
    # Of the first share less the second. None while there is too little data.
    interval: tuple[float, float] | None

    @property
    def difference(self) -> float:
        return self.first.value - self.second.value

    @property
    def higher_arm(self) -> int | None:
        """0 or 1, where chance is ruled out."""
        if self.interval is None or self.interval[0] <= 0 <= self.interval[1]:
            return None
        return int(self.difference < 0)


def estimate(by_student: Sequence[tuple[Share, Share]]) -> Estimate:
    """Takes each student's answers in the first arm and in the second."""
    students = [arms for arms in by_student if any(arm.answers for arm in arms)]
    first, second = (Share(*map(sum, zip(*(arms[arm] for arms in students), strict=True))) for arm in (0, 1))
    if min(first.answers, second.answers) < FEWEST_ANSWERS or len(students) < FEWEST_STUDENTS:
        return Estimate(first, second, len(students), None)
    # The spread between a few students can be small by luck, so it may only widen the interval.
    variance = max(_variance_by_student(students, first, second), _variance(first) + _variance(second))
    margin = _standard_errors(first.answers + second.answers) * math.sqrt(variance)
    difference = first.value - second.value
    return Estimate(first, second, len(students), (max(difference - margin, -1), min(difference + margin, 1)))


def _variance(share: Share) -> float:
    """Of independent answers. One imagined answer each way keeps it above zero where none turned."""
    value = (share.turned + 1) / (share.answers + 2)
    return value * (1 - value) / (share.answers + 2)


def _variance_by_student(students: Sequence[tuple[Share, Share]], first: Share, second: Share) -> float:
    """The cluster-robust variance, from how far each student pulls the difference."""

    def pull(own: Share, whole: Share) -> float:
        return (own.turned - whole.value * own.answers) / whole.answers

    squares = sum((pull(one, first) - pull(other, second)) ** 2 for one, other in students)
    return squares * len(students) / (len(students) - 1)


def _standard_errors(answers: int) -> float:
    """Robbins's normal-mixture boundary, which takes the place of 1.96."""
    weight = answers + PRIOR_ANSWERS
    return math.sqrt(weight / answers * math.log(weight / (PRIOR_ANSWERS * ERROR_RATE**2)))
