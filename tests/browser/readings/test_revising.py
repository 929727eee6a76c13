import pytest
from django.urls import reverse
from playwright.sync_api import expect

from highlights.models import Reading
from tests.highlights.readings.test_cases import CASES
from tests.highlights.readings.test_readings import upload


@pytest.fixture
def address(classroom):
    upload(classroom, "handout.docx", (CASES / "handout_auto_numbered.docx").read_bytes())
    return reverse("peerlight:edit_reading", args=[classroom.course.pk, Reading.objects.get().pk])


def test_a_teacher_fixes_a_word_and_takes_it_back(classroom, address, visit, assert_accessible):
    page = visit(address, classroom.teacher.client, viewport={"width": 360, "height": 640})
    assert_accessible(page)
    page.get_by_role("link", name="Edit “A moving body").click()
    assert_accessible(page)
    box = page.get_by_label("Text")
    box.fill(box.input_value().replace("moving", "travelling"))
    page.get_by_role("button", name="Save").click()
    expect(page.locator("article p", has_text="A travelling body").locator("sup")).to_have_count(3)
    page.get_by_role("link", name="Until").click()
    assert_accessible(page)
    page.get_by_role("button", name="Restore this revision").click()
    expect(page.locator("article")).to_contain_text("A moving body")
