"""A plain question, answered once. The pages and the API both come here."""

from dataclasses import dataclass

from django.db import transaction
from django.utils.translation import gettext as _

from highlights.kinds import LATER_QUIZ, QUIZ
from peerlight.courses.assignments import attempts
from peerlight.courses.availability.held_keys import hold_on
from peerlight.courses.availability.visibility import get_activity
from peerlight.courses.errors import Refusal
from peerlight.courses.models import Activity, Attempt, Member
from peerlight.courses.models.questions import Key


@dataclass(frozen=True)
class Result:
    key: Key
    is_right: bool | None
    expert_explanation: str


def get_quiz(member: Member, activity_id: int) -> Activity:
    return get_activity(member, activity_id, QUIZ, LATER_QUIZ)


def submit_answer(attempt: Attempt, *, version: int, choice: int, confidence: int | None = None) -> None:
    """Sending the same answer again is harmless. A different one is refused, since the first is final."""
    if not attempt.answered_at:
        attempts.check_first_answer(attempt, version, choice, confidence)
        with transaction.atomic():
            if attempts.record_first_answer(attempt, choice, confidence):
                attempts.finish(attempt)
                return
        attempt.refresh_from_db(fields=["first_choice", "final_choice", "answered_at", "finished_at", "version"])
    if attempt.first_choice_id != choice:
        raise Refusal(_("You had already sent an answer, and the first one stands."))


def result_of(attempt: Attempt) -> Result | None:
    """None until the student may learn what is right."""
    return marked(attempt) if attempt.finished_at and not hold_on(attempt) else None


def marked(attempt: Attempt) -> Result:
    version = attempt.version_seen
    key = attempt.activity.asked.key_of(version)
    return Result(key, key.is_right(attempt.first_choice_id), version.expert_explanation)
