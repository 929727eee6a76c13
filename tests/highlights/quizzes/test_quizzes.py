from datetime import timedelta

from django.utils import timezone
from pytest_django.asserts import assertContains, assertNotContains

from highlights.predictions.history import History
from highlights.readings.library import link_questions
from peerlight.courses.assignments.arranging import add_questions
from peerlight.courses.assignments.forms import question_kinds
from peerlight.courses.grading.grades import grade_assignment
from peerlight.courses.models import Assignment, Attempt
from tests import servers
from tests.highlights.lesson import BEES, ICE, TIDES

WITHOUT_PEER_INSTRUCTION = """
from tests.settings import *
INSTALLED_APPS = [app for app in INSTALLED_APPS if app not in ("tmpi_curation", "settings")]
ALLOWED_HOSTS = ["testserver"]
MIDDLEWARE = [name for name in MIDDLEWARE if not name.startswith("tmpi_curation")]
"""
SCRIPT = """
import sys
from django.contrib.auth.models import User
from django.core.management import call_command
from django.test import Client
from peerlight.courses.models import Course, Member
from tests.highlights.lesson import Lesson

call_command("migrate", verbosity=0)
room = type("Room", (), {"course": Course.objects.create(title="Alone")})
lesson = Lesson(room)
for role in ("student", "teacher"):
    client, user = Client(), User.objects.create(username=role)
    Member.objects.create(course=room.course, user=user, role=role)
    client.force_login(user, "settings.backends.AccountBackend")
    assert client.post(lesson.activity.get_absolute_url(), follow=True).status_code == 200
    answer = {"version": 1, "choice": min(lesson.quizzes[0].asked.key)}
    assert "Right." in client.post(lesson.quizzes[0].get_absolute_url(), answer, follow=True).text
assert client.get(lesson.reading.get_absolute_url() + "report/").status_code == 200
print("loaded:", *{"tmpi_curation", "torch", "sklearn", "scipy"} & set(sys.modules))
"""


def test_reading_and_answering_earn_the_grade_and_the_first_answer_stands(lesson):
    student, (ice, tides) = lesson.room.enrol(), lesson.quizzes
    assertContains(student.post("assigned_reading", lesson.activity.pk), "Why does ice float")
    for response in (student.get("quiz", ice.pk), student.get("api_quiz", ice.pk)):
        assertNotContains(response, "further apart")
    assertContains(lesson.answer(student, ice, correctly=False), "further apart")
    assertNotContains(lesson.answer(student, ice, correctly=False), "the first one stands")
    assertContains(lesson.answer(student, ice, correctly=True), "the first one stands")
    result = student.api("post", "api_quiz", tides.pk, version=1, choice=min(tides.asked.key)).json()["result"]
    assert result["is_right"] is True
    assert grade_assignment(lesson.assignment)[student.member.pk].points == 2.5
    assert question_kinds()[0][0] == "peer"


def test_the_key_waits_and_confidence_is_asked_when_the_assignment_says(lesson):
    student, quiz = lesson.room.enrol(), lesson.quizzes[0]
    assertNotContains(student.get("quiz", quiz.pk), "How sure")
    Assignment.objects.update(reveal="due", asks_confidence=True, due_at=timezone.now() + timedelta(days=1))
    assertContains(student.get("quiz", quiz.pk), "How sure")
    page = lesson.answer(student, quiz, correctly=False, confidence=3)
    for text in ("further apart", "Not this time", "option correct"):
        assertNotContains(page, text)
    assert student.get("api_quiz", quiz.pk).json()["result"] is None
    assertContains(lesson.room.teacher.get("quiz_report", quiz.pk), "1, of whom 1 certain")

    Assignment.objects.update(due_at=timezone.now() - timedelta(days=1))
    assertContains(student.get("quiz", quiz.pk), "further apart")
    assertContains(lesson.answer(student, lesson.quizzes[1], correctly=True), "has closed")
    assertContains(student.post("assigned_reading", lesson.activity.pk), "has closed")
    assert Attempt.objects.count() == 1


def test_an_answer_needs_its_confidence_when_that_is_asked(lesson):
    student, quiz = lesson.room.enrol(), lesson.quizzes[0]
    lesson.answer(student, lesson.quizzes[1], correctly=True, confidence=3)
    assert Attempt.objects.get().confidence is None
    Assignment.objects.update(asks_confidence=True)
    [right] = quiz.asked.key
    page = lesson.answer(student, quiz, correctly=True)
    for text in ("Say how sure you are", f'value="{right}" required checked'):
        assertContains(page, text)
    assertContains(student.api("post", "api_quiz", quiz.pk, version=1, choice=right), "how sure", status_code=409)
    assert quiz.attempts.get().answered_at is None
    assertContains(lesson.answer(student, quiz, correctly=True, confidence=2), "Right.")
    assert quiz.attempts.get().confidence == 2


