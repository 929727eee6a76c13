"""Joining one student's two places in a course, on a teacher's word.

The place that is given up stays behind as someone who has left, with its account. So no account changes hands or loses
a role that guards it, and work that cannot count twice is kept there.
"""

from datetime import UTC, datetime
from typing import NamedTuple

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from peerlight.courses.errors import Refusal
from peerlight.courses.events import members_changed, members_merged
from peerlight.courses.grading import audit
from peerlight.courses.grading.adjustments import resend_grades
from peerlight.courses.grading.gradebook import Gradebook
from peerlight.courses.models import Assignment, Attempt, Course, Invitation, Member, Role
from peerlight.courses.people import personal_links
from peerlight.courses.privacy.consent import set_consent
from peerlight.courses.writes.basis import basis_of

NEVER = datetime.max.replace(tzinfo=UTC)


class Grades(NamedTuple):
    """One row of the preview, in per cent. None is no grade: excused, or not started while there is still time."""

    # None for the course grade.
    assignment: Assignment | None
    kept: float | None
    absorbed: float | None
    merged: float | None


class Merge(NamedTuple):
    kept: Member
    absorbed: Member
    grades: list[Grades]
    # Answers to what both places answered. The earlier one counts, and these do not.
    set_aside: list[Attempt]

    @property
    def basis(self) -> str:
        figures = [(row.assignment and row.assignment.pk, *row[1:]) for row in self.grades]
        who = [(member.pk, str(member.user_id)) for member in (self.kept, self.absorbed)]
        return basis_of({"merge": [who, figures, [attempt.pk for attempt in self.set_aside]]})


def mergeable(course_id: int) -> QuerySet[Member]:
    """Not those from an LMS, which says who is who. They have no account, email or personal link."""
    is_ours = Q(user__isnull=False) | ~Q(email="") | Q(personal_link__isnull=False)
    return Member.objects.filter(is_ours, course=course_id, role=Role.STUDENT, has_taught=False, merged_into=None)


def preview_merge(member: Member, other: Member) -> Merge:
    """It merges and rolls back, so that the preview cannot differ from what would happen."""
    with transaction.atomic():
        done = _merge(member, other)
        transaction.set_rollback(True)
    return done._replace(kept=Member.objects.get(pk=done.kept.pk), absorbed=Member.objects.get(pk=done.absorbed.pk))


@transaction.atomic
def merge_members(member: Member, other: Member, basis: str) -> Merge:
    """`member` stays, unless only `other` has an account. `basis` is that of the preview which the teacher saw."""
    done = _merge(member, other)
    if done.basis != basis:
        raise Refusal(_("Their work or grades have changed since the preview, so nothing was merged. Check it again."))
    return done


def unmerge_those_let_back_in(course: Course) -> None:
    course.members.filter(is_active=True, merged_into__isnull=False).update(merged_into=None)


def _merge(member: Member, other: Member) -> Merge:
    kept, absorbed = _pair(member, other)
    book = Gradebook(kept.course, kept.course.assignments.filter(is_archived=False))
    before = _percents(book, kept), _percents(book, absorbed)
    names = {"before": _described(absorbed), "after": _described(kept)}
    set_aside = _move_attempts(kept, absorbed)
    _move_decisions(kept, absorbed)
    members_merged.send(kept, absorbed)
    _join_consents(kept, absorbed)
    _join_details(kept, absorbed)
    members_changed.send(kept.course)
    resend_grades(kept)
    rows = [Grades(*row) for row in zip([*book.assignments, None], *before, _percents(book, kept), strict=True)]
    audit.record(kept.course_id, audit.Kind.MERGED, member=kept, **names)
    for row in rows:
        for place, was in ((names["after"], row.kept), (names["before"], row.absorbed)):
            if row.assignment and was != row.merged and (was is not None or place == names["after"]):
                change = {"subject": place[:200], "before": was, "after": row.merged}
                audit.record(kept.course_id, audit.Kind.MERGED, member=kept, assignment=row.assignment, **change)
    return Merge(kept, absorbed, rows, set_aside)


