"""One student's highlights, across tabs, lost connections and sign-ins."""

import json
from datetime import timedelta
from types import SimpleNamespace
from uuid import uuid4

import pytest
from django.contrib.sessions.models import Session
from django.utils import timezone
from playwright.sync_api import expect

from highlights.models import Highlight, Reading
from highlights.predictions.history import History
from peerlight.courses.models import Assignment
from peerlight.lti.models import Visit
from tests.classroom import signed_in
from tests.highlights.lesson import BEES, ICE, TIDES, Lesson
from tests.peerlight.lti.conftest import lms, make_lms  # noqa: F401
from tests.peerlight.lti.school import School

PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}


@pytest.fixture
def lesson(classroom):
    lesson = Lesson(classroom)
    Reading.objects.update(created_at=timezone.now() - timedelta(days=1))
    lesson.student = classroom.enrol()
    return lesson


@pytest.fixture
def reader(lesson, visit):
    return lambda: visit(lesson.activity.get_absolute_url(), lesson.student.client, **PHONE)


def new_tab(page, url=None):
    tab = page.context.new_page()
    tab.on("pageerror", lambda error: pytest.fail(str(error)))
    tab.goto(url or page.url)
    return tab


def sentence(page, words):
    return page.locator("article").get_by_role("button", name=words)


def write(page, words, note):
    sentence(page, words).press("n")
    page.keyboard.press("Control+End")
    page.keyboard.type(note)


def settled(page):
    page.wait_for_function("() => !Object.keys(localStorage).some((name) => name.startsWith('peerlight-highlights'))")
    return list(Highlight.objects.filter(removed_at=None).order_by("start").values_list("words", "colour", "note"))


def sign_in(page, person):
    """As a real sign-in does, it also replaces the CSRF cookie."""
    page.context.clear_cookies()
    page.context.add_cookies(
        [
            {
                "name": "sessionid",
                "value": signed_in(person.member.user).session.session_key,
                "url": page.url.split("/courses")[0],
            }
        ]
    )


def test_an_older_tab_loses_no_note(lesson, reader, assert_accessible):
    for words in (BEES, ICE, TIDES):
        lesson.mark(lesson.student, words)
    first = reader()
    older = new_tab(first)
    for words in (BEES, ICE):
        write(first, words, "Mine")
    sentence(first, TIDES).press("Space")
    sentence(first, "Owls").press("Space")
    assert len(settled(first)) == 3

    sentence(older, BEES).press("2")
    expect(older.get_by_role("complementary")).to_contain_text("Mine")
    sentence(older, ICE).tap()
    expect(older.get_by_role("alert")).to_contain_text("was kept")
    expect(sentence(older, ICE)).to_have_attribute("aria-pressed", "true")
    assert_accessible(older)
    write(older, TIDES, "Back again")
    sentence(older, "Owls").press("Space")
    kept = [(ICE, "yellow", "Mine"), (TIDES, "yellow", "Back again")]
    assert settled(older) == [(BEES, "green", "Mine"), ("Owls hunt at night.", "green", ""), *kept]

    write(first, "Owls", "One")
    settled(first)
    write(older, "Owls", "Two")
    expect(older.get_by_role("alert")).to_contain_text("Both are kept")
    older.keyboard.type(" more")
    expect(older.get_by_label("Your private note")).to_have_value("One\n\nTwo more")
    assert settled(older)[1] == ("Owls hunt at night.", "green", "One\n\nTwo more")


def test_what_two_tabs_left_offline_is_sent_from_the_quiz_and_counts_as_made_before_it(lesson, reader):
    lesson.mark(lesson.student, ICE)
    first = reader()
    second, quiz = new_tab(first), first.context.new_page()
    first.context.clock.set_system_time(timezone.now() - timedelta(minutes=5))
    first.context.set_offline(True)
    sentence(first, BEES).tap()
    for tab, note in ((first, "One"), (second, "Two")):
        write(tab, ICE, note)
        expect(tab.get_by_role("alert")).to_contain_text("kept on this device")
    first.close()
    second.close()

    quiz.context.set_offline(False)
    quiz.context.clock.set_system_time(timezone.now())
    quiz.route("**/api/**", lambda route: route.abort())
    quiz.goto(lesson.quizzes[0].get_absolute_url())
    quiz.get_by_role("radio", name="less dense").check()
    quiz.unroute("**/api/**")
    methods = []
    quiz.on("request", lambda request: request.method != "GET" and methods.append(request.method))
    quiz.get_by_role("button", name="Send my answer").click()
    expect(quiz.get_by_text("Right.")).to_be_visible()
    assert methods[-1] == "POST" and methods.count("POST") == 1
    assert settled(quiz) == [(BEES, "yellow", ""), (ICE, "yellow", "One\n\nTwo")]
    history = History(lesson.room.course.pk)
    [answer] = history.answered()
    assert history.marked(answer.member_id, answer.reading_id, answer.seen_at) == [0, 3]


