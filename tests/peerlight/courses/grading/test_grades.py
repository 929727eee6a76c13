import io
import re
from dataclasses import replace
from datetime import timedelta
from unittest.mock import patch

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone
from openpyxl import load_workbook
from pytest_django.asserts import assertContains, assertNotContains

from peerlight.courses.assignments.arranging import add_questions
from peerlight.courses.copying.content import Copies, copy_content
from peerlight.courses.events import grades_changed
from peerlight.courses.grading import adjustments
from peerlight.courses.models import Assignment, AuditEntry, Choice, Course, Member
from peerlight.courses.plugins import Feature
from peerlight.courses.privacy.personal import erase_member, personal_data
from peerlight.courses.questions.saving import draft_of, save_question
from tests.classroom import STEM, Classroom
from tests.peerlight.courses.questions.test_questions import form
from tests.peerlight.courses.term import finish, grade_of, rows_of, settings_of, stop_clock, submit, update

HOUR = timedelta(hours=1)


@pytest.fixture
def announced(monkeypatch):
    sent = []

    def listen(assignment, member_ids):
        sent.append(member_ids)

    monkeypatch.setattr(grades_changed, "functions", (*grades_changed.functions, listen))
    return sent


def another_week(room, title, **fields):
    assignment = Assignment.objects.create(course=room.course, title=title, **fields)
    return add_questions(assignment, [room.question], "peer")[0]


def trail():
    return list(AuditEntry.objects.order_by("pk").values_list("kind", "before", "after"))


def test_an_override_and_an_excuse_are_audited_announced_and_shown(classroom, announced):
    student = classroom.enrol()
    finish(student, classroom.wrong)
    announced.clear()

    def decide(**data):
        return classroom.teacher.post("student_grade", classroom.assignment.pk, student.member.pk, **data)

    assertContains(decide(action="override", percent=90), "This field is required")
    assertContains(decide(action="override", percent="nan", reason="Odd"), "Enter a number")
    assertContains(decide(action="override", percent=90, reason="<b>Appeal</b>"), "&lt;b&gt;Appeal")
    assert (grade_of(student).points, grade_of(student).possible) == (0.9, 1)
    assertContains(student.get("assignment", classroom.assignment.pk), "set your grade to 90%")
    decide(action="excuse", percent=90, reason="Ill")
    assert grade_of(student).is_excused
    assertContains(student.get("course"), "Excused")
    decide(action="restore")
    assert grade_of(student).percent == 50
    assert trail() == [("override", 50, 90), ("excused", 90, None), ("restored", None, 50)]
    assert {entry.actor for entry in AuditEntry.objects.all()} == {classroom.teacher.member}
    assert announced == [[student.member.pk]] * 3


def test_an_assistant_may_extend_but_not_override_or_accommodate(classroom):
    update(classroom, due_at=timezone.now())
    assistant, student = classroom.enrol("assistant"), classroom.enrol().member
    assistant.post("student_grade", classroom.assignment.pk, student.pk, action="override", percent=9, reason="No")
    submit(assistant, "member", student.pk, name="Other", extra_hours=5)
    assistant.post("progress", classroom.assignment.pk, member=student.pk, due_at="2099-01-01T00:00")
    assert [(entry.kind, entry.actor) for entry in AuditEntry.objects.all()] == [("extension", assistant.member)]


def test_a_corrected_key_regrades_and_names_the_teacher(classroom, announced):
    student = classroom.enrol()
    finish(student, classroom.wrong)
    corrected = form(STEM, ("The truck", "Neither", "The car"), **{"choice-0-is_correct": "on"})
    classroom.teacher.post("edit_question", classroom.question.pk, **corrected, earlier_answers="corrected_key")
    assert (grade_of(student).percent, trail(), announced[-1]) == (100, [("key", "B", "A")], None)
    assertContains(classroom.teacher.get("audit_trail"), f"By {classroom.teacher.member.name}")


