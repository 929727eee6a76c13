"""Two tabs, or two API clients, edit one thing. The older must not undo the newer."""

from datetime import UTC, datetime
from functools import partial

import pytest
from pytest_django.asserts import assertContains

from peerlight.courses.models import Role
from tests.tabs import Tab

DUE = datetime(2040, 1, 1, 12, tzinfo=UTC)
CONFLICT = "changed elsewhere"


@pytest.fixture
def tabs(classroom):
    classroom.assignment.due_at = DUE
    classroom.assignment.save()
    return lambda name, *args, person=classroom.teacher: [Tab(person, name, *args) for _ in range(2)]


def test_assignment_settings_merge_and_a_clash_shows_both(classroom, tabs):
    assignment = classroom.assignment
    newer, older = tabs("edit_assignment", assignment.pk)
    newer.press("Save", due_at="2041-02-03T04:05", instructions="Theirs", asks_confidence="on")
    page = older.press("Save", title="Week one", instructions="Mine")
    for part in (CONFLICT, "<dd>Theirs</dd>", "Mine</textarea>"):
        assertContains(page, part)
    assignment.refresh_from_db()
    assert (assignment.title, assignment.instructions) == ("Week 1", "Theirs")
    older.press("Save")
    assignment.refresh_from_db()
    assert (assignment.title, assignment.instructions) == ("Week one", "Mine")
    assert (assignment.due_at.year, assignment.asks_confidence) == (2041, True)


def test_both_forms_of_the_course_settings_merge(classroom, tabs):
    newer, older = tabs("course_settings")
    newer.press("Save", drop_lowest=2, method="elo")
    older.press("Save", title="Dynamics")
    shown = Tab(classroom.teacher, "course_settings").fields("Save")
    assert (shown["title"], shown["drop_lowest"], shown["method"]) == ("Dynamics", "2", "elo")


def test_correcting_a_name_keeps_a_newer_accommodation_and_section(classroom, tabs):
    member, section = classroom.enrol().member, classroom.course.sections.create(name="A")
    newer, older = tabs("member", member.pk)
    newer.press("Save", extra_hours=48, section=section.pk)
    older.press("Save", name="Renamed")
    member.refresh_from_db()
    assert (member.name, member.extra_hours, member.section) == ("Renamed", 48, section)


def test_changing_a_role_does_not_let_a_removed_person_back_in(classroom, tabs):
    member = classroom.enrol().member
    newer, older = tabs("member", member.pk)
    newer.press("Remove from the course")
    older.press("Make them an assistant")
    member.refresh_from_db()
    assert (member.role, member.is_active) == (Role.ASSISTANT, False)


@pytest.mark.parametrize("button", ["Set the grade", "Excuse", "Use the calculated grade"])
def test_a_newer_override_is_shown_before_it_is_replaced(classroom, tabs, button):
    assignment, member = classroom.assignment, classroom.enrol().member
    assignment.adjustments.create(member=member, percent=50, reason="Ill")
    newer, older = tabs("student_grade", assignment.pk, member.pk)
    newer.press("Set the grade", percent=90)
    assertContains(older.press(button), "<dd>90.0</dd>")
    assert assignment.adjustments.get().percent == 90
    older.press(button)
    assert not assignment.adjustments.filter(percent=90).exists()


def test_a_newer_extension_is_neither_withdrawn_nor_shortened_unseen(classroom, tabs):
    where = ("student_grade", classroom.assignment.pk, classroom.enrol().member.pk)
    (newer, older), blank = tabs(*where), Tab(classroom.teacher, *where)
    newer.press("Save extension", due_at="2040-03-01T12:00")
    blank.press("Save extension")
    assertContains(older.press("Save extension", due_at="2040-02-01T12:00"), "<dd>2040-03-01 12:00</dd>")
    assert classroom.assignment.extensions.get().due_at.month == 3
    older.press("Save extension")
    assert classroom.assignment.extensions.get().due_at.month == 2


def test_a_renamed_section_is_not_renamed_unseen(classroom, tabs):
    classroom.course.sections.create(name="A")
    newer, older = tabs("sections")
    newer.press("Rename", name="Monday")
    assertContains(older.press("Rename", name="Morning"), "To call it “Morning”")
    assert classroom.course.sections.get().name == "Monday"


def test_an_older_page_does_not_give_back_a_withdrawn_consent(classroom, tabs):
    student = classroom.enrol()
    student.post("my_data", allows_research="on")
    newer, older = tabs("my_data", person=student)
    newer.press("Save", allows_research=None)
    older.press("Save", allows_reuse="on")
    student.member.refresh_from_db()
    assert (student.member.allows_reuse, student.member.allows_research) == (True, False)


def test_a_newer_reference_text_is_neither_replaced_nor_removed_unseen(classroom, tabs):
    texts = classroom.course.reference_texts
    newer, older = tabs("reference_text")
    newer.press("Save", name="Notes", text="Theirs")
    assertContains(older.press("Save", name="Notes", text="Mine"), "Mine</textarea>")
    assert texts.get().text == "Theirs"
    older.press("Save")
    newer.press("Remove")
    assert texts.get().text == "Mine"


def test_the_api_merges_an_assignment_and_names_a_clash(classroom):
    def call(method, **data):
        return classroom.teacher.api(method, "api_assignment", classroom.assignment.pk, **data)

    read = call("get").json()["settings"]
    call("patch", due_at="2041-02-03T04:05:06Z", instructions="Theirs")
    mine = read | {"title": "Week one", "instructions": "Mine"}
    refused = call("patch", **mine)
    assert refused.status_code == 409
    assert (refused.json()["current"], refused.json()["sent"]) == ({"instructions": "Theirs"}, {"instructions": "Mine"})
    saved = call("patch", **mine | {"basis": refused.json()["basis"]}).json()["settings"]
    assert (saved["title"], saved["instructions"], saved["due_at"]) == ("Week one", "Mine", "2041-02-03T04:05:06Z")
    assert call("patch", basis="nonsense").status_code == 400


def test_the_api_guards_every_other_edit(classroom, tabs):
    student, section = classroom.enrol(), classroom.course.sections.create(name="A")
    own = (classroom.assignment.pk, student.member.pk)
    edits = [
        ("patch", "api_course", (), "title", "ABC", {}),
        ("patch", "api_member", (student.member.pk,), "name", "ABC", {}),
        ("patch", "api_section", (section.pk,), "name", "ABC", {}),
        ("put", "api_override", own, "percent", (10, 20, 30), {"reason": "Appeal"}),
        ("put", "api_extension", own, "due_at", [f"204{year}-01-01T00:00:00Z" for year in "123"], {}),
    ]
    for method, name, args, field, (first, newer, mine), rest in edits:
        send = partial(
            getattr(classroom.teacher.client, method), classroom.url(name, *args), content_type="application/json"
        )
        based = rest | {"basis": send(rest | {field: first}).json()["basis"]}
        assert send(based | {field: newer}).status_code == 200
        refused = send(based | {field: mine})
        assert (refused.status_code, list(refused.json()["current"])) == (409, [field]), name
