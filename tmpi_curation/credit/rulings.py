"""The teacher's side: one list for the course, and granting or withholding the credit."""

from collections import defaultdict
from collections.abc import Collection

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from peerlight.courses.errors import Refusal
from peerlight.courses.events import grades_changed
from peerlight.courses.grading import audit
from peerlight.courses.models import Assignment, Attempt, AuditEntry, Member
from peerlight.courses.models.courses import counted
from peerlight.courses.writes.basis import basis_of, outdated
from tmpi_curation.kinds import PEER_QUESTION

Credit = Attempt.Credit

MOST_AT_ONCE = 1000
LISTS = {
    Credit.MISSING: _("No credit"),
    Credit.REWRITTEN: _("Rewritten"),
    Credit.GRANTED: _("Granted"),
    Credit.WITHHELD: _("Withheld"),
}


def _under_the_rule(member: Member) -> QuerySet[Attempt]:
    in_use = Q(activity__is_removed=False, activity__assignment__is_archived=False)
    return Attempt.objects.filter(
        in_use,
        activity__assignment__course=member.course_id,
        activity__assignment__requires_explanation=True,
        activity__kind=PEER_QUESTION.name,
        answered_at__isnull=False,
    ).select_related("member", "explanation", "activity__assignment", "activity__question")


def in_question(member: Member, assignment_id: int | None = None) -> QuerySet[Attempt]:
    """The class's answers that were no attempt at explaining, or on which a teacher has ruled. Newest first."""
    rows = _under_the_rule(member).filter(counted("member"), ~Q(credit="")).order_by("-pk")
    return rows if assignment_id is None else rows.filter(activity__assignment=assignment_id)


def basis_of_credit(attempt: Attempt) -> str:
    return basis_of(_what_a_teacher_reads(attempt))


@transaction.atomic
def rule(member: Member, attempt_ids: Collection[int], *, grants: bool, reason: str = "", basis: str = "") -> int:
    """On any answers under the rule, listed or not. Returns how many it changed."""
    attempts = list(_under_the_rule(member).filter(pk__in=attempt_ids).order_by("pk"))
    if len(attempts) < len(set(attempt_ids)):
        raise Refusal(gettext("One of those answers does not need an explanation, so nothing was changed."))
    credit, kind = (Credit.GRANTED, audit.Kind.GRANTED) if grants else (Credit.WITHHELD, audit.Kind.WITHHELD)
    changing = [attempt for attempt in attempts if attempt.credit != credit]
    read = {name: value for attempt in changing for name, value in _what_a_teacher_reads(attempt).items()}
    if outdated(basis, read):
        raise Refusal(
            gettext("One of those has been rewritten or decided since, so nothing was changed. Please look again.")
        )
    Attempt.objects.filter(pk__in=[attempt.pk for attempt in changing]).update(credit=credit)
    entries, students = [], defaultdict[Assignment, set[int]](set)
    for attempt in changing:
        activity = attempt.activity
        about = {"assignment": activity.assignment, "member": attempt.member, "subject": str(activity)}
        change = {"before": not attempt.lacks_explanation, "after": grants, "reason": reason}
        entries.append(audit.entry(member.course_id, kind, **about, **change))
        students[activity.assignment].add(attempt.member_id)
    AuditEntry.objects.bulk_create(entries)
    for assignment, member_ids in students.items():
        grades_changed.send(assignment, member_ids)
    return len(changing)


def _what_a_teacher_reads(attempt: Attempt) -> dict[str, list[str]]:
    return {str(attempt.pk): [attempt.credit, attempt.explanation.rewritten_text]}
