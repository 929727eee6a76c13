"""A course's answers and highlights as an answer set, for research."""

from collections.abc import Iterable, Iterator
from typing import Any

from django.utils import timezone

from highlights.models import Reading
from highlights.predictions.history import History
from peerlight.courses.models import Course


def answer_set(course: Course, pseudonyms: dict[int, str]) -> dict[str, Iterator[list[Any]]]:
    """Read one reading at a time."""
    whole = History(course.pk)
    readings = sorted({link.reading_id for link in whole.links.values()})
    tables = {
        "answers/questions.csv": _questions(whole),
        "answers/sentences.csv": _sentences(readings),
        "answers/responses.csv": _responses((History(course.pk, reading_id=pk) for pk in readings), pseudonyms),
        "answers/highlights.csv": _marked(course, readings, pseudonyms),
    }
    return tables if readings else {}


def _questions(history: History) -> Iterator[list[Any]]:
    yield ["question", "section", "text", "answer", "bloom"]
    for question_id, link in history.links.items():
        yield [question_id, link.reading_id, *history.wording(question_id), link.question.bloom or ""]


def _sentences(readings: list[int]) -> Iterator[list[Any]]:
    yield ["section", "sentence", "text"]
    for pk in readings:
        text = Reading.objects.only("sentences").get(pk=pk).text
        yield from ([pk, *sentence] for sentence in enumerate(text.readable_sentences()))


def _responses(histories: Iterable[History], pseudonyms: dict[int, str]) -> Iterator[list[Any]]:
    """Sorted by pseudonym, since the stored order would give away who answered when."""
    yield ["student", "question", "correct", "delay"]
    for history in histories:
        yield from sorted(
            [pseudonyms[each.member_id], each.question_id, int(bool(each.correct)), round(history.delay_days(each), 1)]
            for each in history.answered()
            if each.member_id in pseudonyms
        )


def _marked(course: Course, readings: list[int], pseudonyms: dict[int, str]) -> Iterator[list[Any]]:
    """An answer set has one list of highlights for a student and section: those made before its first question."""
    yield ["student", "section", "sentence"]
    for pk in readings:
        history, now = History(course.pk, reading_id=pk), timezone.now()
        first_seen = {each.member_id: each.seen_at for each in reversed(history.answers)}
        yield from sorted(
            [pseudonym, pk, sentence]
            for member_id, pseudonym in pseudonyms.items()
            for sentence in history.marked(member_id, pk, first_seen.get(member_id, now))
        )