def _pair(member: Member, other: Member) -> tuple[Member, Member]:
    """Read afresh, the one to keep first."""
    found = mergeable(member.course_id).in_bulk([member.pk, other.pk])
    if len(found) != 2:
        raise Refusal(_("Choose two students who are not from an LMS, were never teachers and are not merged already."))
    kept, absorbed = sorted((found[member.pk], found[other.pk]), key=lambda each: each.user_id is None)
    if len({each.student_number.casefold() for each in (kept, absorbed)} - {""}) == 2:
        raise Refusal(_("Their student IDs differ, so these may be two people. If not, correct the wrong ID first."))
    return kept, absorbed


def _described(member: Member) -> str:
    address = member.user.get_username() if member.user else member.email or member.student_number
    return f"{member.name} ({address})"


def _percents(book: Gradebook, member: Member) -> list[float | None]:
    grades, total = book.line(member).grades, Gradebook(book.course).line(member).total
    own = [None if grade.is_excused or not grade.is_worth_showing(due) else grade.percent for grade, due in grades]
    return [None if percent is None else round(float(percent), 2) for percent in (*own, total.percent)]


def _move_attempts(kept: Member, absorbed: Member) -> list[Attempt]:
    """The first answer is final, so a second place never buys a second try."""

    def sent_at(attempt: Attempt) -> datetime:
        return attempt.answered_at or attempt.finished_at or NEVER

    own = {attempt.activity_id: attempt for attempt in kept.attempts.all()}
    counting, leaving = [], []
    for attempt in absorbed.attempts.order_by("pk"):
        rival = own.get(attempt.activity_id)
        if rival is None or (sent_at(attempt), not attempt.draft) < (sent_at(rival), not rival.draft):
            counting.append(attempt.pk)
            leaving += [rival.pk] if rival else []
    # One attempt for each member and activity is checked row by row, so a swap needs a third member.
    spare = Member.objects.create(course=kept.course, is_active=False)
    for ids, owner in ((leaving, spare), (counting, kept), (leaving, absorbed)):
        Attempt.objects.filter(pk__in=ids).update(member=owner)
    spare.delete()
    return list(absorbed.attempts.exclude(answered_at=None).select_related("activity__question").order_by("pk"))


def _move_decisions(kept: Member, absorbed: Member) -> None:
    for adjustment in absorbed.adjustments.select_related("assignment"):
        if kept.adjustments.filter(assignment=adjustment.assignment).exclude(percent=adjustment.percent).exists():
            problem = _("The two were given different grades by hand for “%(title)s”. Undo one of them first.")
            raise Refusal(problem % {"title": adjustment.assignment})
    for extension in absorbed.extensions.all():
        shorter = kept.extensions.filter(assignment=extension.assignment_id, due_at__lt=extension.due_at)
        shorter.update(due_at=extension.due_at)
    personal_links.move_history(absorbed, kept)


def _join_consents(kept: Member, absorbed: Member) -> None:
    """Only what both agreed to. A place that nobody took has not been asked."""
    asked = [kept, absorbed] if absorbed.user_id or absorbed.allows_reuse or absorbed.allows_research else [kept]
    agreed = {name: all(getattr(each, name) for each in asked) for name in ("allows_reuse", "allows_research")}
    Member.objects.filter(Q(pk=absorbed.pk) | Q(merged_into=absorbed)).update(merged_into=kept, is_active=False)
    set_consent(kept, **agreed)


def _join_details(kept: Member, absorbed: Member) -> None:
    """A second email stays with the place given up, by which a class list that still has it finds the student."""
    if not (kept.email or kept.student_number) and (absorbed.email or absorbed.student_number):
        kept.name = absorbed.name
    if not kept.email:
        kept.email, absorbed.email = absorbed.email, ""
    kept.student_number, absorbed.student_number = kept.student_number or absorbed.student_number, ""
    kept.section_id = kept.section_id or absorbed.section_id
    kept.extra_hours = max(kept.extra_hours, absorbed.extra_hours)
    kept.is_active |= absorbed.is_active
    kept.save(update_fields=["name", "email", "student_number", "section", "extra_hours", "is_active"])
    absorbed.save(update_fields=["email", "student_number"])
    Invitation.objects.filter(member=absorbed).delete()
