"""What a host project calls: courses and enrolments in, grades out. docs/integrating.md describes it.

Import it once Django's apps are loaded, such as in a view or in `AppConfig.ready`.
"""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from zoneinfo import available_timezones

from django.contrib.auth.base_user import AbstractBaseUser
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from peerlight.courses import events
from peerlight.courses.course.saving import save_course
from peerlight.courses.course.time_zones import Keep
from peerlight.courses.grading.adjustments import resend_grades
from peerlight.courses.grading.announcing import ANNOUNCE_GRADES, grades_ready
from peerlight.courses.grading.grades import Grading
from peerlight.courses.models import Assignment, Course, Member, Role
from peerlight.courses.web.access import display_name
from peerlight.courses.writes.locks import hold_course
from peerlight.jobs.models import Job
from peerlight.jobs.queueing import enqueue

__all__ = ["Role", "StudentGrade", "enrol", "get_grades", "grades_ready", "sync_course", "sync_enrolments", "unenrol"]


@dataclass(frozen=True)
class StudentGrade:
    member: Member
    # None while it is held, and for a student who is excused.
    percent: float | None
    has_begun: bool
    is_finished: bool
    is_excused: bool
    # It would tell the student a correct answer that this assignment, or another, does not show yet.
    is_held: bool
    # When that ends, unless it waits for the teacher.
    held_until: datetime | None
    # When it next changes by the clock alone: the hold ends, or closing makes a first answer stand.
    changes_at: datetime | None = None


def sync_course(course_id: int | None, *, title: str, deadlines_keep: str = Keep.MOMENT, **fields: object) -> Course:
    """Updates the course or, given None, makes one. Keep its `pk` with your own course.

    If the time zone changes, deadlines keep their "moment" or their "clock" time.
    """
    if deadlines_keep not in Keep.values:
        raise ValidationError({"deadlines_keep": _("Give “clock” or “moment”.")})
    with transaction.atomic() if course_id is None else hold_course(course_id):
        course = Course() if course_id is None else Course.objects.get(pk=course_id)
        for name, value in {"title": title, **fields}.items():
            setattr(course, Course._meta.get_field(name).name, value)
        course.full_clean()
        if course.time_zone not in available_timezones():
            raise ValidationError({"time_zone": _("That is not the name of a time zone.")})
        if course_id is None:
            course.save()
        else:
            save_course(course, deadlines_keep)
    return course


def enrol(course: Course, user: AbstractBaseUser, role: str = Role.STUDENT) -> Member:
    """Also changes a role, or brings back someone who had left along with their work."""
    _set_roles(course, course.members.filter(user=user.pk), {user: role})
    return course.members.get(user=user.pk)


def unenrol(course: Course, user: AbstractBaseUser) -> None:
    """Their work is kept, and no longer counts."""
    _set_roles(course, course.members.filter(user=user.pk), {})


def sync_enrolments(
    course: Course,
    *,
    students: Iterable[AbstractBaseUser],
    teachers: Iterable[AbstractBaseUser],
    assistants: Iterable[AbstractBaseUser] = (),
) -> None:
    """Enrols these users and unenrols all others. Someone listed twice gets the higher role."""
    groups = {Role.STUDENT: students, Role.ASSISTANT: assistants, Role.TEACHER: teachers}
    roles = {user: str(role) for role, users in groups.items() for user in users}
    _set_roles(course, course.members.exclude(user=None), roles)


def _set_roles(course: Course, members: QuerySet[Member], roles: dict[AbstractBaseUser, str]) -> None:
    """Any of `members` who has no role in `roles` leaves."""
    with hold_course(course.pk):
        wanted = {user.pk: (display_name(user), Role(role)) for user, role in roles.items()}
        changed, absent = [], {member.pk for member in members if not member.is_active}
        for member in members:
            before = (member.name, member.role, member.is_active)
            member.is_active = member.user_id in wanted
            member.name, member.role = wanted.pop(member.user_id, before[:2])
            if before != (member.name, member.role, member.is_active):
                changed.append(member)
        Member.objects.bulk_create(
            Member(course=course, user_id=user_id, name=name, role=role) for user_id, (name, role) in wanted.items()
        )
        save_members(course, changed)
        # No grade was announced while they were away.
        for member in changed:
            if member.pk in absent:
                resend_grades(member)


def save_members(course: Course, changed: list[Member]) -> None:
    """For a roster that is kept elsewhere, and so is followed even where it leaves the course with no teacher."""
    if changed:
        # While the rows still hold the old roles.
        course.members.filter(role=Role.TEACHER, has_taught=False).update(has_taught=True)
        Member.objects.bulk_update(changed, ["name", "role", "is_active", "is_test"], batch_size=200)
        events.members_changed.send(course)


def graded_members(course_id: int) -> QuerySet[Member]:
    """With an LMS's test student, so that a teacher can watch a grade arrive."""
    return Member.objects.filter(course_id=course_id, role=Role.STUDENT, is_active=True)


def get_grades(assignment: Assignment, member_ids: Collection[int] | None = None) -> list[StudentGrade]:
    """One for each enrolled student, and safe to show to them."""
    members = graded_members(assignment.course_id).order_by("pk")
    grading = Grading.of(assignment, member_ids)

    def describe(member: Member) -> StudentGrade:
        grade = grading.for_student(assignment, member.pk)
        return StudentGrade(
            member,
            percent=None if grade.is_withheld or grade.is_excused else grade.percent,
            has_begun=bool(grade.outcomes) or grade.is_adjusted,
            is_finished=grade.finished == grade.size,
            is_excused=grade.is_excused,
            is_held=grade.is_withheld,
            held_until=grade.hold.until if grade.hold else None,
            changes_at=grade.changes_at(grading.windows.of(assignment, member.pk)),
        )

    return [describe(member) for member in (members if member_ids is None else members.filter(pk__in=member_ids))]


def next_release(grades: Iterable[StudentGrade]) -> datetime | None:
    """Just after the first moment at which the clock changes one of them."""
    ends = [grade.changes_at for grade in grades if grade.changes_at]
    return max(min(ends), timezone.now()) + timedelta(seconds=1) if ends else None


def announce_grades(job: Job) -> None:
    assignment_id, *member_ids = map(int, job.scope.split(":"))
    if assignment := Assignment.objects.filter(pk=assignment_id).first():
        grades = get_grades(assignment, member_ids or None)
        if moment := next_release(grades):
            enqueue(ANNOUNCE_GRADES, assignment.pk, wait_seconds=(moment - timezone.now()).total_seconds())
        if ready := [grade for grade in grades if grade.has_begun and not grade.is_held]:
            grades_ready.send(Assignment, assignment=assignment, grades=ready)
