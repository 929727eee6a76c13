"""The site at localhost, framed by an LMS at 127.0.0.1. To a browser those are two sites."""

import io
from types import SimpleNamespace

import pytest
from django.template import RequestContext, Template
from PIL import Image
from playwright.sync_api import expect

from highlights.models import Highlight
from peerlight.courses.models import Course
from peerlight.courses.questions.images import store_image
from peerlight.lti.launches import visits
from peerlight.lti.models import Platform, Visit
from tests.classroom import RIGHT_TEXTS, STEM, WRONG_TEXTS, make_user, signed_in
from tests.highlights.lesson import ICE, Lesson
from tests.peerlight.lti.conftest import lms, make_lms  # noqa: F401
from tests.peerlight.lti.lms import INSTRUCTOR
from tests.peerlight.lti.school import School


@pytest.fixture
def school(lms, live_server):  # noqa: F811
    school = School(lms)
    lms.login_url = live_server.url + school.login_path
    return school


def frames_of(page):
    return [page.locator("iframe").nth(number).content_frame for number in range(page.locator("iframe").count())]


def answer(frame, choice, text):
    frame.get_by_role("radio", name=choice).check()
    frame.get_by_label("Explain why").fill(text)
    frame.get_by_role("button", name="Send my answer").click()
    expect(frame.locator("[aria-current=step]")).to_have_text("Review")


def test_from_registration_to_the_gradebook_with_third_party_cookies_blocked(lms, visit, assert_accessible):  # noqa: F811
    admin = visit("/site/lms/", signed_in(make_user(is_superuser=True)))
    admin.get_by_label("Name").fill("College")
    admin.get_by_role("button", name="Add an LMS").click()
    link = admin.get_by_label("Registration link").input_value()
    admin.get_by_text("Or register by hand").click()
    assert_accessible(admin)
    admin.goto(f"{link}?openid_configuration={lms.url}/configuration&registration_token=let-me-in")
    school = School(lms, Platform.objects.get())

    teacher = visit(lms.course_page(lms.claims("t1", [INSTRUCTOR], deep=True)))
    (frame,) = frames_of(teacher)
    frame.get_by_role("button", name="Write a question").click()
    expect(frame.get_by_role("button", name="Save question")).to_be_visible()
    # An ordinary third-party cookie really is refused here.
    assert "plain" not in teacher.frames[1].evaluate(
        "document.cookie = 'plain=1; SameSite=None; Secure'; document.cookie"
    )
    picture = io.BytesIO()
    Image.new("RGB", (40, 20), "teal").save(picture, "PNG")
    course = Course.objects.get()
    frame.get_by_label("Question", exact=True).fill(f"{STEM} ![A truck]({store_image(course.pk, picture.getvalue())})")
    for number, text in enumerate(["The truck", "Neither", "The car"]):
        frame.get_by_role("textbox", name="Choice").nth(number).fill(text)
    frame.get_by_label("Correct").nth(1).check()
    frame.get_by_role("button", name="Save question").click()
    expect(frame.get_by_text("Question saved.")).to_be_visible()
    frame.get_by_role("button", name="Place in the LMS").click()
    expect(frame.get_by_text("Placed A truck hits")).to_be_visible()
    question = lms.items[0]["custom"]
    lesson = Lesson(SimpleNamespace(course=course), f"{ICE} Owls hunt at night.")
    reading = school.place(school.teacher(deep=True), f"assignment:{lesson.assignment.pk}")["custom"]
    activity = course.questions.get().activities.get()
    for sub, choice, text in [("s2", 1, RIGHT_TEXTS[0]), ("s3", 0, WRONG_TEXTS[0])]:
        form = {"choice": list(activity.asked.version.options)[choice], "text": text, "is_shared": True}
        school.open(sub=sub).post("peer_question", activity.pk, action="answer", version=1, **form)
    school.work("refit_question")

    student = visit(
        lms.course_page(lms.claims(custom=question, column=5), lms.claims(link="2", custom=reading, column=6))
    )
    asking, reader = frames_of(student)
    expect(asking.get_by_role("img", name="A truck")).to_have_js_property("naturalWidth", 40)
    other_course = student.context.new_page()
    other_course.goto(lms.course_page(lms.claims(course="3", custom={"peerlight_link": "course"})))
    expect(frames_of(other_course)[0].get_by_role("link", name="Physics 3")).to_be_visible()
    student.bring_to_front()
    answer(asking, "The truck", WRONG_TEXTS[1])
    asking.get_by_text(RIGHT_TEXTS[0]).click()
    asking.get_by_role("button", name="Confirm").click()
    expect(asking.locator("[aria-current=step]")).to_have_text("Result")
    assert int(student.locator("body").get_attribute("data-height")) >= 400

    reader.locator("article p").click(click_count=3, position={"x": 20, "y": 10})
    reader.get_by_role("dialog").get_by_role("button", name="Green").click()
    expect(reader.locator("[data-save-state]")).to_have_text("Saved")
    assert ICE in Highlight.objects.get().words
    reader.get_by_role("button", name="I have finished reading").click()
    expect(reader.get_by_text("You have finished this assignment.")).to_be_visible()
    school.work()
    assert {key: percent for key, percent in lms.gradebook.items() if key[1] == "s1"} == {
        ("5", "s1"): 100,
        ("6", "s1"): 100,
    }

    teacher.goto(lms.course_page(lms.claims("t1", [INSTRUCTOR], custom=question)))
    (frame,) = frames_of(teacher)
    frame.get_by_role("link", name="Grades in the LMS").click()
    expect(frame.get_by_role("row", name="Person s1")).to_contain_text("Sent")
    frame.get_by_role("link", name="Live", exact=True).click()
    with teacher.context.expect_page() as opened:
        frame.get_by_role("link", name="Projector view").click()
    opened.value.wait_for_url("**/lti/visit/**")
    window = opened.value
    for page in ("", f"grades/{activity.assignment_id}/"):
        window.goto(f"{window.url.partition('/courses/')[0]}/courses/{course.pk}/lms/{page}")
        expect(window.get_by_role("heading", level=1)).to_contain_text("LMS")
        assert_accessible(window)

    asking.get_by_role("link", name="Your data").click()
    with student.expect_download() as download:
        asking.get_by_role("link", name="Download my data").click()
    assert WRONG_TEXTS[1] in download.value.path().read_text()


