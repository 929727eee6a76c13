"""Getting each student's newest score into the LMS's gradebook, however the LMS behaves meanwhile."""

import time
from datetime import datetime, timedelta
from http import HTTPStatus
from urllib.parse import urlsplit

from django.db import transaction
from django.db.models import Count, Min, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from peerlight import api
from peerlight.courses.models import Assignment
from peerlight.courses.writes.locks import share_course
from peerlight.formats.numbers import rounded
from peerlight.jobs.models import Job
from peerlight.jobs.queueing import enqueue
from peerlight.lti.calls import services
from peerlight.lti.errors import ServiceError
from peerlight.lti.grades.columns import FULL_MARKS, find_columns
from peerlight.lti.grades.kinds import SEND_GRADES
from peerlight.lti.messages.vocabulary import SCORE_SCOPE
from peerlight.lti.models import LmsCourse, Platform, Score

SCORE_TYPE = "application/vnd.ims.lis.v1.score+json"
# Moodle counts in whole seconds, and loses a second score within one.
STAMP_GAP = timedelta(seconds=1)
# Then the job goes to the back of the queue, so that one large class holds up no other's grades or imports.
TURN_SECONDS = 5
BATCH = 500
MAX_CONFLICTS = 8
LONGEST_PAUSE_SECONDS = 1800


def send_grades(job: Job) -> None:
    assignment = Assignment.objects.filter(pk=job.scope, is_archived=False).first()
    lms_course = assignment and LmsCourse.objects.filter(pk=assignment.course_id, platform__is_enabled=True).first()
    if not (assignment and lms_course):
        return
    platform, is_cut_short = lms_course.platform, _is_paused(lms_course.platform)
    if not is_cut_short and not assignment.lms_columns.exists():
        is_cut_short = not _look_for_columns(platform, assignment)
    job.report(0, _("Working out the grades"))
    next_release = _fill(assignment, lms_course)
    if not is_cut_short:
        job.report(0.3, _("Sending"))
        _deliver(platform, _waiting(assignment))
    left, next_try = _waiting(assignment).aggregate(left=Count("pk"), first=Min("send_after")).values()
    job.report(1, ngettext("%d grade is still to go", "%d grades are still to go", left) % left if left else "")
    if _is_paused(platform) and (next_try or is_cut_short):
        next_try = platform.paused_until
    for moment in filter(None, [next_try, next_release]):
        enqueue(SEND_GRADES, assignment.pk, wait_seconds=max((moment - timezone.now()).total_seconds(), 0))


def scores_of(assignment: Assignment) -> QuerySet[Score]:
    """Those of people who are students now."""
    students = api.graded_members(assignment.course_id)
    return Score.objects.filter(column__assignment=assignment, person__member__in=students)


@transaction.atomic
def resend(assignment: Assignment, *, everything: bool) -> None:
    states = [Score.State.FAILED, Score.State.WAITING, *([Score.State.SENT] if everything else [])]
    scores_of(assignment).filter(state__in=states).update(state=Score.State.WAITING, tries=0, send_after=timezone.now())
    Platform.objects.filter(courses=assignment.course_id).update(paused_until=None)
    enqueue(SEND_GRADES, assignment.pk)


def _waiting(assignment: Assignment) -> QuerySet[Score]:
    return scores_of(assignment).filter(state=Score.State.WAITING)


def _look_for_columns(platform: Platform, assignment: Assignment) -> bool:
    """False if the LMS is down."""
    try:
        for placement in assignment.lms_placements.all():
            find_columns(placement)
    except ServiceError as error:
        if error.is_outage:
            _pause(platform, error)
            return False
    return True


