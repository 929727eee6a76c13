import csv
import json
from dataclasses import replace

import numpy as np
import pytest
from django.core.management import call_command
from django.db import connection
from django.test import RequestFactory
from django.test.utils import CaptureQueriesContext
from pytest_django.asserts import assertContains, assertNotContains

from highlights.kinds import COMPREHENSION, PREDICT_COURSE, REFIT_COMPREHENSION
from highlights.model.pooled import fit_pooled
from highlights.model.simulation import Readers, simulate_course
from highlights.models import Forecast, Highlight, QuestionLink
from highlights.predictions import refitting
from highlights.predictions.answer_sets import answer_set
from highlights.readings.assigning import assign_readings
from highlights.readings.library import link_questions
from highlights.reports.panels import briefing_question, student_history
from peerlight.courses.events import member_erased
from peerlight.courses.models import Activity, Assignment, Member
from peerlight.courses.questions.saving import draft_of, save_question
from peerlight.jobs.models import Job, StoredModel
from peerlight.jobs.queueing import retrain
from peerlight.jobs.running import run_job, run_waiting_jobs
from peerlight.jobs.store import active_model
from peerlight.ml.encoder import DEFAULT_ENCODER
from tests.classroom import WRONG_TEXTS
from tests.highlights.lesson import BEES, ICE, TEXT, TIDES, Lesson
from tmpi_curation.reports.course.counting import count_course


@pytest.fixture(autouse=True)
def encoder(settings):
    settings.PEERLIGHT_ENCODER = DEFAULT_ENCODER


def night(lesson):
    retrain(lesson.room.course.pk)
    run_waiting_jobs([REFIT_COMPREHENSION.name])
    assert not Job.objects.filter(state="failed").values_list("error")


def chance(student, quiz):
    return Forecast.objects.get(member=student.member).chances[str(quiz.question_id)][0]


def take_part(lesson, words, outcomes):
    student = lesson.room.enrol()
    lesson.mark(student, words)
    for quiz, correctly in zip(lesson.quizzes, outcomes, strict=False):
        lesson.answer(student, quiz, correctly=correctly)
    return student


def test_a_student_gets_passages_before_the_quiz_and_sentences_after_a_miss(lesson):
    student, (ice, tides) = take_part(lesson, ICE, []), lesson.quizzes
    lesson.work()
    for page in (student.post("assigned_reading", lesson.activity.pk), student.get("quiz", ice.pk)):
        assertContains(page, "Worth another look")
        assertContains(page, "raises the ocean")
        assert "%" not in page.text
    assert not ice.attempts.exists()
    assertContains(student.get("quiz", ice.pk, ready=""), "Send my answer")
    page = lesson.answer(student, ice, correctly=False)
    assertContains(page, ICE)
    assertContains(page, "You highlighted this")

    student.get("quiz", tides.pk)
    lesson.mark(student, TIDES)
    assertContains(lesson.answer(student, tides, correctly=False), "You had not highlighted any")
    assertNotContains(lesson.answer(lesson.room.enrol(), ice, correctly=True), ICE)
    Assignment.objects.update(reveal="not-yet")
    assert student.get("api_quiz", ice.pk).json()["passages"] == []


def test_a_missed_peer_question_gets_its_sentences_too(classroom):
    law = "A truck and a car push equally hard on each other when they collide."
    lesson = Lesson(
        classroom, f"## A truck hits a car\n\nWhich pushes harder, the truck or the car? {BEES} {law} {ICE}"
    )
    link_questions(lesson.reading, [classroom.question])
    lesson.work()
    page = classroom.answered(classroom.wrong, WRONG_TEXTS[0]).act("finish")
    assertContains(page, law)
    assertContains(page, "See it in the text", count=1)
    count_course(classroom.course)
    assertContains(classroom.teacher.get("briefing", classroom.assignment.pk), law)


def test_the_second_look_is_at_the_reading_just_finished(lesson):
    student, later = lesson.room.enrol(), Lesson(lesson.room, TEXT.replace("ocean", "sea"))
    assign_readings(lesson.assignment, [later.reading], "quiz")
    lesson.work()
    assertNotContains(student.post("assigned_reading", lesson.activity.pk), "raises the sea")
    for quiz in lesson.quizzes:
        lesson.answer(student, quiz, correctly=True)
    page = student.post("assigned_reading", lesson.assignment.live_activities()[3].pk)
    assertContains(page, "raises the sea")
    assertNotContains(page, "raises the ocean")


