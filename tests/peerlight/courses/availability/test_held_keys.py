"""A key that one assignment holds back, in every other asking of its question."""

from datetime import timedelta

import pytest
from django.utils import timezone
from pytest_django.asserts import assertContains, assertNotContains

from highlights.models import QuestionLink
from highlights.quizzes.later import schedule_later_quiz
from peerlight import api
from peerlight.courses.assignments.arranging import add_questions, archive_assignment, remove_activity, save_assignment
from peerlight.courses.events import grades_changed
from peerlight.courses.grading import adjustments
from peerlight.courses.models import Assignment, Choice
from peerlight.courses.privacy.personal import personal_data
from tests.classroom import EXPERT, RIGHT_TEXTS
from tests.highlights.lesson import ICE, Lesson
from tests.peerlight.courses.term import finish, grade_of, stop_clock
from tmpi_curation.models.live import LiveRound

HOUR = timedelta(hours=1)


@pytest.fixture
def lesson(classroom):
    """Each of its questions has a passage to look at again."""
    lesson = Lesson(classroom)
    passage = {"sentence": 3, "html": ICE, "share": 1, "context": [[3, ICE]]}
    QuestionLink.objects.update(passages=[passage])
    return lesson


def set_test(room, question=None, **fields):
    test = Assignment.objects.create(course=room.course, **{"title": "Test 1", "reveal": "not-yet"} | fields)
    add_questions(test, [question or room.question], "quiz")
    return test


def release(test):
    test.reveal = "finishing"
    save_assignment(test)


def finished(room):
    student = room.answered(room.right, RIGHT_TEXTS[0])
    student.act("finish")
    return student


def all_that_they_get(student):
    room = student.room
    pages = [student.get(name, room.assignment.pk) for name in ("assignment", "api_assignment")]
    pages += [student.get("course"), student.get("api_peer_state", room.activity.pk), student.page()]
    lines = [line for page in pages for line in page.text.rpartition("<main")[2].splitlines() if "csrf" not in line]
    return lines, api.get_grades(room.assignment), personal_data(student.member)


@pytest.mark.parametrize("is_published", [True, False])
def test_nothing_in_a_second_asking_depends_on_the_key(classroom, is_published):
    set_test(classroom, is_published=is_published)
    student = finished(classroom)
    before = all_that_they_get(student)
    Choice.objects.filter(pk=classroom.right).update(is_correct=False)
    Choice.objects.filter(pk=classroom.wrong).update(is_correct=True)
    assert all_that_they_get(student) == before
    assert (before[1][0].percent, before[1][0].is_held, grade_of(student, for_staff=True).percent) == (None, True, 50)
    assertNotContains(student.page(), EXPERT)
    for page in (student.page(), student.get("assignment", classroom.assignment.pk)):
        assert ("also in “Test 1”" in page.text) == is_published
    reason = student.get("api_peer_state", classroom.activity.pk).json()["hold"]["reason"]
    assert ("Test 1" in reason) == is_published


@pytest.mark.parametrize("act", [release, archive_assignment, lambda test: remove_activity(test.activities.get())])
def test_ending_a_hold_announces_the_grades_that_waited(classroom, act, monkeypatch):
    test, announced = set_test(classroom), []
    student = finished(classroom)

    def listen(assignment, member_ids):
        announced.append(assignment)

    monkeypatch.setattr(grades_changed, "functions", (*grades_changed.functions, listen))
    act(test)
    assert classroom.assignment in announced
    assert api.get_grades(classroom.assignment)[0].percent == 100
    assertContains(student.page(), EXPERT)


def test_a_hold_ends_for_each_student_at_their_own_closing(classroom, monkeypatch):
    start = timezone.now()
    test = set_test(classroom, reveal="due", due_at=start + HOUR, grace_minutes=0)
    on_time, extended = classroom.enrol(), classroom.enrol()
    for student in (on_time, extended):
        finish(student, classroom.right)
    adjustments.extend(test, extended.member, start + 3 * HOUR)
    stop_clock(monkeypatch, start + 2 * HOUR)
    grades = [(grade.percent, grade.held_until) for grade in api.get_grades(classroom.assignment)]
    assert grades == [(100, None), (None, start + 3 * HOUR)]


def test_setting_a_question_again_hides_its_key_but_takes_back_no_grade(classroom):
    earlier = finished(classroom)
    first = set_test(classroom)
    finish(later := classroom.enrol(), classroom.right)
    assertNotContains(earlier.page(), EXPERT)
    assert [(each.points, each.final_is_right) for each in grade_of(earlier).outcomes.values()] == [(1, None)]
    # The second hold begins after they finished, but the first kept the key from them until then.
    set_test(classroom, title="Test 2")
    release(first)
    assert (grade_of(earlier).is_withheld, grade_of(later).is_withheld) == (False, True)


def test_the_teacher_is_told_on_both_assignments(classroom):
    test = set_test(classroom)
    assertContains(classroom.teacher.get("assignment", classroom.assignment.pk), "Test 1</a> holds back")
    assertContains(classroom.teacher.get("assignment", test.pk), "This holds back the correct answer to 1 question")
    release(test)
    assertNotContains(classroom.teacher.get("assignment", classroom.assignment.pk), "holds back")


def test_the_projector_waits_for_the_student_with_the_most_time(classroom):
    test = set_test(classroom, reveal="due", due_at=timezone.now() - HOUR)
    classroom.teacher.post("ask_live", classroom.question.pk)
    classroom.activity = LiveRound.objects.get().activity
    student = classroom.answered(classroom.right, RIGHT_TEXTS[0])
    adjustments.extend(test, student.member, timezone.now() + HOUR)
    assertContains(classroom.teacher.post("live_console", classroom.activity.pk, phase="results"), "holds back")
    for page in (student.page(), classroom.teacher.get("live_projector")):
        for secret in (EXPERT, "badge good", "After review"):
            assertNotContains(page, secret)
    assert api.get_grades(classroom.activity.assignment)[0].percent == 100
    adjustments.extend(test, student.member, None)
    assertContains(classroom.teacher.get("live_projector"), EXPERT)


def test_a_later_quiz_and_its_passages_wait(classroom, lesson, monkeypatch):
    student = classroom.enrol()
    lesson.assignment.reveal = "not-yet"
    save_assignment(lesson.assignment)
    quiz = schedule_later_quiz(lesson.assignment, 1).activities.first()
    stop_clock(monkeypatch, timezone.now() + 30 * HOUR)
    assertContains(lesson.answer(student, quiz, correctly=False), "also in “Read about nature”")
    state = student.get("api_quiz", quiz.pk).json()
    assert (state["result"], state["passages"], state["hold"]["until"]) == (None, [], None)
    release(lesson.assignment)
    state = student.get("api_quiz", quiz.pk).json()
    assert (state["result"]["is_right"], bool(state["passages"]), state["hold"]) == (False, True, None)


def test_look_again_does_not_point_to_a_held_answer(classroom, lesson):
    student = classroom.enrol()
    assert student.get("api_look_again", lesson.quizzes[0].pk).json()
    for quiz in lesson.quizzes:
        set_test(classroom, quiz.asked)
    assert student.get("api_look_again", lesson.quizzes[0].pk).json() == []


def test_a_count_of_wrong_answers_stays_out_of_their_download(classroom):
    test, student = set_test(classroom), finished(classroom)
    student.member.habits.create(kind="overconfident", times=3, out_of=4)
    assert personal_data(student.member)["habits"] == []
    release(test)
    assert "Was wrong on 3" in personal_data(student.member)["habits"][0]
