"""Which questions a teacher may look through, and searching them."""

from django.db.models import Q, QuerySet

from peerlight.courses.models import Member, Question, QuestionTag, Role
from peerlight.courses.questions.saving import fold

MAX_WORDS = 20


def library_of(member: Member) -> QuerySet[Question]:
    """Those of every course that they teach, and those that colleagues share."""
    memberships = Member.objects.filter(user=member.user_id) if member.user_id else Member.objects.none()
    taught = memberships.filter(role=Role.TEACHER, is_active=True).values("course")
    # Someone who teaches one course and takes another must not find its keys here.
    taken = memberships.filter(role=Role.STUDENT, is_test=False).values("course")
    visible = Q(course=member.course) | Q(course__in=taught) | (Q(is_shared=True) & ~Q(course__in=taken))
    return Question.objects.filter(visible, is_archived=False, is_assignable=True)


def search(questions: QuerySet[Question], q: str = "", tag: str = "", discipline: str = "") -> QuerySet[Question]:
    """Every word must occur, in any text of the question."""
    for word in fold(q).split()[:MAX_WORDS]:
        questions = questions.filter(search_text__contains=word)
    if tag:
        questions = questions.filter(tags__name=tag.lower())
    if discipline:
        questions = questions.filter(course__discipline=discipline)
    return questions.select_related("course").prefetch_related("tags")


def tags_of(questions: QuerySet[Question]) -> list[str]:
    return list(QuestionTag.objects.filter(question__in=questions).values_list("name", flat=True).distinct())
