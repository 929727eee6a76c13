"""A teacher brings a class list, hears an appeal and takes the grades away, on a desk and on a phone."""

from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone
from playwright.sync_api import expect

from tests.peerlight.courses.term import finish, update

CLASS_LIST = b"Name,Email,Section\nListed One,one@example.org,Monday\nListed Two,two@example.org,Friday\nNo Email,,\n"


@pytest.mark.django_db(transaction=True)
def test_from_the_class_list_to_the_export(classroom, visit, assert_accessible):
    update(classroom, due_at=timezone.now() - timedelta(hours=2), late_hours=24, late_penalty=10)
    student = classroom.enrol(name="Late Learner")
    student.member.user.email = "one@example.org"
    student.member.user.save()
    finish(student, classroom.wrong, classroom.right)
    page = visit(classroom.url("people"), classroom.teacher.client)

    def press(name, role="link"):
        with page.expect_navigation():
            page.get_by_role(role, name=name).first.click()

    def check():
        page.set_viewport_size({"width": 360, "height": 700})
        assert_accessible(page)
        page.set_viewport_size({"width": 1000, "height": 700})

    press("Class list")
    page.get_by_label("Class list, as CSV").set_input_files(
        {"name": "a.csv", "mimeType": "text/csv", "buffer": CLASS_LIST}
    )
    press("Preview", "button")
    expect(page.get_by_text("There is no email or student ID.")).to_be_visible()
    check()
    press("Update the class", "button")
    check()
    press("People")
    check()
    press("Confirm who is who")
    check()
    press("Confirm", "button")

    press("Grades")
    check()
    press("90%")
    page.get_by_label("Grade in per cent").fill("95")
    page.get_by_label("Reason").fill("The bus broke down")
    press("Set the grade", "button")
    check()
    press("A truck hits")
    expect(page.get_by_text("10% off")).to_be_visible()
    check()
    press("Grades")
    page.get_by_text("Download", exact=True).click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Grades (CSV)").click()
    assert "Listed One,,one@example.org,Monday,95.0,95.0" in download.value.path().read_text()

    week = classroom.assignment.pk
    others = [("progress", week), ("edit_assignment", week), ("member", student.member.pk), ("sections",)]
    for path in [*(classroom.url(*other) for other in others), reverse("peerlight:tokens")]:
        page.goto(path)
        check()
    page = visit(reverse("peerlight:due"), student.client)
    expect(page.get_by_text("Course grade so far: 95%")).to_be_visible()
    check()
