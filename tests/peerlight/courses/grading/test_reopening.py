"""Students whom closing stopped at the review: how staff count them, and what more time does."""

from datetime import timedelta

import pytest
from django.utils import timezone
from pytest_django.asserts import assertContains

from peerlight.courses.assignments.arranging import save_assignment
from peerlight.courses.grading import adjustments
from tests.peerlight.courses.term import grade_of, stop_clock, update

HOUR = timedelta(hours=1)


@pytest.fixture
def close(classroom, monkeypatch):
    start = timezone.now()
    update(classroom, due_at=start + HOUR)
    return lambda: stop_clock(monkeypatch, start + 2 * HOUR)


def give_time(how, student):
    assignment = student.room.assignment
    if how == "extension":
        adjustments.extend(assignment, student.member, assignment.due_at + 3 * HOUR)
    elif how == "accommodation":
        adjustments.accommodate(student.member, 3)
    else:
        assignment.due_at += 3 * HOUR
        save_assignment(assignment)


def test_staff_count_as_finished_whoever_the_gradebook_does(classroom, close):
    _right, wrong = classroom.seed()
    classroom.enrol().page()

    def assert_finished(students):
        assertContains(classroom.teacher.get("assignment", classroom.assignment.pk), f"{students} of 3 finished")
        assertContains(classroom.teacher.get("course"), f"{round(100 * students / 3)}% done")

    assert_finished(0)
    close()
    assert_finished(2)
    give_time("accommodation", wrong)
    assert_finished(1)


@pytest.mark.parametrize("how", ["extension", "accommodation", "deadline"])
@pytest.mark.parametrize("is_given_late", [True, False])
def test_a_vote_is_marked_if_closing_had_told_the_student_how_they_did(classroom, close, how, is_given_late):
    right, wrong = classroom.seed()
    if is_given_late:
        close()
    give_time(how, wrong)
    close()
    assert not grade_of(wrong).follows_key
    wrong.page()
    wrong.vote_for(right)
    assert (grade_of(wrong).percent, grade_of(wrong).follows_key) == (100, is_given_late)


def test_the_teacher_is_told_before_giving_time_and_at_an_appeal(classroom, close):
    right, wrong = classroom.seed()
    close()
    assertContains(wrong.get("assignment", classroom.assignment.pk), "Your grade: 25%")
    grade = classroom.teacher.get("student_grade", classroom.assignment.pk, wrong.member.pk)
    assertContains(grade, "More time reopens that review")
    give_time("extension", wrong)
    wrong.page()
    wrong.vote_for(right)
    assertContains(classroom.teacher.get("attempt", wrong.member.attempts.get().pk), "had already shown whether")


def test_a_key_that_is_still_held_back_has_told_them_nothing(classroom, close):
    update(classroom, reveal=classroom.assignment.Reveal.NOT_YET)
    right, wrong = classroom.seed()
    close()
    give_time("extension", wrong)
    wrong.page()
    wrong.vote_for(right)
    assert not wrong.member.attempts.get().had_verdict
