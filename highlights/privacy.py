"""What this feature holds about a person: handing it over, erasing it, and exporting it for research."""

from datetime import datetime
from typing import Any

from django.db import transaction
from django.utils import timezone

from highlights.history import History
from highlights.kinds import COMPREHENSION, PREDICT_COURSE
from highlights.models import Reading
from peerlight.courses.models import Course, Member
from peerlight.jobs.models import StoredModel
from peerlight.jobs.queueing import enqueue


def highlights_of(member: Member) -> list[dict[str, Any]]:
    rows = member.highlights.order_by("pk").values_list(
        "reading__title", "words", "colour", "note", "created_at", "removed_at"
    )
    return [
        {
            "reading": title,
            "text": words,
            "colour": colour,
            "note": note,
            "made": created_at.isoformat(),
            "removed": removed_at and removed_at.isoformat(),
        }
        for title, words, colour, note, created_at, removed_at in rows
    ]


def erase(member: Member) -> None:
    """The stored models go too, since each holds the member's ability."""
    had_highlights, _ = member.highlights.all().delete()
    member.forecasts.all().delete()
    models = list(StoredModel.objects.filter(kind=COMPREHENSION, scope=str(member.course_id)))
    for model in models:
        model.delete()
    transaction.on_commit(lambda: [model.file.delete(save=False) for model in models])
    if models or had_highlights:
        enqueue(PREDICT_COURSE, member.course_id)


def answer_set(course: Course, pseudonyms: dict[int, str]) -> dict[str, list[list[Any]]]:
    """An answer set has one list of highlights for a student and section: those made before its first question."""
    history = History(course.pk)
    if not history.links:
        return {}
    answers = [answer for answer in history.answered() if answer.member_id in pseudonyms]
    first_seen: dict[tuple[int, int], datetime] = {}
    for answer in history.answers:
        first_seen.setdefault((answer.member_id, answer.reading_id), answer.seen_at)
    readings = Reading.objects.filter(pk__in={link.reading_id for link in history.links.values()}).only("sentences")
    now = timezone.now()
    tables = {
        ("responses", "student", "question", "correct", "delay"): sorted(
            [pseudonyms[each.member_id], each.question_id, int(bool(each.correct)), round(history.delay_days(each), 1)]
            for each in answers
        ),
        ("questions", "question", "section", "text", "answer", "bloom"): [
            [question_id, link.reading_id, *history.wording(question_id), link.question.bloom or ""]
            for question_id, link in history.links.items()
        ],
        ("sentences", "section", "sentence", "text"): [
            [reading.pk, *sentence] for reading in readings for sentence in enumerate(reading.text.readable_sentences())
        ],
        ("highlights", "student", "section", "sentence"): sorted(
            [pseudonym, reading.pk, sentence]
            for member_id, pseudonym in pseudonyms.items()
            for reading in readings
            for sentence in history.marked(member_id, reading.pk, first_seen.get((member_id, reading.pk), now))
        ),
    }
    return {f"answers/{name}.csv": [header, *rows] for (name, *header), rows in tables.items()}
