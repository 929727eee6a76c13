"""Nothing that a student typed is lost, whichever tab sends what and when."""

from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone
from pytest_django.asserts import assertContains, assertNotContains

from peerlight.courses.models import Attempt
from tests.classroom import signed_in
from tests.tabs import Tab
from tmpi_curation.answering import drafts
from tmpi_curation.live import rounds
from tmpi_curation.models.live import Phase

FIRST, SECOND = "Equal and opposite, by the third law.", "Momentum lost by one is gained by the other."
OWN_PAGE = {"Accept": "text/html", "Origin": "http://testserver"}
UNSENT = "Typed, but not sent"


@pytest.fixture
def student(classroom):
    return classroom.enrol()


@pytest.fixture
def tabs(classroom, student):
    return lambda: [Tab(student, "peer_question", classroom.activity.pk) for _ in range(2)]


@pytest.fixture
def reviewing(classroom, student):
    classroom.assignment.allows_rewriting = True
    classroom.assignment.save()
    classroom.seed()
    student.answer(classroom.wrong, "The truck is heavier.")


def attempt_of(student):
    return Attempt.objects.get(member=student.member)


def close(classroom):
    classroom.assignment.due_at = timezone.now() - timedelta(days=1)
    classroom.assignment.save()


def test_ticking_a_choice_in_an_older_tab_keeps_the_newer_text(classroom, student, tabs):
    newer, older = tabs()
    newer.press("Save a draft", text=FIRST, is_shared=None)
    older.press("Save a draft", choice=classroom.right)
    assert attempt_of(student).draft == {
        "choice": classroom.right,
        "text": FIRST,
        "confidence": None,
        "is_shared": False,
    }


@pytest.mark.parametrize("button", ["Save a draft", "Send my answer"])
def test_two_texts_are_both_kept_until_the_student_chooses(classroom, student, tabs, button):
    newer, older = tabs()
    newer.press("Save a draft", text=FIRST)
    assertContains(older.press(button, choice=classroom.right, text=SECOND), FIRST)
    assert older.fields(button)["text"] == SECOND
    for text in (FIRST, SECOND):
        assertContains(student.page(), text)
    assertNotContains(older.press(button), FIRST)
    assertContains(student.page(), SECOND)
    assertNotContains(student.page(), UNSENT)


def test_an_older_tab_does_not_send_a_blank_explanation_in_place_of_a_draft(classroom, student, tabs):
    newer, older = tabs()
    newer.press("Save a draft", text=FIRST)
    assertContains(older.press("Send my answer", choice=classroom.right), "Check it, then send it")
    older.press("Send my answer")
    assert student.explanation.text == FIRST


def test_a_page_that_is_one_save_behind_its_own_typing_just_sends(classroom, student, tabs):
    autosave, page = tabs()
    autosave.press("Save a draft", text=FIRST[:10])
    assertNotContains(page.press("Send my answer", choice=classroom.right, text=FIRST), UNSENT)
    assert student.explanation.text == FIRST


@pytest.mark.parametrize("has_choice", [True, False])
def test_a_longer_explanation_sent_second_is_shown_back(classroom, student, tabs, has_choice):
    first, second = tabs()
    first.press("Send my answer", choice=classroom.right, text=FIRST)
    second.press("Send my answer", choice=classroom.right if has_choice else None, text=f"{FIRST} {SECOND}")
    for page in (second.page, student.page()):
        assertContains(page, f"{FIRST} {SECOND}")
    assert student.explanation.text == FIRST


@pytest.mark.parametrize("is_live", [False, True])
def test_text_sent_too_late_is_shown_back(classroom, student, is_live):
    activity = rounds.ask_live(classroom.question) if is_live else classroom.activity
    tab = Tab(student, "peer_question", activity.pk)
    rounds.move_to(activity, Phase.RESULTS) if is_live else close(classroom)
    assertContains(tab.press("Send my answer", choice=classroom.right, text=FIRST), FIRST)
    assert attempt_of(student).answered_at is None


def test_typing_on_after_the_answer_is_in_leaves_one_text(classroom, student):
    student.answer(classroom.right, FIRST)
    basis = ""
    for text in ("Momentun", "Momentum", SECOND):
        answer = student.post("peer_draft", classroom.activity.pk, text=text, basis=basis).json()
        basis = answer["basis"]
    assert not answer["is_open"]
    assert attempt_of(student).unsent_texts == [SECOND]


