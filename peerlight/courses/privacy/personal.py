"""All that a course holds about one person: for them to download, or for an admin to erase."""

from collections.abc import Iterator
from typing import Any

from django.contrib.auth import get_user_model
from django.db.models import F
from django.db.models.functions import Coalesce

from peerlight.courses.models import Member
from peerlight.courses.plugins import PERSONAL_DATA
from peerlight.courses.signals import member_erased
from peerlight.courses.writes.locks import hold_course
from peerlight.jobs.queueing import retrain


def personal_data(member: Member) -> dict[str, Any]:
    return {
        "course": member.course.title,
        "name": member.name,
        "role": member.role,
        "joined_at": member.joined_at,
        "allows_reuse": member.allows_reuse,
        "allows_research": member.allows_research,
        "attempts": list(_attempts(member)),
    } | {part: collect(member) for part, collect in PERSONAL_DATA.items()}


def _attempts(member: Member) -> Iterator[dict[str, Any]]:
    """Without the key, which may not be theirs to know yet."""
    rows = member.attempts.order_by("pk").values(
        *("confidence", "draft", "started_at", "answered_at", "finished_at", "first_choice", "final_choice"),
        "unsent_texts",
        assignment=F("activity__assignment__title"),
        title=Coalesce("activity__question__title", "activity__label"),
        wording=F("version__wording"),
    )
    for row in map(dict, rows):
        texts = {choice["id"]: choice["text"] for choice in row.pop("wording") or ()}
        yield {
            "assignment": row.pop("assignment"),
            "activity": row.pop("title"),
            "first_answer": texts.get(row.pop("first_choice")),
            "final_answer": texts.get(row.pop("final_choice")),
        } | row


def erase_member(member: Member) -> None:
    """Nobody else's grade changes, since each attempt holds its own answers. Models are retrained without them."""
    with hold_course(member.course_id):
        if now := Member.objects.filter(pk=member.pk).first():
            kept = now.merged_into or now
            for place in (*kept.merged_places.all(), kept):
                member_erased.send(Member, member=place)
                place.attempts.all().delete()
                place.delete()
            retrain(member.course_id)


def erase_person(member: Member, *, with_account: bool) -> None:
    """With their account goes their work in every course.

    One course at a time, so that none waits for another. `member` goes last, so that a failure can be tried again.
    """
    accounts = get_user_model()._default_manager.filter(pk__in=[member.user_id] if with_account else [])
    for elsewhere in Member.objects.filter(user__in=accounts).exclude(pk=member.pk):
        erase_member(elsewhere)
    with hold_course(member.course_id):
        erase_member(member)
        accounts.delete()


def has_only_student_roles(member: Member) -> bool:
    """Whether their account can go without leaving a course or the site short of staff."""
    user = get_user_model()._default_manager.filter(pk__in=[member.user_id]).first()
    if user is None or getattr(user, "is_staff", False) or getattr(user, "is_superuser", False):
        return False
    return not any(each.is_staff for each in Member.objects.filter(user=user))
