"""Older pages, second tabs and second teachers lose no writing."""

import re
from datetime import timedelta
from uuid import uuid4

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone
from pytest_django.asserts import assertContains

from highlights.kinds import IMPORT_READING
from highlights.models import Highlight, Reading, Upload
from highlights.predictions.history import History
from highlights.readings import library
from highlights.readings.library import questions_of, reading_id_of
from highlights.readings.revising import Relocation
from peerlight.jobs.running import run_waiting_jobs
from tests.highlights.lesson import BEES, ICE, TEXT, TIDES, Lesson


@pytest.fixture
def student(lesson):
    return lesson.room.enrol()


def stored():
    return list(Highlight.objects.filter(removed_at=None).values_list("colour", "note"))


def put(lesson, student, key, **fields):
    return student.api("put", "api_highlight", lesson.reading.pk, key, **lesson.place(ICE), **fields)


def bases(page, name="basis"):
    return re.findall(rf'name="{name}" value="([^"]+)"', page.text)


@pytest.mark.parametrize("fields", [{}, {"note": "", "seen_note": ""}])
def test_a_new_colour_from_an_older_tab_keeps_the_note(lesson, student, fields):
    key = lesson.mark(student, ICE, note="Mine")
    assert put(lesson, student, key, colour="pink", **fields).json()["note"] == "Mine"
    assert stored() == [("pink", "Mine")]


@pytest.mark.parametrize(
    ("writes", "expected"),
    [
        ([("", "One"), ("One", "Two"), ("Two", "")], ""),
        ([("", "One"), ("", "Two")], "One\n\nTwo"),
        ([("", "One"), ("", "Two"), ("", "Two"), ("", "One")], "One\n\nTwo"),
        # The second tab types on before it hears of the first.
        ([("", "One"), ("", "Twi"), ("Twi", "Two")], "One\n\nTwo"),
        # The reply to the first write was lost.
        ([("", "On"), ("", "One")], "One"),
        ([("", "One"), ("One", "Newer"), ("One", "")], "Newer"),
        ([("", "One"), ("One", ""), ("One", "Two")], "Two"),
        ([("", "One " * 400 + "."), ("", "Two " * 400 + ".")], "One " * 400 + ".\n\n" + "Two " * 400 + "."),
    ],
    ids=range(8),
)
def test_notes_from_two_tabs_are_both_kept(lesson, student, writes, expected):
    key = lesson.mark(student, ICE)
    for seen, note in writes:
        assert put(lesson, student, key, seen_note=seen, note=note).status_code == 200
    assert stored() == [("yellow", expected)]
    assert put(lesson, student, key, seen_note=expected, note=f"{expected}!").json()["note"] == f"{expected}!"


def test_an_older_page_cannot_remove_a_note_that_it_never_showed(lesson, student):
    key = uuid4()
    old = put(lesson, student, key).json()["basis"]
    [listed] = bases(student.get("my_highlights"), f"basis-{key}")
    new = put(lesson, student, key, note="Mine", basis=old).json()["basis"]
    url = lesson.room.url("api_highlight", lesson.reading.pk, key)
    for response in (
        put(lesson, student, key, is_removed=True, seen_note=""),
        student.client.delete(f"{url}?basis={old}"),
    ):
        assert (response.status_code, response.json()["current"]) == (409, {"note": "Mine"})
    page = student.post("my_highlights", reading=lesson.reading.pk, key=key, **{f"basis-{key}": listed})
    assertContains(page, "was kept")
    assert stored() == [("yellow", "Mine")]
    assert student.client.delete(f"{url}?basis={new}").status_code == 204 and stored() == []


def test_only_a_new_note_brings_back_a_highlight_that_was_removed_elsewhere(lesson, student):
    key = lesson.mark(student, ICE, colour="blue", note="Old")
    lesson.unmark(student, key)
    assert put(lesson, student, key, colour="pink", note="Old", seen_note="Old").json()["removed_at"]
    for _ in range(2):
        put(lesson, student, key, note="New", seen_note="Old")
    assert stored() == [("blue", "New")] and Highlight.objects.count() == 2
    lesson.unmark(student, key)
    assert stored() == []


def test_the_same_words_marked_twice_are_one_highlight_that_answers_to_both_keys(lesson, student):
    first, second = lesson.mark(student, ICE, note="One"), uuid4()
    for _ in range(2):
        assert put(lesson, student, second, colour="green", note="").json()["key"] == str(first)
    assert stored() == [("green", "One")]
    put(lesson, student, second, note="Two")
    assert stored() == [("green", "One\n\nTwo")]
    lesson.unmark(student, second)
    put(lesson, student, second)
    assert stored() == []


def test_a_change_that_waited_counts_from_when_it_was_made(lesson, student):
    Reading.objects.update(created_at=timezone.now() - timedelta(days=1))
    removed = lesson.mark(student, TIDES, seconds_ago=600)
    lesson.answer(student, lesson.quizzes[0], correctly=True)
    lesson.mark(student, ICE, seconds_ago=300)
    lesson.mark(student, BEES)
    student.api(
        "put", "api_highlight", lesson.reading.pk, removed, **lesson.place(TIDES), is_removed=True, seconds_ago=200
    )
    history = History(lesson.room.course.pk)
    [answer] = history.answered()
    assert history.marked(answer.member_id, answer.reading_id, answer.seen_at) == [3]


