from django.urls import reverse
from playwright.sync_api import expect

from benchmarks.courses import build_course
from tests.classroom import signed_in
from tmpi_curation.reports.watching import rebuild_reports


def test_a_teacher_reads_the_briefing_on_a_phone_prints_it_and_drills_down(transactional_db, visit, assert_accessible):
    built = build_course(60, 6, per_assignment=6)
    rebuild_reports(built.course)
    page = visit(
        built.assignments[0].get_absolute_url(), signed_in(built.teacher.user), viewport={"width": 360, "height": 740}
    )
    page.get_by_role("link", name="Briefing").click()
    expect(page.get_by_text("Needs class time").first).to_be_visible()
    assert "Simulated student" not in page.locator("main").inner_text()
    page.locator(".habit summary").first.click()
    assert_accessible(page)

    page.evaluate("() => { window.print = () => { document.title = 'Printed'; }; }")
    page.get_by_role("button", name="Print").click()
    expect(page).to_have_title("Printed")
    page.emulate_media(media="print")
    expect(page.locator("main :is(nav, button, .export):visible")).to_have_count(0)
    expect(page.locator("blockquote").first).to_be_visible()
    page.emulate_media(media="screen")

    page.locator(".habit a").first.click()
    assert_accessible(page)
    page.get_by_role("link", name="Students", exact=True).click()
    for name in ("Students", "Progress", "Questions", "Briefings"):
        page.get_by_role("navigation", name="Reports").get_by_role("link", name=name).click()
        assert_accessible(page)

    page.goto(reverse("peerlight:question_report", args=[built.course.pk, built.activities[0].question_id]))
    assert_accessible(page)
    page.get_by_role("link", name="All explanations").click()
    page.get_by_label("Search for").fill("spring")
    page.get_by_role("button", name="Search").click()
    page.wait_for_url("**q=spring**")
    assert_accessible(page)
    with page.expect_download() as download:
        page.get_by_role("link", name="CSV").click()
    _heading, *rows = download.value.path().read_text("utf-8-sig").splitlines()
    assert len(rows) == page.locator(".scored > li").count() > 0
    assert all("spring" in row for row in rows)
