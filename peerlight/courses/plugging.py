"""What the class and its grades add to the registries and the signals."""

from typing import Any

from django.dispatch import receiver

import peerlight.courses.kinds  # noqa: F401
from peerlight.courses.grading import audit
from peerlight.courses.models import ApiToken, AuditEntry, Course, Invitation, Member
from peerlight.courses.plugins import PERSONAL_DATA
from peerlight.courses.signals import content_copied, member_erased, roster_changed


@receiver(content_copied)
def note_copied_keys(copies: Any, **kwargs: Any) -> None:
    audit.note_keys(copies.activities.values())


@receiver(roster_changed)
def unmerge_those_let_back_in(course: Course, **kwargs: Any) -> None:
    course.members.filter(is_active=True, merged_into__isnull=False).update(merged_into=None)


@receiver(member_erased)
def forget(member: Member, **kwargs: Any) -> None:
    """What they did as staff stays in the audit trail, without their name."""
    for rows in (member.extensions, member.adjustments, member.reminders, member.audit_entries):
        rows.all().delete()
    Invitation.objects.filter(member=member).delete()
    AuditEntry.objects.filter(actor=member).update(actor=None, actor_name="")
    member.email, member.student_number, member.section, member.extra_hours = "", "", None, 0
    member.save(update_fields=["email", "student_number", "section", "extra_hours"])


def _rows(rows: Any, *fields: str) -> list[dict[str, Any]]:
    return [
        {
            name.partition("__")[0]: each.isoformat() if hasattr(each, "isoformat") else each
            for name, each in row.items()
        }
        for row in rows.values(*fields)
    ]


PERSONAL_DATA.update(
    roster=lambda member: {
        "email": member.email,
        "student_id": member.student_number,
        "section": member.section and member.section.name,
        "extra_hours": member.extra_hours,
        "wants_reminders": member.wants_reminders,
    },
    extensions=lambda member: _rows(member.extensions, "assignment__title", "due_at"),
    grade_adjustments=lambda member: _rows(member.adjustments, "assignment__title", "percent", "is_excused", "reason"),
    # Without the values before and after, since a calculated grade could give away a key that is held back.
    grade_changes=lambda member: _rows(member.audit_entries, "at", "kind", "assignment__title", "reason"),
    reminders=lambda member: _rows(member.reminders, "assignment__title", "due_at"),
    api_tokens=lambda member: _rows(ApiToken.objects.filter(user=member.user_id), "name", "created_at", "last_used_at"),
)
