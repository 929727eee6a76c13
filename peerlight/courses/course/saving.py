"""Starting a course, and changing its settings."""

from django.db import transaction

from peerlight.courses.course.time_zones import Keep, follow_zone
from peerlight.courses.grading import audit
from peerlight.courses.models import Course, Member, Role
from peerlight.courses.people.membership import invite
from peerlight.courses.web.access import Caller, display_name
from peerlight.courses.writes.locks import hold_course


@transaction.atomic
def start_course(course: Course, teacher: Caller) -> Member:
    course.save()
    invite(course, Role.STUDENT)
    return Member.objects.create(course=course, user_id=teacher.pk, name=display_name(teacher), role=Role.TEACHER)


def save_course(course: Course, deadlines_keep: str = Keep.MOMENT) -> None:
    """`deadlines_keep` matters only if the time zone has changed."""
    with hold_course(course.pk):
        before = Course.objects.get(pk=course.pk)
        audit.record_settings(before, course)
        course.save()
        follow_zone(before, course, Keep(deadlines_keep))