def test_only_the_latest_unsent_texts_are_kept(classroom, student, monkeypatch):
    monkeypatch.setattr(drafts, "MOST_UNSENT", 2)
    for text in (FIRST, "One.", "Two.", "Three."):
        student.answer(classroom.right, text)
    assert attempt_of(student).unsent_texts == ["Two.", "Three."]


def test_a_rewrite_survives_the_flag(student, reviewing, tabs):
    tab, _ = tabs()
    assertContains(tab.press("⚑", rewritten_text=FIRST), "Send the report")
    assertContains(student.page(), f"{FIRST}</textarea>")
    assertContains(tab.press("Send the report", reason="off-task"), f"{FIRST}</textarea>")
    assertNotContains(tab.press("Confirm", pick="own"), UNSENT)
    assert student.explanation.rewritten_text == FIRST


def test_a_second_rewrite_is_shown_back(student, reviewing, tabs):
    first, second = tabs()
    first.press("Confirm", pick="own", rewritten_text=FIRST)
    assertContains(second.press("Confirm", pick="own", rewritten_text=SECOND), SECOND)
    assert student.explanation.rewritten_text == FIRST


def test_a_vote_from_an_older_tab_waits_for_a_newer_rewrite(student, reviewing, tabs):
    newer, older = tabs()
    newer.press("Save a draft", rewritten_text=FIRST)
    assertContains(older.press("Confirm", pick="own"), f"{FIRST}</textarea>")
    assert attempt_of(student).finished_at is None


def test_a_rewrite_sent_after_the_deadline_is_shown_back(classroom, reviewing, tabs):
    tab, _ = tabs()
    close(classroom)
    assertContains(tab.press("Confirm", pick="own", rewritten_text=FIRST), FIRST)


@pytest.mark.parametrize("is_same_student", [True, False])
def test_text_sent_while_signed_out_waits_for_its_writer_alone(classroom, student, tabs, is_same_student):
    form = tabs()[0].fields("Send my answer") | {"action": "answer", "choice": classroom.right, "text": FIRST}
    browser, address = Client(), classroom.activity.get_absolute_url()
    assertContains(browser.post(address, form, headers=OWN_PAGE), FIRST, status_code=403)
    browser.force_login(
        (student if is_same_student else classroom.enrol()).member.user, "settings.backends.AccountBackend"
    )
    assert (FIRST in browser.get(address, follow=True).text) == is_same_student
    assert attempt_of(student).answered_at is None


def test_text_sent_with_an_outdated_csrf_token_comes_back(classroom, student, tabs):
    form = tabs()[0].fields("Send my answer") | {"action": "answer", "text": FIRST}
    browser, address = Client(enforce_csrf_checks=True), classroom.activity.get_absolute_url()
    browser.cookies = signed_in(student.member.user).cookies
    assertNotContains(
        browser.post(address, form, headers=OWN_PAGE | {"Origin": "https://other.example"}), FIRST, status_code=403
    )
    assertNotContains(browser.get(address, follow=True), FIRST)
    assertContains(browser.post(address, form, headers=OWN_PAGE), FIRST, status_code=403)
    assertContains(browser.get(address, follow=True), f"{FIRST}</textarea>")


def test_the_api_keeps_both_texts(classroom, student):
    def call(method, name, **data):
        return student.api(method, name, classroom.activity.pk, **data)

    older = {"choice": classroom.right, "is_shared": True, "basis": call("get", "api_peer_state").json()["basis"]}
    call("put", "api_peer_draft", choice=None, text=FIRST, is_shared=True)
    assert call("put", "api_peer_draft", **older, text="").json()["draft"]["text"] == FIRST
    refused = call("post", "api_peer_answer", **older, version=1, text=SECOND)
    assert (refused.status_code, refused.json()["current"]) == (409, {"text": FIRST})
    assert call("get", "api_peer_state").json()["unsent_texts"] == [SECOND]
    sent = call("post", "api_peer_answer", **older | {"basis": refused.json()["basis"]}, version=1, text=SECOND).json()
    assert (sent["answer"]["text"], sent["draft"], sent["unsent_texts"]) == (SECOND, None, [])
    assert call("put", "api_peer_draft", **older, text="Late.").json()["unsent_texts"] == ["Late."]
