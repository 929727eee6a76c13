"""One student's two tabs, and two teachers, at the same reading."""

from uuid import uuid4

import pytest

from highlights.models import Highlight, Reading
from peerlight.courses.models import Assignment
from tests.classroom import Classroom
from tests.highlights.lesson import BEES, ICE, Lesson
from tests.races import acts


@pytest.fixture
def lesson(race):
    return Lesson(Classroom(), f"{BEES} {ICE}")


def mark(lesson, student, key, **fields):
    return acts.call(student, "put", "api_highlight", lesson.reading.pk, key, **lesson.place(ICE), **fields)


def revise(lesson, **fields):
    return acts.call(lesson.room.teacher, "put", "api_reading", lesson.reading.pk, title="Nature", **fields)


def test_two_tabs_marking_one_sentence_make_one_highlight_with_both_notes(race, lesson):
    student = lesson.room.enrol()
    for _ in race(*(mark(lesson, student, uuid4(), note=note, seen_note="") for note in ("One", "Two"))):
        assert Highlight.objects.get().note in ("One\n\nTwo", "Two\n\nOne")


def test_a_note_against_a_removal_is_kept(race, lesson):
    student = lesson.room.enrol()
    key = lesson.mark(student, ICE)
    for _ in race(
        *(mark(lesson, student, key, seen_note="", **act) for act in ({"note": "Mine"}, {"is_removed": True}))
    ):
        assert Highlight.objects.get(removed_at=None).note == "Mine"


def test_a_highlight_against_a_revision_lands_on_its_words(race, lesson):
    for _ in race(mark(lesson, lesson.room.enrol(), uuid4()), revise(lesson, text=f"Snow is white. {BEES} {ICE}")):
        highlight = Highlight.objects.get()
        assert Reading.objects.get().text.content[highlight.start : highlight.end] == ICE


def test_of_two_revisions_one_is_saved_and_the_other_is_told(race, lesson):
    basis = lesson.room.teacher.get("api_reading", lesson.reading.pk).json()["basis"]
    for replies in race(*(revise(lesson, text=text, basis=basis) for text in ("One.", "Two."))):
        saved, refused = sorted(replies, key=lambda reply: reply.status_code)
        assert (saved.status_code, refused.status_code) == (200, 409)
        assert Reading.objects.get().source == saved.json()["text"] == refused.json()["current"]["text"]


def test_a_later_quiz_scheduled_from_two_pages_is_made_once(race):
    lesson = Lesson(Classroom())
    for _ in race(*(acts.post(lesson.room.teacher, "later_quiz", lesson.assignment.pk, days=days) for days in (7, 14))):
        assert Assignment.objects.filter(title__startswith="Later quiz").count() == 1