def test_a_copied_assignment_starts_its_own_trail(classroom):
    update(classroom, key_released_at=timezone.now())
    other = Classroom()
    copies = copy_content(Copies(classroom.course, other.course), [classroom.assignment])
    (activity,) = copies.activities.values()
    assert activity.assignment.key_released_at is None
    finish(other.enrol(), next(iter(activity.question.version.options)), activity=activity)
    other.teacher.post("arrange_activity", activity.pk, remove="")
    assert trail() == [("dropped", None, None)]


def test_only_settings_that_bear_on_grades_are_audited_and_announced(classroom, announced):
    classroom.teacher.post("edit_assignment", classroom.assignment.pk, **settings_of(title="Renamed"))
    assert (trail(), announced) == ([], [])
    changes = settings_of(completion_weight=20, first_answer_weight=30, due_at="2099-01-01T00:00", reveal="due")
    classroom.teacher.post("edit_assignment", classroom.assignment.pk, **changes)
    assert announced == [None]
    page = " ".join(classroom.teacher.get("audit_trail").text.split())
    assert "taking part · from 50 to 20" in page
    assert "to Once it has closed" in page
    assert "1 Jan 2099" in page


@pytest.mark.parametrize("reveal", ["due", "not-yet"])
def test_nothing_that_a_student_gets_depends_on_a_withheld_key(classroom, reveal):
    update(classroom, reveal=reveal, due_at=timezone.now() + HOUR)
    student = classroom.enrol()
    finish(student, classroom.wrong, classroom.right)

    def seen():
        pages = [student.get(name, classroom.assignment.pk) for name in ("assignment", "api_assignment")]
        pages += [student.get("course"), student.get("api_assignments"), student.client.get(reverse("peerlight:due"))]
        return [re.sub(r'data-csrf="\w+"', "", page.text.rpartition("<main")[2]) for page in pages], grade_of(student)

    before = seen()
    assert grade_of(student, for_staff=True).percent == 100
    Choice.objects.filter(pk=classroom.right).update(is_correct=False)
    Choice.objects.filter(pk=classroom.wrong).update(is_correct=True)
    assert grade_of(student, for_staff=True).percent == 50
    assert seen() == before
    assert before[1].is_withheld


@pytest.mark.parametrize("reopening", ["extension", "new deadline"])
def test_work_that_follows_the_key_is_marked(classroom, monkeypatch, reopening):
    start = timezone.now()
    update(classroom, reveal="due", due_at=start + HOUR)
    early, late = classroom.enrol(), classroom.enrol()
    finish(early, classroom.right)
    stop_clock(monkeypatch, start + 2 * HOUR)
    if reopening == "extension":
        page = classroom.teacher.post(
            "progress", classroom.assignment.pk, member=late.member.pk, due_at="2099-01-01T00:00"
        )
    else:
        changes = settings_of(due_at="2099-01-01T00:00", reveal="due")
        page = classroom.teacher.post("edit_assignment", classroom.assignment.pk, **changes)
    assertContains(page, "already been shown the key")
    attempt = finish(late, classroom.right)
    assert (grade_of(early).follows_key, grade_of(late).follows_key) == (False, True)
    assertContains(classroom.teacher.get("gradebook"), "After the key", count=1)
    assertContains(classroom.teacher.get("attempt", attempt.pk), "after the key had reached the class")


def test_the_appeal_page_shows_the_version_that_was_answered(classroom):
    attempt = finish(classroom.enrol(), classroom.wrong, classroom.right)
    save_question(classroom.question, replace(draft_of(classroom.question), stem="Reworded"))
    page = classroom.teacher.get("attempt", attempt.pk)
    for text in (STEM, "edited since", "First answer", "Final answer", "Points: 1 of 1"):
        assertContains(page, text)
    assertContains(classroom.teacher.get("progress", classroom.assignment.pk), classroom.url("attempt", attempt.pk))


