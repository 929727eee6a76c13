"""All that a course holds about one person: for them to download, or for an admin to erase."""

from collections.abc import Iterator
from typing import Any

from django.contrib.auth import get_user_model
from django.db.models import F, QuerySet
from django.db.models.functions import Coalesce

from peerlight.courses.events import member_erased
from peerlight.courses.models import ApiToken, AuditEntry, Invitation, Member
from peerlight.courses.plugins import features
from peerlight.courses.writes.locks import hold_course
from peerlight.jobs.queueing import retrain


def personal_data(member: Member) -> dict[str, object]:
    return {
        "course": member.course.title,
        "name": member.name,
        "role": member.role,
        "joined_at": member.joined_at,
        "allows_reuse": member.allows_reuse,
        "allows_research": member.allows_research,
        "attempts": list(_attempts(member)),
        "roster": {
            "email": member.email,
            "student_id": member.student_number,
            "section": member.section and member.section.name,
            "extra_hours": member.extra_hours,
            "wants_reminders": member.wants_reminders,
        },
        "extensions": _rows(member.extensions.all(), "assignment__title", "due_at"),
        "grade_adjustments": _rows(member.adjustments.all(), "assignment__title", "percent", "is_excused", "reason"),
        # Without the values before and after, since a calculated grade could give away a key that is held back.
        "grade_changes": _rows(member.audit_entries.all(), "at", "kind", "assignment__title", "reason"),
        "reminders": _rows(member.reminders.all(), "assignment__title", "due_at"),
        "api_tokens": _rows(ApiToken.objects.filter(user=member.user_id), "name", "created_at", "last_used_at"),
    } | {part: collect(member) for feature in features() for part, collect in feature.personal_data.items()}


def _rows(rows: QuerySet[Any], *fields: str) -> list[dict[str, object]]:
    return [
        {
            name.partition("__")[0]: each.isoformat() if hasattr(each, "isoformat") else each
            for name, each in row.items()
        }
        for row in rows.values(*fields)
    ]


def _attempts(member: Member) -> Iterator[dict[str, object]]:
    """Without the key, which may not be theirs to know yet."""
    rows = member.attempts.order_by("pk").values(
        *("confidence", "draft", "started_at", "answered_at", "finished_at", "first_choice", "final_choice"),
        *("unsent_texts", "credit", "non_attempt"),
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
                member_erased.send(place)
                _delete(place)
            retrain(member.course_id)


def _delete(member: Member) -> None:
    """What they did as staff stays in the audit trail, without their name."""
    for rows in (member.extensions, member.adjustments, member.reminders, member.audit_entries, member.attempts):
        rows.all().delete()
    Invitation.objects.filter(member=member).delete()
    AuditEntry.objects.filter(actor=member).update(actor=None, actor_name="")
    member.delete()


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
