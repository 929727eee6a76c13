"""What the answers to one question add up to under its key, and whether it needs class time."""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from enum import IntEnum, StrEnum
from typing import NamedTuple

from peerlight.ml.intervals import Z_95, percent, wilson

ENOUGH_ANSWERS = 10
# Peer instruction's rule of thumb is to move on above 70% right.
UNDERSTOOD, SETTLED = 0.7, 0.85
LINGERING_SHARE, CERTAIN_SHARE, UNLIKE_SHARE, UNUSED_SHARE, LANDSLIDE_SHARE = 0.25, 0.15, 0.25, 0.05, 0.85
# A hard question can draw two students to its misconception for each who is right. Credibly three is another matter.
LANDSLIDE_AGAINST_KEY = 0.75
ENOUGH_FOR_UNUSED = 30


class Row(NamedTuple):
    """Students who gave the same two answers."""

    first: int
    final: int
    students: int
    reviewed: int
    certain: int


class WarningSign(StrEnum):
    WRONG_KEY = "wrong_key"
    MANY_WRONG = "many_wrong"
    HARM = "harm"
    LINGERING = "lingering"
    CERTAIN = "certain"
    MISLED = "misled"
    OTHER_REASONS = "other_reasons"
    SOME_WRONG = "some_wrong"


class Priority(IntEnum):
    CHECK_KEY = 0
    TEACH = 1
    MENTION = 2
    MOVE_ON = 3
    NO_KEY = 4
    TOO_FEW = 5


class Counts:
    """Of the answers to one set of choices. `key` is None where no answer is wrong."""

    def __init__(self, rows: Iterable[Sequence[int]], choices: Collection[int], key: Collection[int] | None) -> None:
        self.is_graded = key is not None
        self.key = {choice for choice in choices if key and choice in key}
        self.distractors = [choice for choice in choices if self.is_graded and choice not in self.key]
        self.first, self.final = Counter[int](), Counter[int]()
        self.reviewed = self.wrong_to_right = self.right_to_wrong = self.certain_and_wrong = 0
        for row in (Row(*row) for row in rows):
            was_wrong, is_wrong = row.first in self.distractors, row.final in self.distractors
            self.first[row.first] += row.students
            self.final[row.final] += row.students
            self.reviewed += row.reviewed
            self.wrong_to_right += row.students * (was_wrong and not is_wrong)
            self.right_to_wrong += row.students * (is_wrong and not was_wrong)
            self.certain_and_wrong += row.certain * was_wrong
        self.students = self.first.total()
        self.first_right = sum(self.first[choice] for choice in self.key)
        self.final_right = sum(self.final[choice] for choice in self.key)

    @property
    def is_enough(self) -> bool:
        return self.students >= ENOUGH_ANSWERS

    @property
    def first_right_percent(self) -> float | None:
        return percent(self.first_right, self.students) if self.is_graded else None

    @property
    def final_right_percent(self) -> float | None:
        return percent(self.final_right, self.students) if self.is_graded else None

    @property
    def first_right_interval(self) -> list[float] | None:
        return (
            [100 * end for end in wilson(self.first_right, self.students)] if self.is_graded and self.students else None
        )

    @property
    def gain(self) -> float | None:
        """In percentage points, among those who had a review."""
        return percent(self.wrong_to_right - self.right_to_wrong, self.reviewed) if self.is_graded else None

    @property
    def peers_do_harm(self) -> bool:
        """A sign test on those who crossed the key."""
        return self.right_to_wrong - self.wrong_to_right > Z_95 * math.sqrt(self.right_to_wrong + self.wrong_to_right)

    @property
    def leading_distractor(self) -> int | None:
        return max(self.distractors, key=self.final.__getitem__, default=None)

    @property
    def landslide(self) -> int | None:
        """A wrong choice that swamps the key, which questions it even with no other question to go by.

        Only first answers count, since what students are shown afterwards depends on the key.
        """
        leader = max(self.distractors, key=self.first.__getitem__, default=None)
        if leader is None or not self.is_enough:
            return None
        votes = self.first[leader]
        outnumbers_key = wilson(votes, votes + self.first_right)[0] > LANDSLIDE_AGAINST_KEY
        return leader if outnumbers_key or votes >= LANDSLIDE_SHARE * self.students else None

    @property
    def unused_distractors(self) -> list[int]:
        if self.students < ENOUGH_FOR_UNUSED:
            return []
        return [choice for choice in self.distractors if self.first[choice] < UNUSED_SHARE * self.students]

    def warning_signs(self, *, doubts_key: bool, has_misled: bool, unlike_expert: int) -> list[WarningSign]:
        """The gravest first."""
        if not (self.is_graded and self.is_enough):
            return []
        right = self.final_right / self.students
        holds = {
            WarningSign.WRONG_KEY: doubts_key,
            WarningSign.MANY_WRONG: right < UNDERSTOOD,
            WarningSign.HARM: self.peers_do_harm,
            WarningSign.SOME_WRONG: UNDERSTOOD <= right < SETTLED,
            WarningSign.LINGERING: self.final[self.leading_distractor or 0] >= LINGERING_SHARE * self.students,
            WarningSign.CERTAIN: self.certain_and_wrong >= CERTAIN_SHARE * self.students,
            WarningSign.MISLED: has_misled,
            WarningSign.OTHER_REASONS: unlike_expert >= max(3, UNLIKE_SHARE * self.first_right),
        }
        return [sign for sign, is_so in holds.items() if is_so]

    def priority(self, warning_signs: Collection[WarningSign]) -> Priority:
        if not self.is_enough:
            return Priority.TOO_FEW
        if not self.is_graded:
            return Priority.NO_KEY
        if WarningSign.WRONG_KEY in warning_signs:
            return Priority.CHECK_KEY
        if WarningSign.MANY_WRONG in warning_signs or WarningSign.HARM in warning_signs:
            return Priority.TEACH
        return Priority.MENTION if warning_signs else Priority.MOVE_ON
