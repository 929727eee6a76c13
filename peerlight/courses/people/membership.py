"""Joining a course, changing role in it and leaving it."""

from datetime import timedelta
from typing import Any

from django.contrib.auth.models import Permission
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from peerlight.courses.errors import Refusal
from peerlight.courses.events import members_changed
from peerlight.courses.grading import adjustments
from peerlight.courses.models import Course, Invitation, Member, Role, Section
from peerlight.courses.people import personal_links
from peerlight.courses.web.access import display_name
from peerlight.courses.writes.locks import hold_course

STAFF_INVITATION_LIFE = timedelta(days=14)


@transaction.atomic
def invite(course: Course | None, role: str) -> Invitation:
    """A course has one student link, which a new one replaces. Any other link is for one person."""
    invitation = Invitation(course=course, role=role)
    if invitation.is_single_use:
        invitation.expires_at = timezone.now() + STAFF_INVITATION_LIFE
    else:
        Invitation.objects.filter(course=course, role=role, member=None).delete()
    invitation.save()
    return invitation


def open_invitations() -> QuerySet[Invitation]:
    is_free = Q(member=None) | Q(member__user=None, member__is_active=True, member__role=Role.STUDENT)
    return Invitation.objects.filter(is_free).exclude(expires_at__lt=timezone.now()).select_related("course", "member")


def student_link(course_id: int) -> Invitation | None:
    """The one that the whole class joins by, unless it is turned off."""
    return Invitation.objects.filter(course=course_id, role=Role.STUDENT, member=None).first()


def accept(invitation: Invitation, user: Any) -> None:
    with hold_course(invitation.course_id) if invitation.course_id else transaction.atomic():
        if (still_open := open_invitations().filter(pk=invitation.pk).first()) is None:
            raise Refusal(_("This link has already been used."))
        _use(still_open, user)


def _use(invitation: Invitation, user: Any) -> None:
    if invitation.is_single_use and not Invitation.objects.filter(pk=invitation.pk).delete()[0]:
        raise Refusal(_("This link has already been used."))
    if invitation.member:
        personal_links.claim(invitation.member, user)
    elif invitation.course:
        _join(invitation.course, user, invitation.role)
    elif invitation.role == Invitation.ADMIN:
        user.is_staff = user.is_superuser = True
        user.save()
    else:
        user.user_permissions.add(Permission.objects.get_by_natural_key("add_course", "peerlight_courses", "course"))


def _join(course: Course, user: Any, role: str) -> None:
    member, is_new = Member.objects.get_or_create(
        course=course, user=user, defaults={"name": display_name(user), "role": role}
    )
    if role == Role.STUDENT:
        if member.merged_into_id:
            raise Refusal(_("Your place in this course was merged with your other one. Sign in with that account."))
        if not member.is_active:
            raise Refusal(_("You were removed from this course. Ask its teacher to let you back in."))
        if is_new:
            personal_links.offer_place(course, user)
    elif not (member.is_teacher and member.is_active):
        change_member(member, role=role, is_active=True)


@transaction.atomic
def change_member(member: Member, *, role: str, is_active: bool) -> None:
    if (member.role, member.is_active) == (role, is_active):
        return
    teachers = member.course.members.filter(role=Role.TEACHER, is_active=True)
    if list(teachers) == [member]:
        raise Refusal(_("A course needs at least one teacher."))
    member.has_taught |= member.is_teacher
    member.role, member.is_active = role, is_active
    member.save(update_fields=["role", "is_active", "has_taught"])
    members_changed.send(member.course)


@transaction.atomic
def update_member(member: Member, **changes: Any) -> None:
    """Takes any of name, student_number, section, extra_hours, role and is_active."""
    change_member(member, role=changes.pop("role", member.role), is_active=changes.pop("is_active", member.is_active))
    adjustments.accommodate(member, changes.pop("extra_hours", member.extra_hours))
    number = changes.get("student_number")
    if number and member.course.members.filter(student_number__iexact=number).exclude(pk=member.pk).exists():
        raise Refusal(_("Someone else in this course has that student ID."))
    for name, value in changes.items():
        setattr(member, name, value)
    member.save(update_fields=changes)


@transaction.atomic
def save_section(section: Section) -> Section:
    if section.course.sections.filter(name__iexact=section.name).exclude(pk=section.pk).exists():
        raise Refusal(_("There is already a section called “%(name)s”.") % {"name": section.name})
    section.save()
    return section
