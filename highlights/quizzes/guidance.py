"""What a student is pointed to before a quiz and after a miss. A prediction only orders it, and is never shown."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet

from highlights.annotations.marking import marked_sentences
from highlights.kinds import LATER_QUIZ
from highlights.model.advice import sentences_to_revisit
from highlights.models import Highlight, Reading
from highlights.quizzes.answering import result_of
from highlights.readings.excerpts import with_images
from highlights.readings.library import visible_link
from peerlight.courses.availability.deadlines import window_of
from peerlight.courses.availability.held_keys import Holds
from peerlight.courses.models import Activity, Attempt, Member

PASSAGES = 3
EVEN_CHANCE = 0.5


@dataclass(frozen=True)
class Passage:
    reading: Reading
    sentence: int
    html: str
    was_marked: bool


def reading_behind(member: Member, activity: Activity) -> Reading | None:
    """The reading that a question is about, if they may open it. None in a later quiz, which tests memory."""
    if activity.kind == LATER_QUIZ.name or not activity.question_id:
        return None
    link = visible_link(member, activity.question_id)
    return link.reading if link else None


def before_questions(member: Member, activity: Activity) -> list[Passage]:
    """For the assignment's questions on the same reading as this one, until the student has opened any of them."""
    asked = _asked_with(activity.question_id or 0, activity.assignment_id, member.pk)
    links = [each.question.reading_link for each in asked]
    if any(each.was_opened for each in asked) or not any(link.passages for link in links):
        return []
    if window_of(activity).has_closed or not (reading := reading_behind(member, activity)):
        return []
    # These passages point to the answer, which may be more help than another assignment allows.
    holds = Holds((each.question_id for each in asked), [member.pk])
    links = [each.question.reading_link for each in asked if not holds.elsewhere(each, member.pk)]
    if not any(link.passages for link in links):
        return []
    chances = member.forecasts.filter(reading=reading).values_list("chances", flat=True).first() or {}
    p = [chances.get(str(link.question_id), [EVEN_CHANCE])[0] for link in links]
    marked = marked_sentences(member.highlights.filter(reading=reading))[member.pk]
    contexts = {passage["sentence"]: dict(passage["context"]) for link in links for passage in link.passages}
    passages, shown = list[Passage](), set[int]()
    for position in sentences_to_revisit([link.shares for link in links], p, marked):
        if position not in shown and len(passages) < PASSAGES:
            fresh = {at: html for at, html in contexts[position].items() if at not in shown}
            shown.update(fresh)
            html = with_images(" ".join(fresh.values()), reading.course_id)
            passages.append(Passage(reading, min(fresh), html, not marked.isdisjoint(fresh)))
    return sorted(passages, key=lambda passage: passage.sentence)


def after_miss(attempt: Attempt) -> list[Passage]:
    """Empty unless they got it wrong, at first or in the end, and may know that."""
    link = visible_link(attempt.member, attempt.question_id or 0)
    result = result_of(attempt) if link and link.passages else None
    if not link or not result or not (result.key or result.key.is_graded):
        return []
    if {attempt.first_choice_id, attempt.final_choice_id} <= result.key:
        return []
    reading = link.reading
    spans = _spans_marked_at(attempt.started_at, reading.pk, attempt.member_id)
    return [
        Passage(
            reading,
            passage["sentence"],
            with_images(passage["html"], reading.course_id),
            any(start <= passage["sentence"] <= end for start, end in spans),
        )
        for passage in sorted(link.passages, key=lambda passage: passage["sentence"])
    ]


def _spans_marked_at(moment: datetime, reading_id: int, member_id: int) -> QuerySet[Highlight, Any]:
    made = Highlight.objects.filter(member=member_id, reading=reading_id, created_at__lt=moment)
    had = made.filter(Q(removed_at=None) | Q(removed_at__gt=moment), first_sentence__isnull=False)
    return had.values_list("first_sentence", "last_sentence")


def _asked_with(question_id: int, assignment_id: int, member_id: int) -> QuerySet[Any]:
    """The assignment's activities on the same reading as this question."""
    asked = Activity.objects.filter(
        assignment=assignment_id, is_removed=False, question__reading_link__reading__links__question=question_id
    )
    opened = Exists(Attempt.objects.filter(activity=OuterRef("pk"), member=member_id))
    return (
        asked.annotate(was_opened=opened)
        .select_related("question__reading_link")
        .only("question__reading_link__passages", "question__reading_link__question")
    )
