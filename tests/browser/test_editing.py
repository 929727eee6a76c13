import pytest
from playwright.sync_api import expect

from tests.peerlight.courses.questions.test_editing import Tab, Units


@pytest.mark.django_db(transaction=True)
def test_a_teacher_on_a_phone_settles_a_clash_and_says_what_an_edit_means(visit, assert_accessible):
    room = Units("*Joule", "Newton", "Volt", picks=["Joule", "Joule", "Volt"])
    url = room.url("edit_question", room.question.pk)
    page = visit(url, room.teacher.client, viewport={"width": 390, "height": 844})
    Tab(room).retype("*Joule", "Newtons", "Volt")
    page.get_by_label("Choice C", exact=True).fill("Watt")
    page.locator("[name=choice-0-is_correct]").uncheck()
    page.locator("[name=choice-2-is_correct]").check()
    page.get_by_role("button", name="Save question").click()
    expect(page.get_by_role("alert")).to_contain_text("B. Newtons")
    page.get_by_role("button", name="Save question").click()
    page.get_by_label("A different choice").check()
    assert_accessible(page)
    page.get_by_role("button", name="Continue").click()
    page.get_by_label("2 grades would fall").check()
    assert_accessible(page)
    page.get_by_role("button", name="Save question").click()
    page.get_by_text("None of its choices is right").click()
    assert_accessible(page)
    assert room.grades() == [50, 50, 50]
