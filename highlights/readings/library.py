"""A course's readings: who may open one, saving and revising its text, and the questions that belong to it."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.shortcuts import get_object_or_404

from highlights.anchoring import Text, segment
from highlights.kinds import PREDICT_COURSE, READING
from highlights.models import QuestionLink, Reading, ReadingRevision
from highlights.models.readings import LONG_FIELDS, StoredPage
from highlights.models.revisions import KEPT_FIELDS
from highlights.pages.editing import follow_edit, stale_crops
from highlights.readings.revising import Relocation
from peerlight.courses.availability.visibility import get_activity, given_activities
from peerlight.courses.models import Activity, Member, Question, ReferenceText
from peerlight.courses.models.lookups import one_or_none
from peerlight.courses.writes.basis import require_current
from peerlight.courses.writes.locks import hold_course
from peerlight.jobs.queueing import enqueue


def visible_readings(member: Member, *needed: str) -> QuerySet[Reading]:
    """Of `LONG_FIELDS`, only those named are loaded."""
    readings = Reading.objects.filter(course_id=member.course_id).defer(*set(LONG_FIELDS) - set(needed))
    if member.is_staff:
        return readings
    assigned = _assigned(member).filter(assigned_reading__reading=OuterRef("pk"))
    return readings.filter(Q(is_open=True, is_archived=False) | Exists(assigned))


def get_reading(member: Member, reading_id: int, *needed: str) -> Reading:
    return get_object_or_404(visible_readings(member, *needed), pk=reading_id)


def visible_link(member: Member, question_id: int) -> QuestionLink | None:
    """With its reading, if the question has one that the member may open."""
    link = one_or_none(QuestionLink.objects.filter(question=question_id).defer("match"))
    if not link or not (reading := one_or_none(visible_readings(member).filter(pk=link.reading_id))):
        return None
    link.reading = reading
    return link


def latest_activity(member: Member, reading: Reading) -> Activity | None:
    """Of those in which a student has been given this reading."""
    activities = _assigned(member).filter(assigned_reading__reading=reading)
    activity_id = activities.order_by("pk").values_list("pk", flat=True).last()
    return get_activity(member, activity_id) if activity_id else None


@contextmanager
def saving_text(
    reading: Reading,
    html: str | None,
    basis: str | None = None,
    *,
    restored: ReadingRevision | None = None,
    pages: Callable[[Text], list[StoredPage]] | None = None,
) -> Iterator[None]:
    """Saves it with this sanitised HTML as its text, in one transaction with the block. Do not call it within another.

    With None, its `html` and `sentences` are saved as they stand. In a revision, every highlight follows or becomes
    unplaced, and the earlier text is kept. Raises `Conflict` if `basis` is out of date.

    `pages` stores a file's pages for the text. Without it, any pages that the reading has follow the edit.
    """
    same_row = Reading.objects.filter(pk=reading.pk)
    earlier = same_row.first()
    if html is None:
        text = Text.from_json(reading.sentences)
    else:
        reading.html, text = segment(html, earlier=earlier.text if earlier else None)
        if pages:
            reading.pages = pages(text)
        elif earlier:
            reading.pages = follow_edit(earlier.pages, earlier.text, text)
            for crop in stale_crops(earlier.html, reading.html) if earlier.pages else ():
                reading.html, reading.source = reading.html.replace(crop, ""), reading.source.replace(crop, "")
    reading.sentences, reading.text = text.as_json(), text
    reading.words = len(text.readable(0, len(text.content)).split())
    relocation = Relocation(earlier, text, restored) if earlier and earlier.text != text else None
    with hold_course(reading.course_id):
        if stored := same_row.first():
            if basis:
                require_current(basis, {}, stored.editable)
            _revise(stored, reading, relocation, restored)
        reading.save()
        keep_reference_text(reading)
        yield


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


def reading_id_of(question: Question) -> int | None:
    return QuestionLink.objects.filter(question=question).values_list("reading", flat=True).first()


def questions_of(reading: Reading) -> QuerySet[Question]:
    return Question.objects.filter(reading_link__reading=reading, is_archived=False).order_by("pk")


def forget_matches(links: QuerySet[QuestionLink], course_id: int) -> None:
    if links.update(match=None, passages=[]):
        enqueue(PREDICT_COURSE, course_id)


def _assigned(member: Member) -> QuerySet[Activity]:
    return given_activities(member.course_id).filter(kind=READING.name)


def _revise(stored: Reading, reading: Reading, relocation: Relocation | None, restored: ReadingRevision | None) -> None:
    reading.version, reading.is_archived = stored.version, stored.is_archived
    has_changed = any(getattr(stored, name) != getattr(reading, name) for name in ("html", "source", "pages", "text"))
    kept = stored.revisions.create(**{name: getattr(stored, name) for name in KEPT_FIELDS}) if has_changed else None
    if kept and stored.text != reading.text:
        reading.version += 1
        stored.earlier_texts.create(version=stored.version, sentences=stored.sentences)
        if not relocation or relocation.stored.version != stored.version:
            # Another revision came in between.
            relocation = Relocation(stored, reading.text, restored)
        relocation.apply(kept)
    if (stored.html, stored.is_open) != (reading.html, reading.is_open):
        forget_matches(reading.links.all(), reading.course_id)
    Activity.objects.filter(assigned_reading__reading=reading).update(label=reading.title)


def current_readings(course_id: int) -> QuerySet[Reading]:
    return Reading.objects.filter(course=course_id, is_archived=False).defer(*LONG_FIELDS)
