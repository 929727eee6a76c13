"""Which questions a teacher may look through."""

from django.db.models import Q, QuerySet

from peerlight.courses.models import Member, Question, Role


def library_of(member: Member) -> QuerySet[Question]:
    """Those of every course that they teach, and those that colleagues share."""
    memberships = Member.objects.filter(user=member.user_id) if member.user_id else Member.objects.none()
    taught = memberships.filter(role=Role.TEACHER, is_active=True).values("course")
    # Someone who teaches one course and takes another must not find its keys here.
    taken = memberships.filter(role=Role.STUDENT, is_test=False).values("course")
    visible = Q(course=member.course) | Q(course__in=taught) | (Q(is_shared=True) & ~Q(course__in=taken))
    return Question.objects.filter(visible, is_archived=False, is_assignable=True)
