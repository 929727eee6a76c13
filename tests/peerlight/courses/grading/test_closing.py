"""A student who answers and stops: what they have once it closes, by every way of reading a grade."""

from datetime import timedelta
from importlib import import_module
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.db import connection
from django.utils import timezone
from pytest_django.asserts import assertContains, assertNotContains

from peerlight import api
from peerlight.courses.assignments.arranging import add_questions, remove_activity, save_assignment
from peerlight.courses.grading import adjustments
from peerlight.courses.models import Assignment, Attempt, AuditEntry
from peerlight.jobs.models import Job
from peerlight.jobs.running import due_jobs, run_job
from tests.classroom import EXPERT, RIGHT_TEXTS, WRONG_TEXTS
from tests.peerlight.courses.term import finish, grade_of, rows_of, stop_clock, update
from tmpi_curation.models.live import LiveRound

HOUR = timedelta(hours=1)


@pytest.fixture
def hours_later(classroom, monkeypatch):
    """The assignment is due in one hour."""
    start = timezone.now()
    update(classroom, due_at=start + HOUR)
    return lambda hours: stop_clock(monkeypatch, start + hours * HOUR)


@pytest.fixture
def planned(classroom, hours_later):
    """The assignment's question is to be asked live."""
    remove_activity(classroom.activity)
    (classroom.activity,) = add_questions(classroom.assignment, [classroom.question], "live")
    return classroom


def move(room, phase):
    return room.teacher.post("live_console", room.activity.pk, phase=phase)


def everywhere(student):
    """Their per cent, which every reader must agree on."""
    room, pk = student.room, student.member.pk
    assignment = Assignment.objects.get(pk=room.assignment.pk)
    (listed,) = (row for row in room.teacher.get("api_grades", assignment.pk).json()["results"] if row["member"] == pk)
    (row,) = (row for row in rows_of(room.teacher.get("export_gradebook")) if row["Name"] == student.member.name)
    (percent,) = {
        100 * listed["points"],
        float(row[assignment.title]),
        100 * student.get("api_assignment", assignment.pk).json()["points"],
        api.get_grades(assignment, [pk])[0].percent,
    }
    return percent


def test_the_first_answer_stands_from_closing_whether_or_not_they_look(classroom, hours_later):
    right, wrong = classroom.seed()
    assert (everywhere(right), everywhere(wrong)) == (25, 25)
    hours_later(2)
    assert (everywhere(right), everywhere(wrong)) == (75, 25)
    assertContains(right.get("course"), "Grade 75%")
    assertContains(right.page(), "Your first answer stands")
    answers = [(row["Final answer"], row["Points"]) for row in rows_of(classroom.teacher.get("export_answers"))]
    assert sorted(answers) == [("A", "0.25"), ("B", "0.75")]
    before = grade_of(right)
    assertContains(right.act("finish"), EXPERT)
    assert grade_of(right) == before


@pytest.mark.parametrize("more_time", ["extension", "accommodation", "deadline"])
def test_more_time_reopens_the_review_unless_they_have_seen_the_result(classroom, hours_later, more_time):
    classroom.seed()
    looked, returns, _stays_away = students = [classroom.answered(classroom.right, text) for text in RIGHT_TEXTS[1:]]
    hours_later(2)
    looked.act("finish")
    due_at = classroom.assignment.due_at + 3 * HOUR
    for student in students:
        if more_time == "extension":
            adjustments.extend(classroom.assignment, student.member, due_at)
        elif more_time == "accommodation":
            adjustments.accommodate(student.member, 3)
        else:
            classroom.assignment.due_at = due_at
            save_assignment(classroom.assignment)
    assert AuditEntry.objects.exists()
    for student in (looked, returns):
        student.act("vote", pick="own")
    assert [everywhere(student) for student in students] == [75, 100, 25]
    hours_later(5)
    assert [everywhere(student) for student in students] == [75, 100, 75]


def test_the_teachers_pages_count_as_finished_those_whom_a_grade_does(classroom, hours_later):
    right, wrong = classroom.seed()
    adjustments.extend(classroom.assignment, wrong.member, classroom.assignment.due_at + 3 * HOUR)
    for hours, finished in [(0, 0), (2, 1), (5, 2)]:
        hours_later(hours)
        assert grade_of(right).finished + grade_of(wrong).finished == finished
        assertContains(classroom.teacher.get("assignment", classroom.assignment.pk), f"{finished} of 2 finished")
        assert classroom.teacher.get("course").context["rows"][0]["percent_done"] == 50 * finished


def test_a_vote_that_follows_the_key_is_marked(classroom, hours_later):
    update(classroom, reveal="due")
    right, wrong = classroom.seed()
    wrong.page()
    hours_later(2)
    right.act("finish")
    adjustments.extend(classroom.assignment, wrong.member, classroom.assignment.due_at + 3 * HOUR)
    wrong.vote_for(right)
    assert (grade_of(right).follows_key, grade_of(wrong).follows_key) == (False, True)


