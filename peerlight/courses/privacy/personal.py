"""All that a course holds about one person: for them to download, or for an admin to erase."""

from typing import Any

from django.db import transaction

from peerlight.courses.extensions import PERSONAL_DATA
from peerlight.courses.models import Attempt, Member
from peerlight.courses.signals import member_erased
from peerlight.jobs.queueing import retrain


def personal_data(member: Member) -> dict[str, Any]:
    attempts = member.attempts.select_related("activity__assignment", "activity__question", "version").order_by("pk")
    return {
        "course": member.course.title,
        "name": member.name,
        "role": member.role,
        "joined_at": member.joined_at,
        "allows_reuse": member.allows_reuse,
        "allows_research": member.allows_research,
        "attempts": [_describe(attempt) for attempt in attempts],
    } | {part: collect(member) for part, collect in PERSONAL_DATA.items()}


def _describe(attempt: Attempt) -> dict[str, Any]:
    """Without the key, which may not be theirs to know yet."""
    texts = {option.id: option.text for option in attempt.version.option_list} if attempt.version else {}
    return {
        "assignment": attempt.activity.assignment.title,
        "activity": str(attempt.activity),
        "first_answer": texts.get(attempt.first_choice_id or 0),
        "final_answer": texts.get(attempt.final_choice_id or 0),
    } | {name: getattr(attempt, name) for name in ("confidence", "draft", "started_at", "answered_at", "finished_at")}


@transaction.atomic
def erase_member(member: Member) -> None:
    """Nobody else's grade changes, since each attempt holds its own answers. Models are retrained without them."""
    member_erased.send(Member, member=member)
    member.attempts.all().delete()
    member.delete()
    retrain(member.course_id)


@transaction.atomic
def erase_person(member: Member, *, with_account: bool) -> None:
    """With their account goes their work in every course."""
    user = member.user if with_account else None
    for membership in Member.objects.filter(user=user) if user else [member]:
        erase_member(membership)
    if user:
        user.delete()


def has_only_student_roles(member: Member) -> bool:
    """Whether their account can go without leaving a course or the site short of staff."""
    user: Any = member.user
    if user is None or getattr(user, "is_staff", False) or getattr(user, "is_superuser", False):
        return False
    return not any(each.is_staff for each in Member.objects.filter(user=user))
