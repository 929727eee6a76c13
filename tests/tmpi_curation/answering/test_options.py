from datetime import timedelta

import pytest
from django.utils import timezone
from pytest_django.asserts import assertContains, assertNotContains

from peerlight.courses.models import Assignment
from peerlight.courses.questions.saving import ChoiceDraft, QuestionDraft, save_question
from tests.classroom import EXPERT, RIGHT_TEXTS, STEM, WRONG_TEXTS


def test_confidence_is_asked_for_and_a_refusal_loses_nothing(classroom):
    Assignment.objects.update(asks_confidence=True)
    student = classroom.enrol()
    page = student.answer(classroom.wrong, WRONG_TEXTS[0])
    assertContains(page, "Say how sure")
    assertContains(page, WRONG_TEXTS[0])
    student.act("answer", version=1, choice=classroom.wrong, text=WRONG_TEXTS[0], confidence=3)
    assert student.explanation.attempt.confidence == 3


@pytest.mark.parametrize("is_allowed", [True, False])
def test_a_rewrite_is_kept_beside_the_text_that_peers_see(classroom, is_allowed):
    Assignment.objects.update(allows_rewriting=is_allowed)
    classroom.seed()
    student = classroom.answered(classroom.wrong, WRONG_TEXTS[1])
    student.act("vote", pick=1, rewritten_text="On reflection they are equal.")
    assert student.explanation.text == WRONG_TEXTS[1]
    assert bool(student.explanation.rewritten_text) == is_allowed


def test_a_key_held_until_the_deadline_shows_nowhere_before_it(classroom):
    Assignment.objects.update(reveal="due", due_at=timezone.now() + timedelta(hours=1))
    right, _ = classroom.seed()
    student = classroom.answered(classroom.wrong, WRONG_TEXTS[1])
    page = student.vote_for(right)
    for secret in (EXPERT, "badge good", "paid off", "After review"):
        assertNotContains(page, secret)
    result = student.api("get", "api_peer_state", classroom.activity.pk).json()["result"]
    assert (result["is_right"], result["choices"], result["expert_explanation"]) == (None, [], "")
    Assignment.objects.update(due_at=timezone.now() - timedelta(hours=1))
    assertContains(student.page(), EXPERT)


def test_late_work_is_pointed_out_on_the_question(classroom):
    Assignment.objects.update(due_at=timezone.now() - timedelta(hours=1), late_hours=24)
    assertContains(classroom.enrol().page(), "Late work is accepted until")


def test_an_open_question_compares_peers_answers(classroom):
    (only,) = save_question(classroom.question, QuestionDraft(STEM, [ChoiceDraft("")], EXPERT)).version.options
    first, second = classroom.answered(only, RIGHT_TEXTS[0]), classroom.enrol()
    classroom.work()
    assertNotContains(second.page(), 'type="radio"')
    second.answer(only, WRONG_TEXTS[0])
    assertContains(second.vote_for(first), EXPERT)
    classroom.work()
    assertContains(classroom.teacher.get("question_report", classroom.question.pk), "Chosen by 1 of the 1")