def test_the_host_hears_at_each_students_closing_with_no_request(classroom, hours_later):
    heard = {}

    def listen(grades, **kwargs):
        heard.update({grade.member.pk: (grade.percent, grade.is_finished) for grade in grades})

    def heard_after(hours):
        hours_later(hours)
        for job in due_jobs().filter(kind="announce_grades"):
            run_job(job.pk)
        return [heard[student.member.pk] for student in students]

    api.grades_ready.connect(listen)
    try:
        students = [classroom.answered(classroom.right, text) for text in RIGHT_TEXTS[:2]]
        adjustments.accommodate(students[1].member, 2)
        assert heard_after(0.5) == [(25, False), (25, False)]
        assert heard_after(2) == [(75, True), (25, False)]
        assert heard_after(4) == [(75, True), (75, True)]
        assert not Job.objects.filter(kind="announce_grades", state="queued").exists()
    finally:
        api.grades_ready.disconnect(listen)


def test_a_round_that_is_never_revealed_counts_at_closing_as_if_it_had_been(planned, hours_later):
    move(planned, "answer")
    right, switches = planned.seed()
    students = [right, switches, planned.answered(planned.wrong, WRONG_TEXTS[1])]
    move(planned, "review")
    switches.page()
    switches.vote_for(right)
    assert [everywhere(student) for student in students] == [50, 50, 50]
    hours_later(2)
    assert [everywhere(student) for student in students] == [100, 100, 50]
    console = planned.teacher.get("live_console", planned.activity.pk)
    assertNotContains(console, "Students are")
    for page in (console, planned.teacher.get("live_projector"), right.page()):
        assertContains(page, "question is over")
        assertContains(page, f'data-states="{planned.activity.pk}:closed"')
    assert right.api("get", "api_live").json()["is_cut_short"]
    assertContains(switches.act("finish"), "it paid off")
    move(planned, "results")
    assert [everywhere(student) for student in students] == [100, 100, 50]


def test_a_planned_question_whose_assignment_has_closed_is_asked_in_the_days(planned, hours_later):
    student, original = planned.enrol(), planned.activity
    hours_later(2)
    assertContains(planned.teacher.get("live_console", original.pk), "those grades stay as they are")
    move(planned, "answer")
    assertContains(move(planned, "answer"), "Students are answering")
    planned.activity = LiveRound.objects.get().activity
    assert planned.activity.assignment.title.startswith("In class")
    assertContains(student.answer(planned.right, RIGHT_TEXTS[0]), "Your answer is in")
    for phase in ("review", "results", "results"):
        moved = planned.teacher.api("put", "api_live_phase", original.pk, phase=phase).json()
        assert (moved["activity"], moved["phase"]) == (planned.activity.pk, phase)
    assert (everywhere(student), api.get_grades(planned.activity.assignment)[0].percent) == (0, 100)


def test_the_console_warns_that_live_answers_would_be_late(planned, hours_later):
    update(planned, late_hours=24)
    hours_later(2)
    assertContains(move(planned, "answer"), "marked late")
    assert LiveRound.objects.get().activity == planned.activity


def test_one_assignments_download_has_no_course_grade(classroom):
    finish(classroom.enrol(), classroom.right)
    for name in ("export_gradebook", "api_export_gradebook"):
        (row,) = rows_of(classroom.teacher.get(name, assignment=classroom.assignment.pk))
        assert list(row.items())[4:] == [("Week 1", "100.0")]


def upgrade():
    migration = import_module("tmpi_curation.migrations.0006_regrade_unfinished_answers")
    Job.objects.all().delete()
    migration.regrade(apps, SimpleNamespace(connection=connection))
    return {each.member_id: (each.before, each.after) for each in AuditEntry.objects.filter(kind="upgrade")}


def test_the_upgrade_audits_and_resends_what_it_corrects(classroom, hours_later):
    update(classroom, late_hours=1, late_penalty=20)
    right, wrong = classroom.seed()
    finish(classroom.enrol(), classroom.right)
    adjustments.accommodate(classroom.answered(classroom.right, RIGHT_TEXTS[1]).member, 9)
    hours_later(2)
    late = classroom.answered(classroom.right, RIGHT_TEXTS[2])
    hours_later(3)
    assert upgrade() == {right.member.pk: (25, 75), wrong.member.pk: (25, 25), late.member.pk: (20, 60)}
    assert everywhere(late) == 60
    scope = str(classroom.assignment.pk)
    assert set(due_jobs().values_list("kind", "scope")) == {("lti_grades", scope), ("announce_grades", scope)}
    assertContains(classroom.teacher.get("audit_trail"), "from 25% to 75%")


def test_the_upgrade_counts_a_live_vote_that_was_never_revealed(planned, hours_later):
    move(planned, "review")
    right, switches = planned.seed()
    switches.page()
    switches.vote_for(right)
    Attempt.objects.update(final_choice=None)
    hours_later(2)
    assert (upgrade()[switches.member.pk], everywhere(switches)) == ((25, 100), 100)
