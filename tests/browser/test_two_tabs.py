"""Two tabs, a sign-in that expires, and a class that moves on: nothing typed is lost."""

import pytest
from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from peerlight.courses.models import Attempt
from tmpi_curation.live import rounds
from tmpi_curation.models.live import Phase

FIRST, SECOND = "Equal and opposite, by the third law.", "Momentum lost by one is gained by the other."
PASSWORD = "a long enough phrase"
PHONE = {"viewport": {"width": 360, "height": 640}}


@pytest.fixture
def student(classroom):
    return classroom.enrol()


@pytest.fixture
def open_question(visit, classroom, student):
    return lambda **options: visit(classroom.activity.get_absolute_url(), student.client, **options)


def another_tab(page):
    tab = page.context.new_page()
    tab.goto(page.url)
    return tab


def box(page):
    return page.locator("textarea")


def type_and_save(page, text):
    box(page).fill(text)
    expect(page.get_by_text("Draft saved")).to_be_visible()


def press(page, name):
    page.get_by_role("button", name=name).first.click()


def sign_in(page, student):
    page.locator("[name=username]").fill(student.member.user.username)
    page.locator("[name=password]").fill(PASSWORD)
    press(page, "Sign in")


def expire(student):
    student.member.user.set_password(PASSWORD)
    student.member.user.save()
    Session.objects.all().delete()


def test_an_older_tab_takes_the_newer_draft_and_a_clash_keeps_both(open_question, assert_accessible):
    one = open_question(**PHONE)
    two = another_tab(one)
    type_and_save(one, FIRST)
    two.get_by_role("radio", name="Neither").check()
    expect(box(two)).to_have_value(FIRST)

    type_and_save(two, SECOND)
    box(one).fill("A spring between them is squeezed once.")
    expect(one.get_by_role("alert").filter(has_text=SECOND)).to_be_visible()
    assert Attempt.objects.get().draft["text"] == SECOND
    assert_accessible(one)
    press(one, "Use that draft")
    expect(box(one)).to_have_value(SECOND)
    expect(one.locator("[data-unsent]")).to_contain_text("A spring between them")

    type_and_save(one, "One interaction.")
    box(two).fill(FIRST)
    press(two, "Keep what is in the box")
    expect(two.get_by_text("Draft saved")).to_be_visible()
    press(two, "Send my answer")
    expect(two.locator("[aria-current=step]")).to_have_text("Review")

    box(one).fill("One interaction, so one size of force.")
    expect(one.get_by_text("This step is over")).to_be_visible()
    one.get_by_role("link", name="See where you are now").click()
    expect(one.locator("[aria-current=step]")).to_have_text("Review")
    expect(one.locator("[data-unsent]")).to_contain_text("so one size of force")
    assert_accessible(one)


@pytest.mark.parametrize("is_sent", [False, True])
def test_the_browsers_own_copy_neither_replaces_newer_work_nor_vanishes(classroom, student, open_question, is_sent):
    page = open_question()
    page.context.route("**/draft/", lambda route: route.abort())
    box(page).fill(FIRST)
    expect(page.get_by_text("No connection")).to_be_visible()
    student.act("answer" if is_sent else "draft", version=1, choice=classroom.right, text=SECOND)
    page.reload()
    page.context.unroute("**/draft/")
    page.reload()
    if is_sent:
        expect(page.locator("[data-unsent]")).to_contain_text(FIRST)
    else:
        expect(page.locator("[data-newer-draft]")).to_contain_text(SECOND)
        expect(box(page)).to_have_value(FIRST)
        assert Attempt.objects.get().draft["text"] == SECOND


def test_text_being_typed_when_the_class_moves_on_is_shown_back(visit, classroom, student):
    activity = rounds.ask_live(classroom.question)
    page = visit(activity.get_absolute_url(), student.client)
    # No timer runs, so that the text has not been saved when the page goes.
    page.evaluate("() => { window.setTimeout = () => 0 }")
    box(page).fill(FIRST)
    rounds.move_to(activity, Phase.RESULTS)
    page.reload()
    expect(page.get_by_text("This question is over")).to_be_visible()
    expect(page.locator("[data-unsent]")).to_contain_text(FIRST)


@pytest.mark.parametrize("has_script", [True, False])
def test_a_rewrite_survives_the_flag_and_a_reload(classroom, student, open_question, has_script):
    classroom.assignment.allows_rewriting = True
    classroom.assignment.save()
    classroom.seed()
    student.answer(classroom.wrong, "The truck is heavier.")
    page = open_question(java_script_enabled=has_script)
    page.get_by_text("Rewrite your explanation").click()
    box(page).fill(FIRST)
    press(page, "Report this explanation")
    page.get_by_role("link", name="Cancel").click()
    expect(box(page)).to_have_value(FIRST)
    box(page).fill(SECOND)
    if not has_script:
        press(page, "Save a draft")
    page.reload()
    expect(box(page)).to_have_value(SECOND)
    page.get_by_role("radio", name="I stick to my own").check()
    page.keyboard.press("Enter")
    expect(page.get_by_text("As you rewrote it")).to_be_visible()
    assert student.explanation.rewritten_text == SECOND


def test_an_expired_sign_in_is_named_and_the_page_carries_on_after_it(student, open_question, assert_accessible):
    page = open_question()
    expire(student)
    page.get_by_role("radio", name="Neither").check()
    box(page).fill(FIRST)
    expect(page.get_by_text("You have been signed out")).to_be_visible()
    expect(page.get_by_text("No connection")).to_be_hidden()
    assert_accessible(page)
    with page.context.expect_page() as opened:
        page.get_by_role("link", name="Sign in again").click()
    sign_in(opened.value, student)
    expect(box(opened.value)).to_have_value(FIRST)
    expect(page.get_by_text("Draft saved")).to_be_visible()
    press(page, "Send my answer")
    expect(page.locator("[aria-current=step]")).to_have_text("Review")
    assert student.explanation.text == FIRST


def test_sending_after_the_sign_in_expired_loses_nothing_without_javascript(student, open_question):
    page = open_question(java_script_enabled=False)
    page.get_by_role("radio", name="Neither").check()
    box(page).fill(FIRST)
    expire(student)
    press(page, "Send my answer")
    expect(page.get_by_text(FIRST)).to_be_visible()
    page.get_by_role("link", name="Sign in again").click()
    sign_in(page, student)
    expect(box(page)).to_have_value(FIRST)
    expect(page.get_by_role("radio", name="Neither")).to_be_checked()


def test_two_teachers_tabs_merge_and_show_a_clash(visit, classroom, assert_accessible):
    assignment = classroom.assignment
    one = visit(classroom.url("edit_assignment", assignment.pk), classroom.teacher.client, **PHONE)
    two = another_tab(one)
    two.get_by_label("Instructions").fill(FIRST)
    two.get_by_label("Due", exact=True).fill("2040-01-02T03:04")
    press(two, "Save")
    expect(two.get_by_role("heading", name="Week 1")).to_be_visible()
    one.get_by_label("Instructions").fill(SECOND)
    press(one, "Save")
    expect(one.locator(".conflict")).to_contain_text(FIRST)
    assert_accessible(one)
    press(one, "Save")
    expect(one.get_by_role("heading", name="Week 1")).to_be_visible()
    assignment.refresh_from_db()
    assert (assignment.instructions, assignment.due_at.year) == (SECOND, 2040)