def test_changes_wait_out_an_expired_sign_in_and_are_never_sent_as_someone_else(lesson, reader):
    page, course = reader(), lesson.room.url("course")
    Session.objects.all().delete()
    write(page, ICE, "Private")
    expect(page.get_by_role("alert")).to_contain_text("you have been signed out")

    sign_in(page, lesson.room.enrol())
    other = new_tab(page, course)
    with page.expect_response("**/api/**") as retry:
        page.evaluate("dispatchEvent(new Event('online'))")
    assert retry.value.status == 403
    page.close()
    other.goto(lesson.activity.get_absolute_url(), wait_until="networkidle")
    assert not Highlight.objects.exists() and "Private" not in other.content()

    sign_in(other, lesson.student)
    other.goto(lesson.room.url("my_highlights"))
    expect(other.get_by_text("Private")).to_be_visible()
    assert Highlight.objects.get().member == lesson.student.member


def test_an_ended_visit_from_an_lms_says_so_and_the_next_one_sends_what_it_left(lms, live_server, visit):  # noqa: F811
    school = School(lms)
    lms.login_url = live_server.url + school.login_path
    lesson = Lesson(SimpleNamespace(course=school.teacher().course), f"{ICE} {BEES}")
    placed = school.place(school.teacher(deep=True), f"assignment:{lesson.assignment.pk}")["custom"]
    page = visit(lms.course_page(lms.claims(custom=placed)))
    page.on("dialog", lambda dialog: dialog.accept())

    def mark_once_ended(reader):
        reader.get_by_role("button", name="By sentence").click()
        Visit.objects.all().delete()
        sentence(reader, ICE).click()
        return reader.get_by_role("alert")

    def open_window(**claims):
        lms.course_page(lms.claims(**claims))
        page.goto(f"{lms.url}/start?lti_message_hint={list(lms.hints)[-1]}", wait_until="networkidle")

    # With third-party cookies blocked, a frame has no storage.
    expect(mark_once_ended(page.locator("iframe").content_frame)).to_contain_text("signed out, and this browser cannot")
    open_window(custom=placed)
    expect(mark_once_ended(page)).to_contain_text("Open this again from your course")

    open_window(sub="s2", link="2", custom={"peerlight_link": "course"})
    expect(page.get_by_role("heading", name="Assignments")).to_be_visible()
    assert not Highlight.objects.exists()
    open_window(link="2", custom={"peerlight_link": "course"})
    expect(page.get_by_role("heading", name="Assignments")).to_be_visible()
    assert settled(page) == [(ICE, "yellow", "")] and Highlight.objects.get().member.name == "Person s1"


def test_a_browser_that_keeps_nothing_promises_nothing(lesson, reader):
    page = reader()
    page.evaluate("() => { Storage.prototype.setItem = () => { throw new DOMException('Full') } }")
    page.context.set_offline(True)
    sentence(page, ICE).tap()
    expect(page.get_by_role("alert")).to_contain_text("Leave this page open")
    page.context.set_offline(False)
    expect(page.locator("[data-save-state]")).to_have_text("Saved")
    assert Highlight.objects.get().words == ICE


def test_a_refused_note_stays_until_it_is_discarded(lesson, reader, assert_accessible):
    page = reader()
    page.context.set_offline(True)
    write(page, ICE, "Too late")
    later = page.context.new_page()
    page.close()
    Assignment.objects.update(is_published=False)
    later.context.set_offline(False)
    for _ in range(2):
        later.goto(lesson.room.url("course"))
        expect(later.get_by_role("alert")).to_contain_text("Too late")
    assert_accessible(later)
    later.get_by_role("button", name="Discard the note").click()
    assert settled(later) == []


def test_what_the_first_release_left_in_storage_is_sent(lesson, visit):
    student, member = lesson.student, lesson.student.member
    noted, removed = lesson.mark(student, ICE, note="Newer"), lesson.mark(student, TIDES)
    store = f"peerlight-highlights-{member.pk}-{int(member.joined_at.timestamp())}-{lesson.reading.pk}-"
    left = {
        key: {"key": str(key), "colour": "pink", "note": note, **lesson.place(words)}
        for key, words, note in [(uuid4(), BEES, "Left"), (noted, ICE, "")]
    } | {removed: None}
    page = visit(lesson.room.url("course"), student.client)
    page.evaluate("all => Object.assign(localStorage, all)", {f"{store}{key}": json.dumps(left[key]) for key in left})
    page.reload()
    assert settled(page) == [(BEES, "pink", "Left"), (ICE, "pink", "Newer")]
