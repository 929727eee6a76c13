"""From an empty site to a student at work, by what the pages offer: only the two links are ever typed."""

import io
import zipfile

from playwright.sync_api import expect

from peerlight.courses.models import Invitation
from peerlight.courses.people.membership import invite
from peerlight.jobs.running import run_waiting_jobs

COLLECTION = """<collection xmlns="http://cnx.rice.edu/collxml"><metadata><title>The Sea</title></metadata><content>
<subcollection><title>Water</title><content><module document="m1"/><module document="m2"/></content></subcollection>
</content></collection>"""
MODULE = '<document xmlns="http://cnx.rice.edu/cnxml"><title>{}</title><content><para>{}</para></content></document>'
BANK = "What raises the tides? {=The Moon ~The wind}\n\nWhat raises most waves? {~The Moon =The wind}\n"


def book():
    with zipfile.ZipFile(output := io.BytesIO(), "w") as archive:
        archive.writestr("collections/sea.collection.xml", COLLECTION)
        archive.writestr("modules/m1/index.cnxml", MODULE.format("Tides", "The Moon pulls on the sea."))
        archive.writestr("modules/m2/index.cnxml", MODULE.format("Waves", "The wind drags on the water."))
    return output.getvalue()


def click(page, name):
    page.get_by_role("link", name=name, exact=True).or_(page.get_by_role("button", name=name, exact=True)).click()


def upload(page, name, content):
    page.get_by_label("File", exact=True).set_input_files({"name": name, "mimeType": "text/plain", "buffer": content})


def sign_up(page, name):
    click(page, "Create an account")
    page.get_by_label("Full name").fill(name)
    page.get_by_label("Email").fill(f"{name.lower()}@example.org")
    for box in ("Password", "Password confirmation"):
        page.get_by_label(box, exact=True).fill("a long phrase")
    click(page, "Create an account")


def wait_for_the_worker(page):
    expect(page.locator("[data-refresh]")).to_be_visible()
    run_waiting_jobs(["import_reading"])
    expect(page.locator("[data-refresh]")).to_have_count(0)


def test_a_newcomer_assigns_a_chapter_and_a_bank_and_a_student_starts(transactional_db, visit, assert_accessible):
    phone = {"viewport": {"width": 360, "height": 700}}
    teacher = visit(invite(None, Invitation.ADMIN).get_absolute_url(), **phone)
    sign_up(teacher, "Teacher")
    click(teacher, "New course")
    teacher.get_by_label("Title").fill("Oceans")
    click(teacher, "Create course")

    click(teacher, "Add a reading")
    upload(teacher, "sea.zip", book())
    click(teacher, "Import")
    wait_for_the_worker(teacher)
    click(teacher, "Add the ticked sections")
    wait_for_the_worker(teacher)
    click(teacher, "Assign the ticked readings")
    teacher.locator("main form .primary").click()

    click(teacher, "Questions")
    assert len({tab.bounding_box()["y"] for tab in teacher.locator(".tabs a").all()}) == 1
    click(teacher, "Import")
    upload(teacher, "sea.gift", BANK.encode())
    click(teacher, "Preview")
    click(teacher, "Add 2 questions")
    click(teacher, "Assign them")
    assert_accessible(teacher)
    teacher.get_by_label("Add to").select_option(label="Water")
    expect(teacher.get_by_label("Title")).to_be_hidden()
    click(teacher, "Assign")
    link = teacher.get_by_role("textbox", name="Link for students").input_value()

    student = visit(link, **phone)
    sign_up(student, "Student")
    expect(student.locator(".row-title")).to_have_text(
        ["Tides", "Waves", "What raises the tides?", "What raises most waves?"]
    )
    click(student, "Start")
    expect(student.get_by_text("The Moon pulls on the sea.")).to_be_visible()