def test_a_browser_that_keeps_no_cookie_in_a_frame(school, visit, monkeypatch):
    activity, custom = school.place_question()
    # Chromium then drops the cookies in a frame, as a browser that does not know the attribute does.
    partition = visits.set_frame_cookie

    def unpartitioned(response, name, value, **options):
        partition(response, name, value, **options)
        response.cookies[name]["samesite"] = "None"

    monkeypatch.setattr(visits, "set_frame_cookie", unpartitioned)
    page = visit(school.lms.course_page(school.lms.claims(custom=custom), storage=True))
    answer(frames_of(page)[0], "Neither", RIGHT_TEXTS[0])
    assert page.goto(page.frames[1].url).status == 403

    page.goto(school.lms.course_page(school.lms.claims("s2", custom=custom)))
    with page.context.expect_page() as opened:
        frames_of(page)[0].get_by_role("button", name="Open in a new window").click()
    answer(opened.value, "Neither", RIGHT_TEXTS[1])
    assert activity.attempts.count() == 2


def test_text_typed_after_a_visit_has_ended_stays_in_view(school, visit):
    _activity, custom = school.place_question()
    page = visit(school.lms.course_page(school.lms.claims(custom=custom)))
    (frame,) = frames_of(page)
    frame.get_by_role("radio", name="Neither").check()
    Visit.objects.all().delete()
    frame.get_by_label("Explain why").fill(RIGHT_TEXTS[0])
    # This frame is denied storage, so the page must not promise that the text will be there.
    expect(frame.get_by_text("Copy your text, then open this again")).to_be_visible()
    frame.get_by_role("button", name="Send my answer").click()
    expect(frame.locator(".typed")).to_have_text(RIGHT_TEXTS[0])


def test_a_hosts_page_embeds_a_question_and_follows_its_height(classroom, visit, rf):
    student, request = classroom.enrol(), rf.get("/")
    request.user = student.member.user
    template = Template("{% load peerlight_embed %}<!doctype html>{% peerlight_activity activity %}")
    html = template.render(RequestContext(request, {"activity": classroom.activity}))
    page = visit("/", student.client)
    page.set_content(html)
    (frame,) = frames_of(page)
    answer(frame, "Neither", RIGHT_TEXTS[0])
    expect(frame.locator(".site-header, .tabs").filter(visible=True)).to_have_count(0)
    expect(page.locator("iframe")).not_to_have_attribute("height", "600")
