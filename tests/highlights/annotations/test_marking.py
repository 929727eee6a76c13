from uuid import uuid4

import pytest
from django.db import connection
from django.urls import reverse
from pytest_django.asserts import assertContains, assertNotContains

from highlights.anchoring import select
from highlights.annotations import marking
from highlights.models import Highlight
from highlights.models.highlights import Place
from highlights.readings import library
from highlights.readings.revising import Relocation
from peerlight.courses.models import Assignment
from peerlight.courses.privacy.personal import personal_data
from tests.classroom import make_user, signed_in
from tests.highlights.lesson import BEES, ICE, TEXT, TIDES

NOTE = "I never got this <i>bit</i>"


@pytest.fixture
def student(lesson):
    return lesson.room.enrol()


def own(lesson, student):
    rows = student.api("get", "api_highlights", lesson.reading.pk).json()["results"]
    return {row["words"]: row["is_placed"] for row in rows}


def assert_in_place(lesson):
    text = lesson.reading.text
    for row in Highlight.objects.exclude(first_sentence=None).values_list(*Place._fields, named=True):
        assert row == Place.of(text, select(text, row.start, row.end))


def test_a_repeated_save_has_one_effect_and_a_late_one_revives_nothing(lesson, student):
    key = lesson.mark(student, ICE)
    lesson.mark(student, ICE, key, colour="pink", note=NOTE)
    assert Highlight.objects.values_list("colour", "note").get() == ("pink", NOTE)
    for _ in range(2):
        lesson.unmark(student, key)
    lesson.mark(student, ICE, key, colour="blue")
    late = student.api("put", "api_highlight", lesson.reading.pk, key, **lesson.place(ICE), note=NOTE)
    assertContains(late, "its note was not saved", status_code=409)
    assert own(lesson, student) == {} and Highlight.objects.get().note == ""


def test_a_classmate_with_the_same_key_touches_only_their_own(lesson, student):
    key, classmate = lesson.mark(student, ICE), lesson.room.enrol()
    lesson.unmark(classmate, lesson.mark(classmate, BEES, key))
    assert own(lesson, student) == {ICE: True}


@pytest.mark.parametrize(
    "fields", [{"end": 10**30}, {"start": 9, "end": 2}, {"start": 4, "end": 5}, {"version": 7}, {"note": "x" * 2001}]
)
def test_a_bad_highlight_is_refused(lesson, student, fields):
    response = student.api("put", "api_highlight", lesson.reading.pk, uuid4(), **lesson.place(BEES) | fields)
    assert response.status_code in (400, 409) and not Highlight.objects.exists()


def test_there_is_a_limit(lesson, student, monkeypatch):
    monkeypatch.setattr(marking, "MAX_HIGHLIGHTS", 1)
    lesson.mark(student, ICE)
    response = student.api("put", "api_highlight", lesson.reading.pk, uuid4(), **lesson.place(BEES))
    assertContains(response, "limit of 1", status_code=409)


def test_highlights_follow_a_revision_or_wait_unplaced(lesson, student):
    lesson.mark(student, ICE, note=NOTE)
    lesson.mark(student, TIDES)
    on_the_old_page = lesson.place("Owls hunt")
    lesson.revise("A new opening 🦉.\n\n" + TEXT.replace(ICE, ""))
    student.api("put", "api_highlight", lesson.reading.pk, uuid4(), **on_the_old_page)
    assert own(lesson, student) == {ICE: False, TIDES: True, "Owls hunt": True}
    assert_in_place(lesson)
    assertContains(student.get("reading", lesson.reading.pk), "1 of your highlights has no place")
    for text in ("No longer in the text", "never got this &lt;i&gt;"):
        assertContains(student.get("my_highlights"), text)
    lesson.revise(TEXT)
    assert all(own(lesson, student).values())


def test_highlights_are_moved_without_the_lock_and_what_happens_meanwhile_counts(lesson, student, monkeypatch):
    leaver, depth = lesson.room.enrol(), len(connection.savepoint_ids)
    lesson.mark(leaver, BEES)
    removed, kept = lesson.mark(student, ICE), lesson.mark(student, TIDES)

    def meanwhile(*revision):
        relocation = Relocation(*revision)
        assert len(connection.savepoint_ids) == depth
        lesson.mark(student, "Owls hunt")
        lesson.mark(student, TIDES, kept, note=NOTE)
        lesson.unmark(student, removed)
        leaver.member.highlights.all().delete()
        return relocation

    monkeypatch.setattr(library, "Relocation", meanwhile)
    lesson.revise("A new opening.\n\n" + TEXT)
    assert own(lesson, student) == {"Owls hunt": True, TIDES: True}
    assert Highlight.objects.get(key=kept).note == NOTE and not leaver.member.highlights.exists()
    assert_in_place(lesson)


def test_two_revisions_at_once_lose_no_highlight(lesson, student, monkeypatch):
    lesson.mark(student, TIDES)

    def meanwhile(*revision):
        monkeypatch.undo()
        relocation = Relocation(*revision)
        lesson.revise("Another teacher was here first.\n\n" + TEXT)
        return relocation

    monkeypatch.setattr(library, "Relocation", meanwhile)
    lesson.revise(TEXT.replace(ICE, "Ice is cold. It floats."))
    assert lesson.reading.version == 3 and own(lesson, student) == {TIDES: True}
    assert_in_place(lesson)


def test_a_highlight_that_a_revision_overtakes_lands_in_the_new_text(lesson, student):
    seen, place = lesson.reading, lesson.place(TIDES)
    lesson.revise("A new opening.\n\n" + TEXT)
    marking.save_highlight(student.member, seen, uuid4(), colour="blue", **place)
    assert own(lesson, student) == {TIDES: True}
    assert_in_place(lesson)


def test_a_highlight_can_be_removed_from_the_list_after_its_reading_is_withdrawn(lesson, student):
    key = lesson.mark(student, ICE)
    Assignment.objects.update(is_published=False)
    assertContains(student.get("my_highlights"), ICE)
    assertNotContains(student.post("my_highlights", reading=lesson.reading.pk, key=key), ICE)


def test_a_note_reaches_its_author_only(lesson, student):
    lesson.mark(student, ICE, note=NOTE)
    assert f"> {ICE}\n\nI never got this \\<i\\>" in student.get("my_highlights", download="markdown").text
    [annotation] = student.get("my_highlights", download="json").json()
    assert (annotation["bodyValue"], annotation["target"]["selector"][0]["exact"]) == (NOTE, ICE)
    assert personal_data(student.member)["highlights"][0]["note"] == NOTE

    teacher, classmate = lesson.room.teacher, lesson.room.enrol()
    admin_page = reverse("admin:peerlight_highlights_highlight_change", args=[Highlight.objects.get().pk])
    for response in (
        *(teacher.get(name, lesson.reading.pk) for name in ("reading", "reading_report", "api_reading_report")),
        *(classmate.get(name, lesson.reading.pk) for name in ("reading", "api_highlights")),
        signed_in(make_user(is_staff=True, is_superuser=True)).get(admin_page),
    ):
        assertNotContains(response, "never got this")
