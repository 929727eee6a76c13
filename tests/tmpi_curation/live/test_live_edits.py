import lxml.html
import pytest
from pytest_django.asserts import assertContains, assertNotContains

from peerlight.courses.grading.grades import grade_activities
from tests.classroom import WRONG_TEXTS
from tmpi_curation.models.live import LiveRound

ASKED = ["The truck", "Neither", "The car"]


@pytest.fixture
def lecture(classroom):
    classroom.teacher.post("ask_live", classroom.question.pk)
    classroom.activity = LiveRound.objects.get().activity
    return classroom


def edit(room, *texts, key="Neither"):
    choices = [{"text": text, "correct": text == key} for text in texts]
    assert room.teacher.api("patch", "api_question", room.question.pk, choices=choices).status_code == 200


def order(page):
    return [each.text_content().strip() for each in lxml.html.fromstring(page.text).find_class("option-text")][:3]


def test_phones_and_the_projector_keep_one_order_and_take_a_corrected_key(lecture):
    early, late = lecture.answered(lecture.wrong, WRONG_TEXTS[0]), lecture.enrol()
    assertContains(lecture.teacher.get("edit_question", lecture.question.pk), "live now")
    edit(lecture, *reversed(ASKED))
    edit(lecture, "Neither", "The car", "The truck", key="The truck")
    assert order(late.page()) == order(lecture.teacher.get("live_projector")) == ASKED
    late.act("answer", version=1, choice=lecture.right, text=WRONG_TEXTS[1])
    console = lecture.teacher.post("live_console", lecture.activity.pk, phase="results")
    for page in (early.page(), late.page(), console, lecture.teacher.get("live_projector")):
        assert order(page) == ASKED
    grades = grade_activities([lecture.activity])
    assert [grades[each.member.pk].outcomes[lecture.activity.pk].final_is_right for each in (early, late)] == [
        True,
        False,
    ]
    assertNotContains(lecture.teacher.get("edit_question", lecture.question.pk), "live now")
    lecture.teacher.post("ask_live", lecture.question.pk)
    assert order(lecture.teacher.get("live_projector")) == ["Neither", "The car", "The truck"]


def test_before_anyone_answers_new_wording_reaches_the_class_but_a_new_order_does_not(lecture):
    edit(lecture, *reversed(ASKED))
    assert order(lecture.teacher.get("live_projector")) == ASKED
    edit(lecture, "Both", "Neither")
    assert order(lecture.teacher.get("live_projector")) == order(lecture.enrol().page()) == ["Both", "Neither"]
