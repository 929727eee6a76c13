"""Searching questions by their words, tags and discipline."""

from django.db.models import QuerySet

from peerlight.courses.models import Question, QuestionTag
from peerlight.formats.banks.describing import fold

MAX_WORDS = 20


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
