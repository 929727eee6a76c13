import base64

import pytest
from playwright.sync_api import expect

from tests.banks import moodle, png
from tests.classroom import Classroom


@pytest.mark.django_db(transaction=True)
def test_a_bank_is_imported_shared_and_copied(visit, assert_accessible):
    room, colleague = Classroom(), Classroom()
    picture = f'<file name="c.png">{base64.b64encode(png()).decode()}</file>'
    bank = moodle(r'Is \(x^2\) even? <img src="@@PLUGINFILE@@/c.png" alt="A graph">', files=picture)
    bank = bank.replace("</quiz>", '<question type="essay"/></quiz>')
    phone = {"viewport": {"width": 360, "height": 700}}

    page = visit(room.url("import_questions"), room.teacher.client, **phone)
    assert_accessible(page)
    page.get_by_label("File").set_input_files({"name": "bank.xml", "mimeType": "text/xml", "buffer": bank.encode()})
    page.get_by_role("button", name="Preview").click()
    expect(page.get_by_text("Skipped (1)")).to_be_visible()
    expect(page.get_by_alt_text("A graph")).to_have_js_property("naturalWidth", 40)
    assert_accessible(page)
    page.get_by_role("button", name="Add 1 question").click()
    page.get_by_role("link", name="See the course's questions").click()
    page.get_by_role("checkbox", name="even?").check()
    page.get_by_text("Change the ticked questions").click()
    assert_accessible(page)
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Share with colleagues").click()
    expect(page.get_by_text("1 question updated.")).to_be_visible()
    page.get_by_role("link", name="Export these questions").click()
    assert_accessible(page)

    page = visit(colleague.url("library"), colleague.teacher.client, **phone)
    assert_accessible(page)
    page.get_by_role("link", name="even?").click()
    expect(page.get_by_alt_text("A graph")).to_have_js_property("naturalWidth", 40)
    page.get_by_role("button", name="Copy into this course").click()
    expect(page.get_by_text("1 question copied.")).to_be_visible()

    page.get_by_role("link", name="Write a question").click()
    page.get_by_role("textbox", name="Question", exact=True).fill("Why is the sky blue?")
    page.get_by_role("button", name="Make it an open question").click()
    expect(page.get_by_role("heading", name="An open question")).to_be_visible()
    assert_accessible(page)
    page.get_by_role("button", name="Save question").click()
    expect(page.get_by_text("students answer in their own words")).to_be_visible()
