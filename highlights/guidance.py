"""What a student is pointed to before a quiz and after a miss. A prediction only orders it, and is never shown."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import zip_longest

import numpy as np
from django.db.models import QuerySet

from highlights.excerpts import advisable, excerpt, headings, with_images
from highlights.kinds import LATER_QUIZ
from highlights.marking import marked_sentences
from highlights.model.advice import passages_to_revisit
from highlights.models import Highlight, QuestionLink, Reading
from highlights.quizzes import result_of
from highlights.readings import visible_readings
from peerlight.courses.deadlines import visible_activities
from peerlight.courses.models import Attempt, Member
from peerlight.prepared import prepared

PASSAGES = 3
EVEN_CHANCE = 0.5


@dataclass(frozen=True)
class Passage:
    reading: Reading
    sentence: int
    html: str
    was_marked: bool

    @property
    def url(self) -> str:
        return f"{self.reading.get_absolute_url()}#s{self.sentence}"


def before_quiz(member: Member, assignment_id: int) -> list[Passage]:
    """For the assignment's questions that they have not opened. A later quiz gets none, as it tests memory."""
    activities = visible_activities(member).filter(assignment=assignment_id).exclude(kind=LATER_QUIZ.name)
    waiting = activities.exclude(pk__in=member.attempts.values("activity")).values("question")
    links = defaultdict(list)
    for link in QuestionLink.objects.filter(question__in=waiting, match__isnull=False).order_by("pk"):
        links[link.reading_id].append(link)
    if not links:
        return []
    chances = dict(member.forecasts.filter(reading__in=links).values_list("reading", "chances"))
    # A few readings only, so that the page costs the same however long the assignment is.
    readings = visible_readings(member, "html").filter(pk__in=list(links)[:PASSAGES])
    ranked = [_worth_rereading(member, each, links[each.pk], chances.get(each.pk, {})) for each in readings]
    best = [passage for row in zip_longest(*ranked) for passage in row if passage][:PASSAGES]
    return sorted(best, key=lambda passage: (passage.reading.pk, passage.sentence))


@prepared
def links_of(question_id: int) -> QuerySet[QuestionLink]:
    """One at most."""
    return QuestionLink.objects.filter(question=question_id).defer("match")


def after_miss(attempt: Attempt) -> list[Passage]:
    """Empty unless they got it wrong, at first or in the end, and may know that."""
    link = next(iter(links_of(attempt.question_id)), None)
    result = result_of(attempt) if link and link.passages else None
    if not link or not result or not result.key or {attempt.first_choice_id, attempt.final_choice_id} <= result.key:
        return []
    if not (reading := visible_readings(attempt.member).filter(pk=link.reading_id).first()):
        return []
    before = Highlight.objects.filter(member=attempt.member, reading=reading, created_at__lt=attempt.started_at)
    had = before.exclude(removed_at__lte=attempt.started_at).exclude(first_sentence=None)
    spans = list(had.values_list("first_sentence", "last_sentence"))
    return [
        Passage(
            reading,
            passage["sentence"],
            with_images(passage["html"], reading.course_id),
            any(first <= passage["sentence"] <= last for first, last in spans),
        )
        for passage in sorted(link.passages, key=lambda passage: passage["sentence"])
    ]


def _worth_rereading(
    member: Member, reading: Reading, links: list[QuestionLink], chances: dict[str, list[float]]
) -> list[Passage]:
    marked = marked_sentences(member.highlights.filter(reading=reading))[member.pk]
    p = np.array([chances.get(str(link.question_id), [EVEN_CHANCE])[0] for link in links])
    runs = passages_to_revisit(advisable(reading.html, [link.match for link in links]), p, marked, PASSAGES)
    titles = headings(reading.html)
    bodies = [[position for position in run if position not in titles] for run in runs]
    return [Passage(reading, body[0], excerpt(reading, body), not marked.isdisjoint(body)) for body in bodies]