def test_the_course_grade_weighs_drops_and_excuses(classroom):
    Course.objects.update(drop_lowest=1)
    student, past = classroom.enrol(), timezone.now() - HOUR
    finish(student, classroom.right)
    finish(student, classroom.wrong, activity=another_week(classroom, "Heavy", weight=3))
    another_week(classroom, "Missed", due_at=past, weight=3)
    another_week(classroom, "Coming", due_at=past + 9 * HOUR)
    adjustments.adjust(another_week(classroom, "Ill", due_at=past).assignment, student.member, None, "Ill")
    (row,) = rows_of(classroom.teacher.get("export_gradebook"))
    expected = {
        "Course grade": "62.5",
        "Week 1": "100.0",
        "Heavy": "50.0",
        "Missed": "0.0",
        "Coming": "",
        "Ill": "Excused",
    }
    assert expected.items() <= row.items()
    assertContains(classroom.teacher.get("gradebook"), "62.5%")
    due = student.client.get(reverse("peerlight:due"))
    assert [each.assignment.title for each in due.context["to_do"]] == ["Coming"]
    assertContains(due, "Course grade so far: 63%")


def test_exports_follow_the_section_and_keep_text_as_text(classroom):
    section, student, _other = classroom.course.sections.create(name="A"), classroom.enrol(), classroom.enrol()
    Member.objects.filter(pk=student.member.pk).update(name="=mg sin(x)", section=section)
    attempt = finish(student, classroom.wrong, classroom.right)
    adding = Feature(answer_columns=[lambda attempts: {"Added": {attempt.pk: "=1+1"}}])
    with patch("peerlight.courses.grading.exports.features", return_value=[adding]):
        (row,) = rows_of(classroom.teacher.get("export_answers"))
        sheet = load_workbook(io.BytesIO(classroom.teacher.get("export_answers", type="xlsx").getvalue())).active
    expected = {"Name": "'=mg sin(x)", "First answer": "A", "Final answer": "B", "Final answer right": "Yes"}
    assert (expected | {"Added": "'=1+1"}).items() <= row.items()
    assert (sheet["A2"].value, sheet["A2"].data_type) == ("=mg sin(x)", "s")
    assert [len(rows_of(classroom.teacher.get("export_gradebook", **q))) for q in ({}, {"section": section.pk})] == [
        2,
        1,
    ]
    assertNotContains(classroom.teacher.get("gradebook", section=section.pk), _other.member.name)


def test_pages_take_no_more_queries_as_the_course_grows(classroom):
    update(classroom, due_at=timezone.now() - HOUR, late_hours=9)
    student, week = classroom.enrol(), classroom.assignment.pk

    def grow(number):
        section, other = classroom.course.sections.create(name=number), classroom.enrol()
        Member.objects.filter(pk=other.member.pk).update(section=section)
        activity = another_week(classroom, f"Week {number}", due_at=timezone.now() + HOUR)
        for each in (student, other):
            finish(each, classroom.right, activity=activity)
            adjustments.extend(activity.assignment, each.member, timezone.now() + 9 * HOUR)
            adjustments.adjust(activity.assignment, each.member, 70, "Why")
        finish(other, classroom.right)

    def count():
        staff = [("gradebook",), ("progress", week), ("people",), ("audit_trail",), ("course",), ("api_gradebook",)]
        staff += [("member", student.member.pk), ("api_members",), ("api_grades", week), ("api_audit_trail",)]
        visits = [(classroom.teacher, classroom.url(*page)) for page in staff]
        visits += [(student, reverse("peerlight:due")), (student, classroom.url("course"))]
        counts = {}
        for person, url in visits:
            with CaptureQueriesContext(connection) as queries:
                assert person.client.get(url).status_code == 200
            counts[person, url] = len(queries)
        return counts

    grow(2)
    before = count()
    grow(3)
    grow(4)
    assert count() == before


def test_a_students_terms_can_be_downloaded_and_are_erased(classroom):
    update(classroom, due_at=timezone.now())
    student, assistant = classroom.enrol().member, classroom.enrol("assistant")
    assistant.post("progress", classroom.assignment.pk, member=student.pk, due_at="2099-01-01T00:00")
    adjustments.adjust(classroom.assignment, student, None, "In hospital")
    data = personal_data(student)
    assert (data["grade_adjustments"][0]["reason"], len(data["grade_changes"])) == ("In hospital", 2)
    erase_member(assistant.member)
    assert {entry.actor_name for entry in AuditEntry.objects.all()} == {""}
    erase_member(student)
    assert trail() == []
