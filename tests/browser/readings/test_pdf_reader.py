import pytest
from playwright.sync_api import expect

from highlights.models import Highlight
from highlights.readings.importing import new_reading, save_section
from peerlight.formats.documents.recognition import read_upload
from tests.browser.readings.test_reader import PHONE, POINT, drag, press
from tests.pdfs import Text, lines, pdf

FIRST = "Ice floats because its molecules are held in an open cage of bonds."
PAGES = [lines(100, "Ice floats because its molecules are held in an open ca-", "ge of bonds. Owls hunt by night.")]
PAGES += [[Text(f"The {name} page ends here.", y=200)] for name in ("second", "third", "fourth", "fifth", "last")]


@pytest.fixture
def reading(classroom):
    [section] = read_upload("Ice.pdf", pdf(*PAGES)).sections
    reading = new_reading(classroom.course, section)
    reading.is_open = True
    save_section(reading, section)
    return reading


def saved(page):
    expect(page.locator("[data-save-state]")).to_have_text("Saved")
    return list(Highlight.objects.filter(removed_at=None).order_by("start").values_list("words", flat=True))


def test_a_highlight_by_mouse_shows_in_both_views_and_in_the_heat_map(classroom, reading, visit, assert_accessible):
    page = visit(reading.get_absolute_url(), classroom.enrol().client)
    expect(page.locator("#s0")).to_have_text("Ice")
    sheet = page.locator("#page-1").bounding_box()
    x, y = page.evaluate(POINT, ["Ice", "left"])
    assert [(x - sheet["x"]) * 612 / sheet["width"], (y - sheet["y"]) * 612 / sheet["width"]] == pytest.approx(
        [73, 97], abs=2
    )
    drag(page, "pen", "bonds")
    press(page, "Green")
    assert saved(page) == ["pen cage of bonds"]
    assert_accessible(page)
    page.get_by_role("link", name="Text view").click()
    expect(page.locator("article mark.green")).to_have_text("pen cage of bonds")
    page.get_by_role("link", name="Page view").click()
    expect(page.locator(".pdf-page mark.green")).to_have_text(["pen", "ca", "ge", "of", "bonds"])
    report = visit(classroom.url("reading_report", reading.pk), classroom.teacher.client)
    report.locator("#page-1").scroll_into_view_if_needed()
    expect(report.locator(".pdf-page mark.heat-5").first).to_have_text("Ice")


def test_touch_keyboard_and_links_reach_pages_that_are_not_yet_loaded(classroom, reading, visit, assert_accessible):
    student = classroom.enrol()
    page = visit(reading.get_absolute_url(), student.client, **PHONE)
    page.get_by_text("molecules").tap()
    assert saved(page) == [FIRST]
    expect(page.locator("#page-6 .pdf-words")).to_have_count(0)
    page.get_by_role("button", name="Zoom in").tap()
    assert_accessible(page)
    page.locator("#s0").press("End")
    expect(page.locator("#s6")).to_be_focused()
    page.keyboard.press("Space")
    expect(page.locator("#page-6 mark")).to_have_count(5)
    assert saved(page) == [FIRST, "The last page ends here."]
    linked = visit(f"{reading.get_absolute_url()}#s5", student.client)
    expect(linked.locator("#page-5 .is-current").first).to_be_in_viewport()
