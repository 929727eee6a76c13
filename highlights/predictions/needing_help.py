"""Who is on course to struggle with a reading's questions, each with reasons that a teacher can check."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from highlights.models import Reading
from highlights.predictions.history import History, Outcomes
from peerlight.courses.models import Member

# A student is listed when they are expected to get less than this share of the reading's questions right.
STRUGGLING = 0.5
MIN_EARLIER_ANSWERS = 3
MAX_NAMED = 100


class Score(NamedTuple):
    right: int = 0
    answered: int = 0

    @classmethod
    def of(cls, outcomes: Collection[bool]) -> "Score":
        return cls(sum(outcomes), len(outcomes))

    @property
    def is_low(self) -> bool:
        return self.right < STRUGGLING * self.answered


class NamedStudent(NamedTuple):
    student: Member
    expected: float
    reasons: list[str]


@dataclass
class NeedingHelp:
    """Members and questions are given by id."""

    reading: Reading
    students: Collection[int]
    # For each of its questions that has a right answer.
    answers: Outcomes
    # By question and member, the predicted chance of a right answer.
    chances: Mapping[int, Mapping[int, float]]
    opened: Collection[int]
    # Those who highlighted none of its key sentences, in a course where that predicts answers.
    missed_the_keys: Collection[int]

    @property
    def count(self) -> int:
        return len(self._explained)

    @cached_property
    def named(self) -> list[NamedStudent]:
        """Lowest first."""
        lowest = self._explained[:MAX_NAMED]
        members, weak = Member.objects.in_bulk(lowest), self._low_elsewhere(lowest)
        return [NamedStudent(members[pk], self._expected[pk], self._reasons(pk, weak.get(pk))) for pk in lowest]

    @cached_property
    def _expected(self) -> dict[int, float]:
        """Answers already given count as they were, and the rest as predicted."""
        totals = dict.fromkeys(self.students, 0.0)
        for question_id, answers in self.answers.items():
            # Until the worker has made a student's forecast, the class's own rate stands in for it.
            usual, known = (sum(answers.values()) + 1) / (len(answers) + 2), {**self.chances[question_id], **answers}
            for pk in totals:
                totals[pk] += known.get(pk, usual)
        return {pk: total / len(self.answers) for pk, total in totals.items()} if self.answers else {}

    @cached_property
    def _explained(self) -> list[int]:
        """Nobody is listed on a prediction alone."""
        low = sorted((pk for pk, share in self._expected.items() if share < STRUGGLING), key=self._expected.__getitem__)
        unexplained = {pk for pk in low if not self._here(pk).is_low and not self._stands_out(pk)}
        unexplained -= self._low_elsewhere(unexplained).keys()
        return [pk for pk in low if pk not in unexplained]

    @cached_property
    def _course_history(self) -> History:
        return History(self.reading.course_id)

    def _here(self, member_id: int) -> Score:
        return Score.of([answers[member_id] for answers in self.answers.values() if member_id in answers])

    def _stands_out(self, member_id: int) -> bool:
        if member_id in self.opened:
            return member_id in self.missed_the_keys
        # Until most of the class has opened it, not having done so singles nobody out.
        return len(self.opened) > len(self.students) / 2

    def _low_elsewhere(self, member_ids: Collection[int]) -> dict[int, Score]:
        totals = self._course_history.totals(member_ids, without_reading=self.reading.pk) if member_ids else {}
        scores = {pk: Score(*total) for pk, total in totals.items()}
        return {pk: score for pk, score in scores.items() if score.answered >= MIN_EARLIER_ANSWERS and score.is_low}

    def _reasons(self, member_id: int, elsewhere: Score | None) -> list[str]:
        reasons = []
        if (here := self._here(member_id)).is_low:
            message = ngettext(
                "Got %(right)d of %(answered)d question on this reading right at first.",
                "Got %(right)d of %(answered)d questions on this reading right at first.",
                here.answered,
            )
            reasons.append(message % here._asdict())
        if elsewhere:
            message = _("Got %(right)d of %(answered)d questions on other readings right at first.")
            reasons.append(message % elsewhere._asdict())
        if member_id not in self.opened:
            reasons.append(_("Has not opened this reading."))
        elif member_id in self.missed_the_keys:
            reasons.append(_("Highlighted none of the sentences that its questions rest on."))
        return reasons
