"""What staff decide for one student: more time, another grade, or none. Each is audited, and sent on to the LMS."""

from datetime import datetime

from django.db import transaction
from django.utils.translation import gettext as _

from peerlight.courses.availability.closing import note_verdicts
from peerlight.courses.availability.held_keys import announce_holds
from peerlight.courses.errors import Refusal
from peerlight.courses.events import grades_changed
from peerlight.courses.grading import audit
from peerlight.courses.grading.grades import grade_assignment
from peerlight.courses.models import Assignment, Member
from peerlight.formats.numbers import rounded


@transaction.atomic
def extend(assignment: Assignment, student: Member, due_at: datetime | None) -> None:
    """None withdraws the extension."""
    if due_at and not assignment.due_at:
        raise Refusal(_("This assignment has no deadline to extend."))
    if due_at and assignment.due_at and due_at <= assignment.due_at:
        raise Refusal(_("An extension must be later than the class's deadline."))
    extensions = assignment.extensions.filter(member=student)
    before = extensions.values_list("due_at", flat=True).first()
    if before == due_at:
        return
    note_verdicts([assignment], [student.pk])
    if due_at:
        assignment.extensions.update_or_create(member=student, defaults={"due_at": due_at})
    else:
        extensions.delete()
    _announce(assignment, student, audit.Kind.EXTENSION, before=before, after=due_at)
    announce_holds(assignment, [student.pk])


@transaction.atomic
def accommodate(student: Member, extra_hours: int) -> None:
    """It also covers deadlines that have passed, so a letter that arrives late still lifts earlier penalties."""
    before = Member.objects.get(pk=student.pk).extra_hours
    if before == extra_hours:
        return
    note_verdicts(Assignment.objects.filter(course=student.course_id), [student.pk])
    student.extra_hours = extra_hours
    student.save(update_fields=["extra_hours"])
    audit.record(student.course_id, audit.Kind.ACCOMMODATION, member=student, before=before, after=extra_hours)
    resend_grades(student)


def resend_grades(student: Member) -> None:
    for assignment in Assignment.objects.filter(course=student.course_id, is_archived=False):
        grades_changed.send(assignment, [student.pk])


@transaction.atomic
def adjust(assignment: Assignment, student: Member, percent: float | None, reason: str) -> None:
    """Overrides the grade or, given None, excuses the student."""
    if not reason.strip():
        raise Refusal(_("Give a reason, for the record."))
    if assignment.adjustments.filter(member=student, percent=percent, reason=reason).exists():
        return
    before = _percent(assignment, student)
    assignment.adjustments.update_or_create(
        member=student, defaults={"percent": percent, "is_excused": percent is None, "reason": reason}
    )
    kind = audit.Kind.EXCUSED if percent is None else audit.Kind.OVERRIDE
    _announce(assignment, student, kind, before=before, after=percent, reason=reason)


@transaction.atomic
def restore(assignment: Assignment, student: Member) -> None:
    """Goes back to the calculated grade."""
    before = _percent(assignment, student)
    if assignment.adjustments.filter(member=student).delete()[0]:
        _announce(assignment, student, audit.Kind.RESTORED, before=before, after=_percent(assignment, student))


def _percent(assignment: Assignment, student: Member) -> float | None:
    grade = grade_assignment(assignment, [student.pk], for_staff=True)[student.pk]
    return None if grade.is_excused else rounded(grade.percent, 2)


def _announce(assignment: Assignment, student: Member, kind: str, **details: object) -> None:
    audit.record(assignment.course_id, kind, assignment=assignment, member=student, **details)
    grades_changed.send(assignment, [student.pk])
