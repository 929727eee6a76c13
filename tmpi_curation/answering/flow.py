"""A student's three steps through a question. The pages and the API both come here, so each rule stands once."""

from collections.abc import Collection
from datetime import timedelta
from enum import StrEnum

from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from peerlight.courses.assignments import attempts
from peerlight.courses.availability.deadlines import has_closed, require_open
from peerlight.courses.errors import Refusal
from peerlight.courses.models import Attempt, QuestionVersion
from peerlight.courses.web.access import writing_own_rows
from peerlight.jobs.queueing import enqueue
from tmpi_curation.activities import live_phase
from tmpi_curation.comparison.arms import NO_ARM, arm_for
from tmpi_curation.credit import earning
from tmpi_curation.kinds import REFIT_QUESTION
from tmpi_curation.models import Explanation, Review, Shown
from tmpi_curation.models.live import Phase
from tmpi_curation.models.records import showable
from tmpi_curation.privacy.erasing import carried_forward, erase_explanations
from tmpi_curation.selection.drawing import Drawn, draw_for

# How long a thin review is put off while classmates' texts are being screened.
LONGEST_WAIT = timedelta(seconds=20)

_SHOWN = Shown.objects.select_related("explanation").annotate(is_showable=showable("explanation"))  # type: ignore[no-redef]


class Step(StrEnum):
    ANSWER = "answer"
    REVIEW = "review"
    RESULT = "result"
    CLOSED = "closed"
    # For the teacher, in a live question.
    WAITING = "waiting"


def visible_version(attempt: Attempt) -> QuestionVersion | None:
    return None if live_phase(attempt.activity) == "" else attempt.version_seen


def step_of(attempt: Attempt) -> Step:
    if attempt.finished_at:
        return Step.RESULT
    phase = live_phase(attempt.activity)
    if phase == "":
        return Step.WAITING
    if has_closed(attempt.activity) or phase == Phase.RESULTS:
        return Step.CLOSED
    if not attempt.answered_at:
        return Step.ANSWER
    has_voted = hasattr(attempt.explanation, "review") and attempt.explanation.review.voted_at
    return Step.WAITING if phase == Phase.ANSWER or has_voted else Step.REVIEW


def submit_answer(
    attempt: Attempt, *, version: int, choice: int, text: str, is_shared: bool, confidence: int | None = None
) -> None:
    """Sending the same answer again is harmless. A different one is refused, since the first is final."""
    if not attempt.answered_at:
        attempts.check_first_answer(attempt, version, choice, confidence)
        if step_of(attempt) != Step.ANSWER:
            raise Refusal(_("This question is not taking answers now."))
        non_attempt = earning.judge_answer(attempt.activity, attempt.activity.version, text)
        with transaction.atomic(savepoint=False):
            if attempts.record_first_answer(attempt, choice, confidence, non_attempt):
                question = attempt.activity.asked
                Explanation.objects.create(
                    question=question,
                    choice_id=choice,
                    attempt=attempt,
                    author=attempt.member,
                    text=text,
                    is_shared=is_shared,
                )
                enqueue(REFIT_QUESTION, question.pk)
                return
    if not Explanation.objects.filter(attempt=attempt, choice_id=choice, text=text).exists():
        raise Refusal(_("You had already sent an answer, and the first one stands."))


def items_to_review(attempt: Attempt) -> list[Shown]:
    return review_of(attempt, may_wait=False).items


def review_of(attempt: Attempt, *, may_wait: bool) -> Drawn:
    """Drawn on the first call that finds something to show, and the same ever after, less any since hidden.

    If all of it has been reported or hidden, a second set is drawn, and never a third.
    While texts are being screened, an empty review briefly says so. With `may_wait`, a thin one is put off too.
    """
    own = attempt.explanation
    if not hasattr(own, "review"):
        return _first_set(attempt, may_wait)
    drawn = list(_drawn(own.review.pk))
    offered = [item for item in drawn if item.is_offered]
    return Drawn(offered) if offered or own.review.redrawn_at else _second_set(attempt, drawn)


def sets_drawn(attempt: Attempt) -> int:
    """Tells an empty review that has lost its explanations from one that never had any."""
    if not attempt.answered_at or not hasattr(attempt.explanation, "review"):
        return 0
    return 2 if attempt.explanation.review.redrawn_at else 1