def test_two_teachers_revising_one_reading_keep_both_edits(lesson):
    teacher, pk = lesson.room.teacher, lesson.reading.pk
    [basis] = bases(teacher.get("edit_reading", pk))
    teacher.post("edit_reading", pk, basis=basis, title="Nature", text=f"First edit. {TEXT}")
    teacher.post("edit_reading", pk, basis=basis, title="Renamed", text=TEXT.replace("\n", "\r\n"))
    page = teacher.post("edit_reading", pk, basis=basis, title="Nature", text=f"Second edit. {TEXT}")
    for text in ("changed elsewhere", "First edit.", "Second edit."):
        assertContains(page, text)
    assert Reading.objects.values_list("title", "source").get() == ("Renamed", f"First edit. {TEXT}".strip())
    teacher.post("edit_reading", pk, basis=bases(page)[-1], title="Renamed", text="Both edits.")
    assert Reading.objects.get().source == "Both edits."


def test_a_revision_by_api_merges_or_gives_both_texts(lesson, student):
    teacher, pk = lesson.room.teacher, lesson.reading.pk
    assert {"text", "basis"}.isdisjoint(student.get("api_reading", pk).json())
    lesson.revise("At first.")
    seen = teacher.get("api_reading", pk).json()
    teacher.api("put", "api_reading", pk, **seen | {"text": "First edit."})
    assert teacher.api("put", "api_reading", pk, **seen | {"title": "Renamed"}).json()["text"] == "First edit."
    clash = teacher.api("put", "api_reading", pk, **seen | {"text": "Second edit."})
    assert clash.status_code == 409
    assert [clash.json()[side] for side in ("current", "sent")] == [{"text": "First edit."}, {"text": "Second edit."}]


@pytest.mark.parametrize("moment", ["before sending", "while waiting", "while saving"])
def test_a_file_does_not_replace_an_edit_that_its_sender_never_saw(lesson, moment, monkeypatch):
    teacher, pk = lesson.room.teacher, lesson.reading.pk

    def meanwhile(*revision):
        monkeypatch.undo()
        lesson.revise("An edit.")
        return Relocation(*revision)

    [basis] = bases(teacher.get("edit_reading", pk), "text_basis")
    if moment == "before sending":
        lesson.revise("An edit.")
    teacher.post("edit_reading", pk, upload="", text_basis=basis, file=SimpleUploadedFile("a.md", b"From a file."))
    if moment == "while waiting":
        lesson.revise("An edit.")
    if moment == "while saving":
        monkeypatch.setattr(library, "Relocation", meanwhile)
    run_waiting_jobs([IMPORT_READING.name])
    assertContains(teacher.get("reading_upload", Upload.objects.get().pk), "edited in the meantime")
    assert Reading.objects.get().source == "An edit."


@pytest.mark.parametrize("by_api", [False, True])
def test_a_revision_that_is_overtaken_while_it_is_parsed_replaces_nothing(lesson, by_api, monkeypatch):
    teacher, pk = lesson.room.teacher, lesson.reading.pk

    def meanwhile(*revision):
        monkeypatch.undo()
        lesson.revise("Quick.")
        return Relocation(*revision)

    monkeypatch.setattr(library, "Relocation", meanwhile)
    if by_api:
        response = teacher.api("put", "api_reading", pk, **teacher.get("api_reading", pk).json() | {"text": "Slow."})
    else:
        [basis] = bases(teacher.get("edit_reading", pk))
        response = teacher.post("edit_reading", pk, basis=basis, title="Nature", text="Slow.")
    assert "Quick." in response.text and "Slow." in response.text
    assert Reading.objects.get().source == "Quick."


def test_an_older_list_of_a_readings_questions_undoes_nothing(lesson):
    teacher, pk, extra = lesson.room.teacher, lesson.reading.pk, lesson.room.question
    ice, tides = (quiz.question_id for quiz in lesson.quizzes)
    [basis] = bases(teacher.get("reading_questions", pk))
    teacher.post("reading_questions", pk, basis=basis, questions=[ice, tides, extra.pk])
    teacher.post("reading_questions", pk, basis=basis, questions=[ice, tides])
    assertContains(teacher.post("reading_questions", pk, basis=basis, questions=[ice]), "changed elsewhere")
    assert questions_of(lesson.reading).count() == 3


def test_an_older_choice_of_a_questions_reading_undoes_nothing(lesson):
    teacher, question, other = lesson.room.teacher, lesson.room.question, Lesson(lesson.room).reading
    [basis] = [each for each in bases(teacher.get("question", question.pk)) if each.startswith("reading:")]
    seen = teacher.get("api_question_reading", question.pk).json()
    teacher.post("question_section", question.pk, basis=basis, reading=other.pk)
    teacher.post("question_section", question.pk, basis=basis, reading="")
    assertContains(teacher.post("question_section", question.pk, basis=basis, reading=lesson.reading.pk), "elsewhere")
    assert (
        teacher.api("put", "api_question_reading", question.pk, **seen | {"reading": lesson.reading.pk}).status_code
        == 409
    )
    assert reading_id_of(question) == other.pk
