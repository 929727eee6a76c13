"""Loading a peer question's activity, self-paced or live, and a student's attempt at it."""

from peerlight.courses.assignments import attempts
from peerlight.courses.availability.visibility import get_activity
from peerlight.courses.models import Activity, Attempt, Member
from tmpi_curation.kinds import LIVE_QUESTION, PEER_QUESTION


def get_question_activity(member: Member, activity_id: int) -> Activity:
    return get_activity(member, activity_id, PEER_QUESTION, LIVE_QUESTION)


def live_phase(activity: Activity) -> str | None:
    """None where students set their own pace, and "" for a live question that has not been opened."""
    if activity.kind != LIVE_QUESTION.name:
        return None
    return activity.live_round.phase if hasattr(activity, "live_round") else ""


def open_question(member: Member, activity: Activity) -> Attempt:
    # The round is read first. A reveal between the two reads then gives a result, and not "closed" with none.
    live_phase(activity)
    return attempts.open_attempt(member, activity, "explanation__review")
