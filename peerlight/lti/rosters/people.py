"""Courses and members as the LMS describes them. People are told apart by its id alone, never by name or email."""

import hashlib
from datetime import timedelta
from zoneinfo import available_timezones

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from peerlight.api import save_members
from peerlight.courses.models import Course, Member
from peerlight.courses.writes.locks import hold_course, share_course
from peerlight.jobs.queueing import enqueue
from peerlight.lti.errors import LaunchError
from peerlight.lti.messages.claims import Launch, Person
from peerlight.lti.models import LmsCourse, LmsMember, Platform
from peerlight.lti.rosters.kinds import SYNC_COURSE

ROSTER_FRESH_FOR = timedelta(hours=1)


def admit(platform: Platform, launch: Launch) -> LmsMember:
    """Each launch sets the role afresh, even where that leaves the course with no teacher."""
    if launch.person.role is None:
        known = LmsMember.objects.filter(lms_course__platform=platform, lms_course__context_id=launch.context_id)
        if former := known.filter(subject=launch.person.subject, member__is_active=True).first():
            _update(former.member, launch.person)
        raise LaunchError(
            _("The person is not a student, assistant or teacher in the course."),
            _("Only this course's students and teachers can open this activity."),
        )
    lms_course = _course_for(platform, launch)
    # In a lane of their own, so that two embeds which launch together make one member, and a class does not queue.
    with share_course(lms_course.pk, f"launch {launch.person.subject}"):
        person = lms_course.people.select_related("member").filter(subject=launch.person.subject).first()
        if person is None:
            (person,) = enrol(lms_course, [launch.person])
        person.launched_at = timezone.now()
        person.save(update_fields=["launched_at"])
    person.member.course = lms_course.course
    _update(person.member, launch.person)
    checked_at = lms_course.roster_checked_at
    is_stale = not checked_at or (person.member.is_staff and timezone.now() - checked_at > ROSTER_FRESH_FOR)
    if lms_course.roster_url and is_stale:
        enqueue(SYNC_COURSE, lms_course.pk)
    return person


def enrol(lms_course: LmsCourse, people: list[Person]) -> list[LmsMember]:
    members = Member.objects.bulk_create(
        Member(
            course_id=lms_course.pk, name=each.name or _stand_in_name(each), role=str(each.role), is_test=each.is_test
        )
        for each in people
    )
    return LmsMember.objects.bulk_create(
        LmsMember(member=member, lms_course=lms_course, subject=each.subject)
        for member, each in zip(members, people, strict=True)
    )


def _course_for(platform: Platform, launch: Launch) -> LmsCourse:
    known = platform.courses.select_related("course").filter(context_id=launch.context_id)
    lms_course = known.first()
    if lms_course is None:
        with transaction.atomic():
            # There is no course to lock yet, and two embeds which launch together must make only one.
            Platform.objects.select_for_update(no_key=True).get(pk=platform.pk)
            lms_course = known.first() or platform.courses.create(
                context_id=launch.context_id, course=_new_course(launch)
            )
    # Some launches, such as Open edX's deep linking, leave the services out.
    offered = {"columns_url": launch.columns_url, "grade_scopes": launch.grade_scopes, "roster_url": launch.roster_url}
    if changed := {name: value for name, value in offered.items() if value and value != getattr(lms_course, name)}:
        vars(lms_course).update(changed)
        lms_course.save(update_fields=changed)
    return lms_course


def _new_course(launch: Launch) -> Course:
    """On the clock of whoever opens it first, since nobody is asked as they are on the site."""
    zone = {"time_zone": launch.time_zone} if launch.time_zone in available_timezones() else {}
    return Course.objects.create(title=launch.course_title or _("My course"), **zone)


def _update(member: Member, person: Person) -> None:
    standing = (person.role or member.role, person.role is not None, person.is_test)
    if standing != (member.role, member.is_active, member.is_test) or person.name not in ("", member.name):
        member.role, member.is_active, member.is_test = standing
        member.name = person.name or member.name
        with hold_course(member.course_id):
            save_members(member.course, [member])


def _stand_in_name(person: Person) -> str:
    return _("Unnamed %(code)s") % {"code": hashlib.sha256(person.subject.encode()).hexdigest()[:6]}