def _fill(assignment: Assignment, lms_course: LmsCourse) -> datetime | None:
    """Brings the outbox up to date with the grades. Returns when the clock next changes one."""
    columns = list(assignment.lms_columns.all())
    if not columns:
        return None
    people = set(lms_course.people.values_list("pk", flat=True))
    grades = [grade for grade in api.get_grades(assignment) if grade.member.pk in people]
    stored = {(score.column_id, score.person_id): score for score in Score.objects.filter(column__in=columns)}
    changed = []
    for column in columns:
        for grade in grades:
            score = stored.get((column.pk, grade.member.pk))
            # Nothing for someone who has not begun, which the LMS would show as a zero.
            if score is None and not grade.has_begun:
                continue
            state = Score.State.HELD if grade.is_held else Score.State.WAITING
            state = Score.State.EXCUSED if grade.is_excused else state
            percent = None if grade.percent is None else rounded(grade.percent, 2)
            is_same = score and (score.percent, score.is_finished) == (percent, grade.is_finished)
            if not (score and is_same and (percent is not None or score.state == state)):
                changed.append(
                    Score(
                        column=column,
                        person_id=grade.member.pk,
                        percent=percent,
                        is_finished=grade.is_finished,
                        state=state,
                        send_after=timezone.now(),
                    )
                )
    with share_course(lms_course.pk, "scores"):
        # Someone may have been erased meanwhile.
        people = set(lms_course.people.values_list("pk", flat=True))
        Score.objects.bulk_create(
            [score for score in changed if score.person_id in people],
            update_conflicts=True,
            unique_fields=["column", "person"],
            update_fields=["percent", "is_finished", "state", "send_after", "tries", "error"],
        )
    return api.next_release(grades)


def _deliver(platform: Platform, waiting: QuerySet[Score]) -> None:
    end_of_turn = time.monotonic() + TURN_SECONDS
    # Those not yet tried go first, so that one score which the LMS chokes on holds up no other.
    due = waiting.filter(send_after__lte=timezone.now()).order_by("tries", "send_after")
    for score in due.select_related("column", "person")[:BATCH]:
        if score.stamped_at and timezone.now() < score.stamped_at + STAMP_GAP:
            Score.objects.filter(pk=score.pk).update(send_after=score.stamped_at + STAMP_GAP)
            continue
        _send(platform, score)
        if _is_paused(platform) or time.monotonic() > end_of_turn:
            return


def _send(platform: Platform, score: Score) -> None:
    row, now, tries = Score.objects.filter(pk=score.pk), timezone.now(), score.tries + 1
    # Noted first, since the LMS may store the score even though its answer never arrives.
    row.update(stamped_at=now, tries=tries)
    try:
        services.call(platform, SCORE_SCOPE, "POST", _scores_url(score.column.url), SCORE_TYPE, _message(score, now))
    except ServiceError as error:
        # A conflict does not show that our value is the one stored, so it goes again with a later timestamp.
        goes_again = error.is_outage or (error.status == HTTPStatus.CONFLICT and tries < MAX_CONFLICTS)
        state = Score.State.WAITING if goes_again else Score.State.FAILED
        row.update(state=state, error=str(error), send_after=now + _back_off(tries))
        if error.is_outage:
            _pause(platform, error)
    else:
        row.update(state=Score.State.SENT, error="")
        if platform.outages_in_a_row:
            platform.outages_in_a_row = 0
            platform.save(update_fields=["outages_in_a_row"])


def _scores_url(column_url: str) -> str:
    parts = urlsplit(column_url)
    return parts._replace(path=f"{parts.path.rstrip('/')}/scores").geturl()


def _message(score: Score, now: datetime) -> dict[str, object]:
    return {
        "userId": score.person.subject,
        "scoreGiven": score.percent,
        "scoreMaximum": FULL_MARKS,
        "activityProgress": "Completed" if score.is_finished else "Submitted",
        # Moodle erases the grade for any other value, and Open edX does not publish it.
        "gradingProgress": "FullyGraded",
        "timestamp": now.isoformat(timespec="milliseconds"),
        "submission": {"submittedAt": score.submitted_at.isoformat(timespec="milliseconds")},
    }


def _back_off(tries: int) -> timedelta:
    return timedelta(seconds=min(2 ** min(tries, 20), LONGEST_PAUSE_SECONDS))


def _is_paused(platform: Platform) -> bool:
    return platform.paused_until is not None and platform.paused_until > timezone.now()


def _pause(platform: Platform, error: ServiceError) -> None:
    """For all of its courses, so that a dead LMS costs the worker one timeout and not one for each score."""
    platform.outages_in_a_row += 1
    wait = max(_back_off(platform.outages_in_a_row), timedelta(seconds=error.retry_seconds))
    platform.paused_until = timezone.now() + wait
    platform.save(update_fields=["outages_in_a_row", "paused_until"])
