"""A newcomer on a phone, from the class link to the last question."""

import numpy as np
from playwright.sync_api import expect

from highlights.predictions.matching import store_passages
from highlights.readings.assigning import assign_readings
from highlights.readings.library import link_questions
from peerlight.courses.grading.grades import grade_assignment
from peerlight.courses.models import Activity, Member
from tests.browser.readings.test_reader import PHONE
from tests.classroom import WRONG_TEXTS
from tests.highlights.lesson import BODY, ICE, Lesson

LAW = "A truck and a car push equally hard on each other when they collide."
TEXT = f"{BODY}\n{LAW}\n\nWhy does ice float?\nA. It is colder\nB. It is less dense\nAnswer: B\n"


def set_the_work(room):
    """One assignment: a reading, a quiz question and a peer question. Their matches are set, to spare the encoder."""
    room.seed()
    lesson = Lesson(room, TEXT)
    lesson.assignment.activities.update(is_removed=True)
    assign_readings(room.assignment, [lesson.reading], "quiz")
    Activity.objects.filter(pk=room.activity.pk).update(position=100)
    link_questions(lesson.reading, [room.question])
    sentences = np.array(lesson.reading.text.readable_sentences())
    for question, sentence in ((lesson.quizzes[0].asked, ICE), (room.question, LAW)):
        lesson.reading.links.filter(question=question).update(match=(1 + 0.8 * (sentences == sentence)).tolist())
    store_passages(lesson.reading)


def test_a_student_reads_answers_reviews_and_follows_a_miss_to_the_text(classroom, visit, assert_accessible):
    set_the_work(classroom)
    classroom.teacher.get("people")
    page = visit(classroom.course.invitations.get(role="student").get_absolute_url(), **PHONE)

    def tap(name):
        page.get_by_role("link", name=name).or_(page.get_by_role("button", name=name)).first.tap()

    def look_up(sentence):
        tap("See it in the text")
        expect(page.locator(".is-current")).to_have_text(sentence)
        expect(page.locator(".is-current")).to_be_in_viewport()
        expect(page.get_by_role("link", name="Back to the question")).to_be_in_viewport()
        tap("Back to the question")

    tap("Create an account")
    page.get_by_label("Full name").fill("Newcomer")
    page.get_by_label("Email").fill("newcomer@example.org")
    for box in page.locator("[type=password]").all():
        box.fill("tides and trucks 42")
    tap("Create an account")
    page.get_by_role("link", name="Start", exact=False).and_(page.locator(".button")).first.tap()

    expect(page.get_by_text("Tap a sentence to highlight it.")).to_be_visible()
    tap(ICE)
    tap("I have finished reading")
    expect(page.get_by_text("You highlighted this")).to_be_visible()
    tap("Start the questions")
    expect(page.get_by_text("2 of 3")).to_be_visible()
    page.get_by_role("radio", name="It is colder").tap()
    tap("Send my answer")
    expect(page.get_by_text("You highlighted this")).to_be_visible()
    look_up(ICE)
    expect(page.get_by_text("Not this time.")).to_be_visible()
    assert_accessible(page)
    tap("Continue")

    page.get_by_role("radio", name="The truck").tap()
    page.get_by_label("Explain why").fill(WRONG_TEXTS[1])
    tap("Look it up")
    tap("Back to the question")
    expect(page.get_by_label("Explain why")).to_have_value(WRONG_TEXTS[1])
    tap("Send my answer")
    page.get_by_role("radio", name=WRONG_TEXTS[0]).tap()
    tap("Confirm")
    expect(page.get_by_text("You had not highlighted any of this.")).to_be_visible()
    look_up(LAW)
    tap("Continue")
    expect(page.get_by_role("heading", name="Week 1")).to_be_visible()
    assert grade_assignment(classroom.assignment)[Member.objects.get(name="Newcomer").pk].points == 2
