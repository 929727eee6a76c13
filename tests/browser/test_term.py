from pathlib import Path

from playwright.sync_api import expect

from peerlight.courses.models import Course
from peerlight.jobs.running import run_waiting_jobs
from tests.classroom import RIGHT_TEXTS, STEM, WRONG_TEXTS

BANK = f"::Crash::{STEM} Think again. {{=The lorry ~Both the same}}\n"


def test_a_short_term_from_import_to_rollover(visit, classroom):
    teacher = visit(classroom.url("import_questions"), classroom.teacher.client)
    teacher.get_by_label("File").set_input_files(
        {"name": "bank.gift", "mimeType": "text/plain", "buffer": BANK.encode()}
    )
    teacher.get_by_role("button", name="Preview").click()
    teacher.get_by_role("button", name="Add 1 question").click()
    expect(teacher.get_by_role("link", name="See the course's questions")).to_be_visible()
    teacher.goto(classroom.url("new_assignment"))
    teacher.get_by_label("Title").fill("Collisions")
    teacher.get_by_label("Due", exact=True).fill("2090-09-11T23:00")
    teacher.get_by_role("button", name="Save").click()
    teacher.get_by_role("link", name="Add existing questions").click()
    teacher.get_by_role("checkbox").last.check()
    teacher.get_by_role("button", name="Add", exact=True).click()
    question_link = teacher.get_by_role("link", name="Preview").get_attribute("href")

    first, second = (visit(question_link, classroom.enrol().client) for _ in range(2))
    for page, choice, text in [(first, "Both the same", RIGHT_TEXTS[0]), (second, "The lorry", WRONG_TEXTS[0])]:
        page.get_by_role("radio", name=choice).check()
        page.get_by_label("Explain why").fill(text)
        page.get_by_role("button", name="Send my answer").click()
        expect(page.locator("[aria-current=step]")).to_have_text("Review")
        run_waiting_jobs(["refit_question"])
    first.get_by_role("link", name="Your data").click()
    first.get_by_label("later terms").check()
    first.get_by_role("button", name="Save").click()
    second.get_by_text(RIGHT_TEXTS[0]).click()
    second.get_by_role("button", name="Confirm").click()
    expect(second.get_by_text("Not this time.")).to_be_visible()

    # The bank's key was wrong, and correcting it regrades.
    teacher.get_by_role("link", name="Questions", exact=True).click()
    teacher.locator(".row-title").last.click()
    teacher.get_by_role("link", name="Edit").click()
    teacher.get_by_label("Correct").nth(0).uncheck()
    teacher.get_by_label("Correct").nth(1).check()
    teacher.get_by_role("button", name="Save question").click()
    teacher.get_by_label("The key was wrong").check()
    teacher.get_by_role("button", name="Save question").click()
    expect(teacher.get_by_text("Question saved.")).to_be_visible()
    second.reload()
    expect(second.get_by_text("it paid off")).to_be_visible()
    teacher.get_by_role("link", name="Grades", exact=True).click()
    teacher.get_by_text("Download", exact=True).click()
    with teacher.expect_download() as download:
        teacher.get_by_role("link", name="Grades (CSV)").click()
    assert "100" in Path(download.value.path()).read_text("utf-8-sig")

    teacher.get_by_role("link", name="Settings").click()
    teacher.get_by_role("link", name="Copy for next term").click()
    teacher.get_by_label("Title of the new course").fill("Winter")
    teacher.get_by_label("New date").fill("2091-01-15")
    teacher.get_by_role("button", name="Create course").dblclick()
    expect(teacher.locator("li", has_text="Collisions")).to_contain_text("15 Jan 2091, 23:00")
    assert Course.objects.filter(title="Winter").count() == 1
    classroom.work()
    teacher.get_by_role("link", name="Collisions").click()
    teacher.get_by_role("link", name="Preview").click()
    teacher.get_by_role("radio", name="The lorry").check()
    teacher.get_by_role("button", name="Send my answer").click()
    expect(teacher.get_by_text(RIGHT_TEXTS[0])).to_be_visible()
    expect(teacher.get_by_text(WRONG_TEXTS[0])).to_have_count(0)