def _first_set(attempt: Attempt, may_wait: bool) -> Drawn:
    own, arm = attempt.explanation, arm_for(attempt)
    drawn, more_are_coming = _draw(attempt, arm.policy)
    if more_are_coming and (may_wait or not drawn) and _review_has_just_begun(attempt):
        return Drawn([], more_are_coming=True)
    if not drawn:
        return Drawn([])
    try:
        with writing_own_rows(attempt.member):
            # Asked again under the lock, since a teacher may just have put marks on the answer.
            if arm == NO_ARM or arm == arm_for(attempt):
                review = Review.objects.create(own=own, comparison_id=arm.comparison_id, arm=arm.policy)
                for item in drawn:
                    item.review = review
                return Drawn(Shown.objects.bulk_create(drawn))
    except IntegrityError:
        own.review = Review.objects.get(own=own)
    return review_of(attempt, may_wait=may_wait)


def _second_set(attempt: Attempt, first: list[Shown]) -> Drawn:
    review = attempt.explanation.review
    if not (drawn := _draw(attempt, review.arm, seen={item.explanation_id for item in first}).items):
        return Drawn([])
    undecided = Review.objects.filter(pk=review.pk, redrawn_at=None, voted_at=None, own__attempt__finished_at=None)
    with writing_own_rows(attempt.member):
        if undecided.update(redrawn_at=timezone.now()):
            # For good, since one that a teacher shows again would otherwise join the second set's page.
            review.shown.update(was_withdrawn=True)
            for item in drawn:
                item.review, item.position, item.is_in_second_set = review, len(first) + item.position, True
            Shown.objects.bulk_create(drawn)
        review.refresh_from_db(fields=["redrawn_at"])
        return Drawn([item for item in _drawn(review.pk) if item.is_offered])


def _draw(attempt: Attempt, policy: str, seen: Collection[int] = ()) -> Drawn:
    activity = attempt.activity
    count = activity.assignment.explanations_shown
    return draw_for(attempt.explanation, activity.asked, attempt.version_seen, count, policy or None, seen)


def _review_has_just_begun(attempt: Attempt) -> bool:
    began = attempt.explanation.created_at
    if live_phase(attempt.activity):
        began = max(began, attempt.activity.live_round.changed_at)
    return timezone.now() < began + LONGEST_WAIT


def submit_vote(attempt: Attempt, position: int | None, rewritten_text: str = "") -> None:
    """`position` is that of the chosen item, or None for "I stick to my own". The first vote is final."""
    if attempt.finished_at:
        if not Review.objects.filter(own__attempt=attempt, voted_at__isnull=False).exists():
            raise Refusal(_("The review had ended before your vote arrived, so your first answer stands."))
        return
    require_open(attempt.activity)
    if not attempt.answered_at or not hasattr(attempt.explanation, "review"):
        raise Refusal(_("There is nothing to vote on yet."))
    own = attempt.explanation
    drawn = _drawn(own.review.pk)
    offered = {item.position: item.explanation for item in drawn if item.is_offered}
    chosen = own if position is None else offered.get(position)
    if chosen is None:
        raise Refusal(_("That explanation is no longer on offer. Please choose again."))
    with transaction.atomic(savepoint=False):
        # A live attempt is finished by the teacher's reveal.
        is_open = live_phase(attempt.activity) is not None or attempts.finish(attempt, chosen.choice_id)
        if is_open and Review.objects.filter(own=own, voted_at=None).update(chosen=chosen, voted_at=timezone.now()):
            if not attempt.finished_at:
                attempts.record_final_answer(attempt, chosen.choice_id)
            if attempt.activity.assignment.allows_rewriting and rewritten_text not in ("", own.text):
                earning.store_rewrite(attempt, rewritten_text)
            if withdrawn := [item.pk for item in drawn if not item.is_offered]:
                Shown.objects.filter(pk__in=withdrawn).update(was_withdrawn=True)
            enqueue(REFIT_QUESTION, own.question_id)


def finish_without_review(attempt: Attempt) -> None:
    """Only when there is nothing to review, or no time left to do it."""
    if not attempt.answered_at:
        raise Refusal(_("Answer the question first."))
    if live_phase(attempt.activity) not in (None, Phase.RESULTS) and step_of(attempt) != Step.CLOSED:
        raise Refusal(_("The results come when your teacher reveals them."))
    if step_of(attempt) == Step.REVIEW and items_to_review(attempt):
        raise Refusal(_("There are explanations from classmates for you to read first."))
    attempts.finish(attempt)


@transaction.atomic
def set_sharing(attempt: Attempt, is_shared: bool) -> None:
    if not attempt.answered_at:
        raise Refusal(_("Answer the question first."))
    attempt.explanation.is_shared = is_shared
    attempt.explanation.save(update_fields=["is_shared"])
    if not is_shared:
        erase_explanations(carried_forward(attempt.member).filter(text=attempt.explanation.text))
    enqueue(REFIT_QUESTION, attempt.question_id)


def _drawn(review_id: int) -> QuerySet[Shown]:
    return _SHOWN.filter(review=review_id)