def test_a_question_leads_to_its_reading_only_if_that_is_open_and_memory_is_not_being_tested(lesson):
    room, student = lesson.room, lesson.room.enrol()
    link_questions(lesson.reading, [room.question])
    assertContains(student.page(), "Look it up")
    assertContains(student.get("quiz", lesson.quizzes[0].pk), "Look it up")
    Activity.objects.filter(kind="quiz").update(kind="later")
    assertNotContains(student.get("quiz", lesson.quizzes[0].pk), "Look it up")
    Assignment.objects.filter(pk=lesson.assignment.pk).update(is_published=False)
    assertNotContains(student.page(), "Look it up")


def test_a_run_embeds_one_reading_and_the_first_model_waits_for_the_last(lesson):
    Lesson(lesson.room)
    run_job(Job.objects.get(kind=PREDICT_COURSE.name).pk)
    assert QuestionLink.objects.filter(match__isnull=True).count() == 2 and not StoredModel.objects.exists()
    lesson.work()
    assert not QuestionLink.objects.filter(match__isnull=True).exists() and StoredModel.objects.exists()


def test_an_edit_drops_stale_matches_and_the_worker_restores_them(lesson):
    lesson.work()
    lesson.revise(f"Snow is white. {TEXT}")
    assert not QuestionLink.objects.filter(match__isnull=False).exists()
    lesson.work()
    question = lesson.quizzes[0].asked
    assert [passage["sentence"] for passage in QuestionLink.objects.get(question=question).passages] == [4]
    save_question(question, replace(draft_of(question), stem="Why do icebergs float?"))
    assert QuestionLink.objects.get(question=question).passages == []


def test_the_teacher_sees_marks_expectations_and_who_may_need_help(lesson, django_assert_num_queries):
    teacher, (ice, tides) = lesson.room.teacher, lesson.quizzes
    *_, weak, dropped = [take_part(lesson, ICE, outcomes) for outcomes in [[1, 1], [1, 0], [1], [1, 1], [0], [0, 0]]]
    Member.objects.filter(pk=dropped.member.pk).update(is_active=False)
    night(lesson)
    report = teacher.get("api_reading_report", lesson.reading.pk).json()
    assert report["marks"] == [0, 0, 0, 5, 0, 0, 0, 0, 0]
    assert [(each["sentence"], each["marked_by"]) for each in report["overlooked"]] == [(7, 0)]
    assert [each["first"] for each in report["questions"]] == [{"right": 4, "answered": 5}, {"right": 2, "answered": 3}]
    expected = report["questions"][1]["expected"]
    assert expected["low"] < expected["p"] < expected["high"] and report["questions"][0]["expected"] is None
    [concern] = report["concerns"]
    assert concern["member"] == weak.member.pk and "0 of 1" in concern["reasons"][0]
    assertContains(teacher.get("reading_report", lesson.reading.pk), 'class="heat-5" title="Highlighted by 5 of 5"')
    assertContains(teacher.get("reading_evaluation"), "too little data to tell")

    request = RequestFactory().get("/")
    request.peerlight_member = teacher.member
    with django_assert_num_queries(1):
        first, second = (briefing_question(request, teacher.member, q.asked) for q in (ice, tides))
    assert "Highlighted by 5 of 5" in first and "Highlighted by 0 of 5" in second
    history = student_history(request, teacher.member, weak.member)
    assert "Nature" in history and '<td class="number">1</td>' in history


def test_a_student_who_struggled_before_is_named_before_the_next_quiz(lesson):
    room = lesson.room
    second = Lesson(room)
    strong, weak = (take_part(lesson, ICE, [correctly] * 2) for correctly in (True, False))
    for quiz in second.quizzes:
        second.answer(strong, quiz, correctly=True)
        second.answer(weak, quiz, correctly=False)
    coming = Lesson(room)
    night(lesson)
    [concern] = room.teacher.get("api_reading_report", coming.reading.pk).json()["concerns"]
    assert concern["member"] == weak.member.pk
    assert concern["reasons"] == [
        "Got 0 of 4 questions on other readings right at first.",
        "Has not opened this reading.",
    ]


