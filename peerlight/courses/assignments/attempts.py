"""An attempt's life: started, answered, finished. Each step happens once, however many tabs send it."""

from typing import Any

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from peerlight.courses.availability.deadlines import has_closed, require_open
from peerlight.courses.errors import Refusal
from peerlight.courses.events import first_answer_recorded, grades_changed
from peerlight.courses.models import Activity, Attempt, Member
from peerlight.courses.models.lookups import one_or_none
from peerlight.courses.web.access import writing_own_rows


def open_attempt(member: Member, activity: Activity, *related: str) -> Attempt:
    """The student's attempt, started now if need be. `activity` comes from `visible_activities`.

    Once the assignment has closed a new attempt is left unsaved, since looking is not starting.
    """
    rows = Attempt.objects.select_related(*related) if related else Attempt.objects.all()
    attempt = one_or_none(rows.filter(activity=activity.pk, member=member.pk))
    if attempt is None:
        attempt = Attempt(activity=activity, member=member, question=activity.question)
        if not has_closed(activity):
            # An upsert, so that two tabs opened together both get the one row.
            with writing_own_rows(member):
                Attempt.objects.bulk_create(
                    [attempt], update_conflicts=True, unique_fields=["activity", "member"], update_fields=["question"]
                )
    attempt.activity, attempt.member = activity, member
    if attempt.version_id and attempt.version_id == activity.asked.latest_id:
        attempt.version = activity.asked.version
    return attempt


@transaction.atomic(savepoint=False)
def record_first_answer(attempt: Attempt, choice_id: int, confidence: int | None = None, non_attempt: str = "") -> bool:
    """False if there was one already; the first answer is final. Call `check_first_answer` before it.

    `non_attempt` says why the explanation that came with it earns nothing for taking part.
    """
    version = attempt.activity.version
    answered = _advance(
        attempt,
        "answered_at",
        answered_at=timezone.now(),
        version=version,
        first_choice_id=choice_id,
        confidence=confidence if attempt.activity.assignment.asks_confidence else None,
        draft={},
        credit=Attempt.Credit.MISSING if non_attempt else "",
        non_attempt=non_attempt,
    )
    if answered:
        first_answer_recorded.send(attempt)
        _announce_grade(attempt)
    return answered


def check_first_answer(attempt: Attempt, version_number: int, choice_id: int, confidence: int | None) -> None:
    require_open(attempt.activity)
    version = attempt.activity.version
    if version_number != version.number:
        raise Refusal(_("Your teacher has just edited this question. Please check your answer and send it again."))
    if choice_id not in version.options:
        raise Refusal(_("That is not one of this question's choices."))
    if attempt.activity.assignment.asks_confidence and not confidence:
        raise Refusal(_("Say how sure you are of your answer."))


def record_final_answer(attempt: Attempt, choice_id: int | None) -> None:
    """Ahead of finishing, where that waits for the teacher. It then counts even if they never come."""
    _advance(attempt, "final_choice", final_choice_id=choice_id)


@transaction.atomic(savepoint=False)
def finish(attempt: Attempt, final_choice_id: int | None = None) -> bool:
    """False if it was finished already. After closing it changes no grade, and only rules out a later review."""
    finished = _advance(
        attempt,
        "finished_at",
        finished_at=timezone.now(),
        final_choice_id=final_choice_id or attempt.final_choice_id or attempt.first_choice_id,
        is_complete=attempt.activity.is_live or not has_closed(attempt.activity),
    )
    if finished:
        _announce_grade(attempt)
    return finished


def _advance(attempt: Attempt, unless_set: str, **changes: Any) -> bool:
    """One conditional UPDATE, so the database decides which of two racing requests wins."""
    if not Attempt.objects.filter(pk=attempt.pk, **{unless_set: None}).update(**changes):
        return False
    for name, value in changes.items():
        setattr(attempt, name, value)
    return True


def _announce_grade(attempt: Attempt) -> None:
    grades_changed.send(attempt.activity.assignment, [attempt.member_id])
