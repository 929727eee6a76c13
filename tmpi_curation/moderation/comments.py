"""A teacher's words to an explanation's author, and when the author gets to read them."""

from django.db.models import QuerySet
from django.http import Http404
from django.utils.translation import gettext as _

from peerlight.courses.availability.deadlines import window_of
from peerlight.courses.availability.held_keys import hold_for
from peerlight.courses.errors import Refusal
from peerlight.courses.models import Activity, Attempt, Member
from tmpi_curation.activities import get_question_activity, live_phase
from tmpi_curation.models import Explanation
from tmpi_curation.models.live import Phase
from tmpi_curation.models.moderation import Comment


def comment_on(explanation: Explanation, teacher: Member, text: str) -> Comment:
    if not explanation.attempt_id:
        raise Refusal(_("This explanation has no author in this course to write to."))
    return explanation.comments.create(teacher_name=teacher.name, text=text)


def delivery(explanation: Explanation) -> str:
    """Tells the teacher when the author will see a comment."""
    attempt = explanation.attempt
    assert attempt
    if not attempt.member.is_active or attempt.member.is_staff:
        return _("The author is no longer a student here, so they will see it only if they download their data.")
    if (activity := _as_author_sees(attempt)) is None:
        return _("The author cannot open this question now. They will see it only once they can.")
    if _waits(attempt, activity):
        return _("The correct answer is held back, so the author will see it once they finish or the answer is shown.")
    now = _("The author will see it the next time that they open the course.")
    if _holds_key(attempt, activity):
        return now + " " + _("The correct answer is still held back from them.")
    if not attempt.finished_at and not window_of(activity).has_closed:
        return now + " " + _("They can still change their answer.")
    return now


def read_comments(attempt: Attempt) -> list[Comment]:
    """Those to show on the student's own attempt, which now count as read."""
    comments = list(Comment.objects.filter(explanation=attempt.explanation.pk)) if attempt.answered_at else []
    if not comments or _waits(attempt, attempt.activity):
        return []
    if unread := [comment.pk for comment in comments if not comment.is_read]:
        Comment.objects.filter(pk__in=unread).update(is_read=True)
    return comments


def with_unread_comments(member: Member) -> list[Activity]:
    seen = ((attempt, _as_author_sees(attempt)) for attempt in _commented_on(member.pk))
    return [activity for attempt, activity in seen if activity and not _waits(attempt, activity)]


def comments_to(member: Member) -> list[Comment]:
    """For their download, which must not be a way to those that wait."""
    comments = Comment.objects.filter(explanation__author=member).select_related("explanation__attempt__member")
    return [comment for comment in comments if not member.is_active or not _is_waiting(comment.explanation.attempt)]


def _is_waiting(attempt: Attempt | None) -> bool:
    if attempt is None or attempt.finished_at:
        return False
    activity = _as_author_sees(attempt)
    return activity is None or _waits(attempt, activity)


def _waits(attempt: Attempt, activity: Activity) -> bool:
    """A comment could hand a key that is held back to someone who can still use it."""
    return not attempt.finished_at and _holds_key(attempt, activity)


def _holds_key(attempt: Attempt, activity: Activity) -> bool:
    return bool(hold_for(activity, attempt.member_id)) or live_phase(activity) not in (None, Phase.RESULTS)


def _as_author_sees(attempt: Attempt) -> Activity | None:
    try:
        return get_question_activity(attempt.member, attempt.activity_id)
    except Http404:
        return None


def _commented_on(member_id: int) -> QuerySet[Attempt]:
    unread = Comment.objects.filter(explanation__author=member_id, is_read=False).values("explanation__attempt")
    return Attempt.objects.filter(pk__in=unread).select_related("member").order_by("pk")
