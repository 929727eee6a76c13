from playwright.sync_api import expect

from peerlight.courses.assignments.arranging import remove_activity
from peerlight.courses.models import Assignment
from tests.classroom import RIGHT_TEXTS


def test_going_back_and_saving_again_makes_no_second_assignment(visit, classroom):
    page = visit(classroom.url("new_assignment"), classroom.teacher.client)
    page.get_by_label("Title").fill("Collisions")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("heading", name="Collisions")).to_be_visible()
    made = page.url
    page.go_back()
    page.get_by_label("Title").fill("Collisions")
    page.get_by_role("button", name="Save").click()
    expect(page).to_have_url(made)
    assert Assignment.objects.filter(title="Collisions").count() == 1


def test_a_student_whose_question_is_removed_gets_their_text_back(visit, classroom, assert_accessible):
    url = classroom.url("peer_question", classroom.activity.pk)
    page = visit(url, classroom.enrol().client, viewport={"width": 360, "height": 700})
    page.get_by_text("Neither").click()
    page.get_by_role("textbox").fill(RIGHT_TEXTS[0])
    remove_activity(classroom.activity)
    page.get_by_role("button", name="Send my answer").click()
    expect(page.get_by_role("heading", name="Your teacher has taken this away")).to_be_visible()
    expect(page.get_by_text(RIGHT_TEXTS[0])).to_be_visible()
    assert_accessible(page)
