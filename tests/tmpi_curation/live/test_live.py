from collections import Counter

import pytest
from pytest_django.asserts import assertContains, assertNotContains

from peerlight.courses.assignments.arranging import add_questions
from peerlight.courses.grading.grades import grade_assignment
from peerlight.courses.models import Assignment, Question
from peerlight.courses.questions.saving import ChoiceDraft, QuestionDraft, save_question
from tests.classroom import EXPERT, RIGHT_TEXTS, STEM, WRONG_TEXTS
from tmpi_curation.activities import get_question_activity, open_question
from tmpi_curation.answering import flow
from tmpi_curation.models import Explanation
from tmpi_curation.models.live import LiveRound
from tmpi_curation.selection.drawing import draw_for


@pytest.fixture
def lecture(classroom):
    classroom.teacher.post("ask_live", classroom.question.pk)
    classroom.activity = LiveRound.objects.get().activity
    return classroom


def move(room, phase):
    return room.teacher.post("live_console", room.activity.pk, phase=phase)


def test_nothing_is_revealed_anywhere_until_the_teacher_says(lecture):
    right, wrong = lecture.seed()
    assertContains(wrong.page(), "Your answer is in")
    assertContains(wrong.act("finish"), "when your teacher reveals")
    assert wrong.api("get", "api_peer_state", lecture.activity.pk).json()["review"] is None
    move(lecture, "review"), move(lecture, "review")
    wrong.page()
    assertContains(wrong.vote_for(right), "Your vote is in")
    wrong.vote_for(wrong)
    for page in (
        wrong.page(),
        wrong.get("assignment", lecture.activity.assignment_id),
        lecture.teacher.get("live_projector"),
    ):
        for secret in (EXPERT, "badge good", "After review", right.member.name):
            assertNotContains(page, secret)

    move(lecture, "results"), move(lecture, "answer")
    assertContains(wrong.page(), "it paid off")
    assertContains(lecture.teacher.get("live_projector"), "After review")
    assert grade_assignment(lecture.activity.assignment)[right.member.pk].percent == 100
    assertContains(lecture.enrol().answer(lecture.right, RIGHT_TEXTS[1]), "not taking answers")


def test_a_latecomer_answers_and_goes_straight_to_the_review(lecture):
    lecture.seed()
    move(lecture, "review")
    assertContains(lecture.enrol().answer(lecture.wrong, WRONG_TEXTS[1]), "I stick to my own")


def test_the_course_page_leads_a_newcomer_to_the_question_while_it_is_open(lecture):
    student = lecture.enrol()
    assertContains(student.get("course"), "Join in")
    move(lecture, "results")
    assertNotContains(student.get("course"), "Join in")


def test_next_term_gets_planned_questions_but_not_last_terms_lectures(lecture):
    planned = Assignment.objects.create(course=lecture.course, title="Lecture 2")
    (activity,) = add_questions(planned, [lecture.question], "live")
    lecture.teacher.post("live_console", activity.pk, phase="results")
    lecture.teacher.post("rollover", title="Winter", starts_on="2031-01-14")
    assert {each.title for each in Assignment.objects.filter(course__title="Winter")} == {"Week 1", "Lecture 2"}


def test_phones_are_not_sent_to_a_question_that_has_been_withdrawn(lecture):
    Assignment.objects.update(is_published=False)
    assert lecture.enrol().api("get", "api_live").json()["activity"] is None


def test_a_planned_question_stays_hidden_until_opened(classroom):
    (classroom.activity,) = add_questions(
        Assignment.objects.create(course=classroom.course), [classroom.question], "live"
    )
    student = classroom.enrol()
    assertNotContains(student.page(), f"<p>{STEM}")
    assert student.api("get", "api_peer_state", classroom.activity.pk).json()["question"] is None
    assertContains(student.answer(classroom.right, RIGHT_TEXTS[0]), "not taking answers")


def test_the_next_question_ends_the_last_and_a_repeat_starts_afresh(lecture):
    student = lecture.answered(lecture.right, RIGHT_TEXTS[0])
    other = save_question(Question(course=lecture.course), QuestionDraft("Next?", [ChoiceDraft("a"), ChoiceDraft("b")]))
    lecture.teacher.post("ask_live", other.pk)
    assertContains(student.page(), EXPERT)
    lecture.teacher.post("ask_live", lecture.question.pk)
    current = student.api("get", "api_live").json()
    assert current["phase"] == "answer"
    assert current["activity"] > lecture.activity.pk


def test_exposure_is_spread_when_everyone_reviews_at_once(lecture):
    choices = [lecture.right, lecture.wrong]
    rows = Explanation.objects.bulk_create(
        Explanation(question=lecture.question, choice_id=choices[n % 2], text=str((n + 7) ** 19), verdict="passed")
        for n in range(100)
    )
    lecture.seed()
    seen = Counter(
        item.explanation.pk
        for row in rows
        for item in draw_for(row, lecture.question, lecture.question.version, 6).items
    )
    assert len(seen) >= 25
    assert max(seen.values()) < 0.6 * len(rows)


def test_the_projector_offers_a_code_only_where_students_have_a_link(lecture, settings):
    settings.PEERLIGHT_URL = "https://peerlight.example.org"
    assertContains(lecture.teacher.get("live_projector"), "https://peerlight.example.org/live/")
    lecture.course.invitations.all().delete()
    page = lecture.teacher.get("live_projector").text
    assert "the Live tab" in page and "QR code" not in page


def test_a_page_that_meets_the_reveal_half_way_does_not_say_closed(lecture):
    student, _other = lecture.seed()
    move(lecture, "review")
    attempt = open_question(student.member, get_question_activity(student.member, lecture.activity.pk))
    move(lecture, "results")
    assert flow.step_of(attempt) == flow.Step.REVIEW
