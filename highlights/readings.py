"""A course's readings: who may open one, saving and revising its text, and the questions that belong to it."""

from collections.abc import Iterable

from django.db import transaction
from django.db.models import Q, QuerySet
from django.shortcuts import get_object_or_404

from highlights.anchoring import Text, reanchor, segment
from highlights.kinds import PREDICT_COURSE
from highlights.models import AssignedReading, Highlight, QuestionLink, Reading
from highlights.models.highlights import PLACE_FIELDS
from highlights.models.readings import LONG_FIELDS
from peerlight.courses.deadlines import visible_activities
from peerlight.courses.models import Activity, Member, Question, ReferenceText
from peerlight.jobs.queueing import enqueue


def visible_readings(member: Member, *needed: str) -> QuerySet[Reading]:
    """Of `LONG_FIELDS`, only those named are loaded."""
    readings = Reading.objects.filter(course_id=member.course_id).defer(*set(LONG_FIELDS) - set(needed))
    if member.is_staff:
        return readings
    assigned = AssignedReading.objects.filter(activity__in=visible_activities(member).values("pk")).values("reading")
    return readings.filter(Q(is_open=True, is_archived=False) | Q(pk__in=assigned))


def get_reading(member: Member, reading_id: int, *needed: str) -> Reading:
    return get_object_or_404(visible_readings(member, *needed), pk=reading_id)


@transaction.atomic
def save_reading(reading: Reading, html: str) -> Reading:
    """Saves it with this sanitised HTML as its text. In a revision, every highlight follows or becomes unplaced."""
    reading.html, text = segment(html)
    reading.sentences, reading.text = text.as_json(), text
    readable = text.readable(0, len(text.content))
    reading.words = len(readable.split())
    if stored := Reading.objects.select_for_update().filter(pk=reading.pk).first():
        reading.version = stored.version
        if stored.text != text:
            reading.version += 1
            stored.earlier_texts.create(version=stored.version, sentences=stored.sentences)
            _move_highlights(stored, text)
        if (stored.html, stored.is_open) != (reading.html, reading.is_open):
            forget_matches(reading.links.all(), reading.course_id)
        Activity.objects.filter(assigned_reading__reading=reading).update(label=reading.title)
    reading.save()
    keep_reference_text(reading)
    return reading


@transaction.atomic
def set_archived(reading: Reading, is_archived: bool) -> None:
    reading.is_archived = is_archived
    reading.save(update_fields=["is_archived"])
    keep_reference_text(reading)


def keep_reference_text(reading: Reading) -> None:
    source = f"reading:{reading.pk}"
    if reading.is_archived:
        ReferenceText.objects.filter(course=reading.course_id, source=source).delete()
    else:
        text = reading.text.readable(0, len(reading.text.content))
        ReferenceText.objects.update_or_create(course_id=reading.course_id, source=source, defaults={"text": text})


@transaction.atomic
def link_questions(reading: Reading, questions: Iterable[Question]) -> None:
    """A question belongs to one section, so this moves any that had another."""
    questions = list(questions)
    QuestionLink.objects.filter(question__in=questions).exclude(reading=reading).delete()
    links = [QuestionLink(question=question, reading=reading) for question in questions]
    QuestionLink.objects.bulk_create(links, ignore_conflicts=True)
    if links:
        enqueue(PREDICT_COURSE, reading.course_id)


def unlink_questions(questions: Iterable[Question]) -> None:
    QuestionLink.objects.filter(question__in=questions).delete()


def questions_of(reading: Reading) -> QuerySet[Question]:
    return Question.objects.filter(reading_link__reading=reading, is_archived=False).order_by("pk")


def forget_matches(links: QuerySet[QuestionLink], course_id: int) -> None:
    if links.update(match=None, passages=[]):
        enqueue(PREDICT_COURSE, course_id)


def _move_highlights(old: Reading, new: Text) -> None:
    highlights = list(old.highlights.all())
    for highlight, selector in zip(highlights, reanchor(old.text, new, [h.selector for h in highlights]), strict=True):
        highlight.place(new, selector)
    # An upsert, since `bulk_update` takes many times as long on a large class's rows.
    Highlight.objects.bulk_create(
        highlights, 500, update_conflicts=True, unique_fields=["id"], update_fields=PLACE_FIELDS
    )