def test_one_miss_does_not_name_a_student_while_the_worker_is_behind(lesson):
    link_questions(lesson.reading, [lesson.room.question])
    for outcomes in ([1, 1], [1, 1], [1, 1], [1, 1], [0]):
        take_part(lesson, ICE, outcomes)
    for _ in range(3):
        lesson.room.answered(lesson.room.right, "")
    assert lesson.room.teacher.get("api_reading_report", lesson.reading.pk).json()["concerns"] == []


def test_the_fast_job_moves_one_students_chances(lesson):
    lesson.room.enrol()
    strong, weak = lesson.room.enrol(), lesson.room.enrol()
    lesson.work()
    before = chance(strong, lesson.quizzes[1])
    lesson.answer(strong, lesson.quizzes[0], correctly=True)
    lesson.answer(weak, lesson.quizzes[0], correctly=False)
    lesson.work()
    assert chance(weak, lesson.quizzes[1]) < before < chance(strong, lesson.quizzes[1])
    assert StoredModel.objects.filter(kind=COMPREHENSION).count() == 1


def test_a_model_is_judged_on_answers_that_the_old_one_never_saw():
    answers, _ = simulate_course(Readers(60), seed=5, sections=4)
    unseen = answers.section >= 2
    comparison = refitting.compare(answers, fit_pooled(answers.hiding(unseen)), unseen)
    assert comparison.new_loss < comparison.old_loss
    assert not refitting.compare(answers, fit_pooled(answers), unseen).is_no_worse
    assert refitting.compare(answers, fit_pooled(answers), np.arange(len(answers)) < 5) is None


@pytest.mark.parametrize("new_loss", [0.5, 0.7])
def test_the_night_promotes_only_what_is_no_worse(lesson, monkeypatch, new_loss):
    night(lesson)
    old = active_model(COMPREHENSION, lesson.room.course.pk)
    monkeypatch.setattr(refitting, "compare", lambda *_: refitting.Comparison(new_loss, 0.6, 0.01))
    night(lesson)
    assert (active_model(COMPREHENSION, lesson.room.course.pk) == old) == (new_loss > 0.6)


def test_without_the_encoder_the_rest_works_and_the_pages_say_what_is_off(lesson, settings):
    settings.PEERLIGHT_ENCODER = ""
    student = take_part(lesson, ICE, [False])
    lesson.work()
    night(lesson)
    assert 0 < chance(student, lesson.quizzes[1]) < 0.5
    for page in (("reading_report", lesson.reading.pk), ("reading_evaluation",)):
        assertContains(lesson.room.teacher.get(*page), "cannot load the language model")


def test_erasing_a_student_removes_their_marks_and_the_models_that_knew_them(lesson):
    student = take_part(lesson, ICE, [True])
    lesson.work()
    member_erased.send(student.member)
    assert not (Highlight.objects.exists() or Forecast.objects.exists() or StoredModel.objects.exists())


def test_the_research_tables_are_an_answer_set_of_those_who_agreed(lesson, tmp_path, capsys):
    first, second, _ = (take_part(lesson, words, [True, False]) for words in (ICE, TIDES, BEES))
    lesson.mark(first, BEES, note="Afterwards")
    tables = answer_set(lesson.room.course, {first.member.pk: "p1", second.member.pk: "p2"})
    tables = {name: list(rows) for name, rows in tables.items()}
    assert [(row[0], row[2]) for row in tables["answers/highlights.csv"][1:]] == [("p1", 3), ("p2", 7)]
    tables["answers/responses.csv"][-1][2] = ""
    (tmp_path / "answers").mkdir()
    for name, rows in tables.items():
        with (tmp_path / name).open("w", newline="") as file:
            csv.writer(file).writerows(rows)
    call_command("predict_answers", tmp_path / "answers")
    assert capsys.readouterr().out.splitlines()[1].startswith("p2,")
    assert "Learner" not in json.dumps(tables)


def test_no_page_takes_more_queries_in_a_larger_class(lesson):
    def queries():
        student, teacher = take_part(lesson, BEES, []), lesson.room.teacher
        lesson.work()
        with CaptureQueriesContext(connection) as captured:
            student.get("assigned_reading", lesson.activity.pk)
            lesson.mark(student, ICE)
            student.post("assigned_reading", lesson.activity.pk)
            lesson.answer(student, lesson.quizzes[0], correctly=False)
            teacher.get("readings")
            teacher.get("reading_report", lesson.reading.pk)
        return len(captured)

    take_part(lesson, ICE, [False, True])
    small = queries()
    for _ in range(5):
        take_part(lesson, ICE, [False, True])
    assert queries() == small