def test_a_preview_records_nothing(lesson):
    assertContains(lesson.answer(lesson.room.teacher, lesson.quizzes[0], correctly=True), "Right.")
    lesson.room.teacher.post("assigned_reading", lesson.activity.pk)
    assert not Attempt.objects.exists()


def test_an_answer_goes_with_the_highlights_that_existed_when_its_question_was_opened(lesson):
    student, quiz = lesson.room.enrol(), lesson.quizzes[0]
    lesson.unmark(student, lesson.mark(student, BEES))
    removed_later = lesson.mark(student, TIDES)
    student.get("quiz", quiz.pk)
    lesson.mark(student, ICE)
    lesson.unmark(student, removed_later)
    lesson.answer(student, quiz, correctly=True)
    history = History(lesson.room.course.pk)
    [answer] = history.answered()
    marked = history.marked(answer.member_id, answer.reading_id, answer.seen_at)
    assert [lesson.reading.text.readable_sentences()[position] for position in marked] == [TIDES]


def test_a_question_that_is_asked_twice_counts_by_its_first_answer(lesson):
    student, quiz = lesson.room.enrol(), lesson.quizzes[0]
    (again,) = add_questions(lesson.room.assignment, [quiz.asked], "quiz")
    lesson.answer(student, again, correctly=False)
    lesson.answer(student, quiz, correctly=True)
    history = History(lesson.room.course.pk)
    assert [each.correct for each in history.answered()] == [*history.outcomes[0][quiz.question_id].values()] == [False]


def test_a_later_quiz_opens_after_its_delay_and_the_model_learns_the_delay(lesson):
    student = lesson.room.enrol()
    lesson.answer(student, lesson.quizzes[0], correctly=True)
    lesson.room.teacher.post("later_quiz", lesson.assignment.pk, days=10)
    later = Assignment.objects.latest("pk")
    again = later.live_activities()[0]
    assert round((later.opens_at - timezone.now()) / timedelta(days=1)) == 10
    assert student.get("quiz", again.pk).status_code == 404

    Attempt.objects.update(started_at=timezone.now() - timedelta(days=10))
    Assignment.objects.update(opens_at=None)
    lesson.answer(student, again, correctly=False)
    history = History(lesson.room.course.pk)
    assert [(each.correct, round(history.delay_days(each))) for each in history.answered()] == [(True, 0), (False, 10)]
    question_id, member_id = lesson.quizzes[0].question_id, student.member.pk
    assert [each[question_id] for each in history.outcomes] == [{member_id: True}, {member_id: False}]
    assert grade_assignment(later)[student.member.pk].points == 1


def test_a_later_quiz_is_scheduled_once_and_asks_how_sure_if_its_assignment_does(lesson):
    teacher, pk = lesson.room.teacher, lesson.assignment.pk
    Assignment.objects.update(asks_confidence=True)
    teacher.post("later_quiz", pk, days=10)
    page = teacher.post("later_quiz", pk, days=12)
    for text in ("already scheduled", "Asked again in"):
        assertContains(page, text)
    assertNotContains(page, "Schedule a later quiz")
    later = Assignment.objects.filter(title__startswith="Later quiz")
    assert later.get().asks_confidence

    link_questions(lesson.reading, [lesson.room.question])
    add_questions(lesson.assignment, [lesson.room.question], "quiz")
    teacher.post("later_quiz", pk, days=10)
    later.update(opens_at=None, due_at=timezone.now() - timedelta(days=1))
    teacher.post("later_quiz", pk, days=60)
    assert [each.live_activities().count() for each in later.order_by("pk")] == [2, 1, 3]


def test_it_works_without_peer_instruction_and_loads_no_heavy_library(tmp_path):
    (tmp_path / "alone.py").write_text(WITHOUT_PEER_INSTRUCTION)
    environment = servers.site_environment(tmp_path) | {"PYTHONPATH": str(tmp_path)}
    output = servers.manage(environment, "shell", "--settings=alone", "-v0", "-c", f"exec({SCRIPT!r}, {{}})")
    assert output.strip() == "loaded:"
