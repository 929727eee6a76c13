import csv
import io
import re
from unicodedata import normalize

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from hypothesis import given
from hypothesis import strategies as st
from pytest_django.asserts import assertContains, assertNotContains

from peerlight.courses.grading import adjustments
from peerlight.courses.mail.delivery import DELIVER_MAIL
from peerlight.courses.models import Member
from peerlight.courses.people.class_list_files import Entry, read_class_list
from peerlight.courses.people.personal_links import MAIL_LINKS
from peerlight.formats.errors import InputError
from peerlight.formats.spreadsheets import write_xlsx
from peerlight.jobs.running import run_waiting_jobs
from tests.classroom import Person, make_user, signed_in
from tests.peerlight.courses.people.test_people import sign_up
from tests.peerlight.courses.term import finish, grade_of, rows_of, submit

LIST = "Name,Email,Student ID,Section\nÉlève Un,one@example.org,007,A\nStudent Two,two@example.org,008,B\n"
FIRST = Entry("Élève Un", "one@example.org", "007", "A")


@pytest.fixture
def with_mail(settings):
    settings.PEERLIGHT_SENDS_MAIL, settings.PEERLIGHT_URL = True, "https://peerlight.example.org"


def preview(room, text=LIST):
    return room.teacher.post("roster", file=SimpleUploadedFile("class.csv", text.encode()))


def upload(room, text=LIST, **choices):
    return room.teacher.post("confirm_roster", rows=preview(room, text).context["rows"], **choices)


def joined_by_class_link(room, email):
    sign_up(room.course.invitations.get(member=None), email)
    return Person(room, Member.objects.get(user__email=email))


@pytest.mark.parametrize(
    "data",
    [
        "Autumn list\n\nNom;Prénom;Courriel;Matricule;Groupe\r\nUn;Élève; ONE@example.org ;007;A\r\n".encode("cp1252"),
        "First name\tSurname\tID number\tEmail address\tGroups\nÉlève\tUn\t007\tone@example.org\tA".encode("utf-16"),
        "Student,ID,SIS User ID,Email,Section\nPoints Possible,,,,\nÉlève  Un,55,007.0,one@example.org,A".encode(),
        write_xlsx({"List": [["Name", "E-mail", "Student number", "Section"], FIRST]}),
    ],
    ids=["registrar", "moodle", "canvas", "workbook"],
)
def test_a_list_reads_the_same_however_it_was_saved(data):
    assert read_class_list("class", data)[0] == [FIRST]


names = st.text(st.characters(categories=["L", "P", "Sm"]), min_size=1, max_size=12).filter(lambda n: n[0] != "'")


@given(st.lists(names, min_size=1, max_size=5), st.sampled_from(",;\t"))
def test_any_names_survive(names, separator):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([("Name", "Student ID"), *((n, i) for i, n in enumerate(names))])
    entries, skipped = read_class_list("class.csv", text.getvalue().encode())
    assert not skipped
    assert [normalize("NFC", entry.name) for entry in entries] == [normalize("NFC", name) for name in names]


def test_rows_that_cannot_be_used_are_listed_with_their_lines():
    text = (
        LIST
        + "Again,ONE@example.org,,\nTypo,three.example.org,,\n,four@example.org,,\nNothing,,,\nRounded,,1.23E+11,\n"
    )
    entries, skipped = read_class_list("class.csv", text.encode())
    assert (len(entries), [row.line for row in skipped]) == (2, [4, 5, 6, 7, 8])
    assert "line 2" in skipped[0].reason


@pytest.mark.parametrize(
    "data", [b"", b"Name\nOnly Names", b"A,a@example.org\nB,b@example.org", b"x" * 6_000_000], ids=len
)
def test_a_file_that_is_no_list_is_refused(data):
    with pytest.raises(InputError, match=r"class\.csv"):
        read_class_list("class.csv", data)


def test_a_preview_stores_nothing_and_a_second_upload_changes_nothing(classroom):
    assertContains(preview(classroom), "Élève Un")
    assert classroom.course.members.count() == 1
    assertContains(upload(classroom), "Added: 2. Updated: 0.")
    assertContains(upload(classroom), "Added: 0. Updated: 0.")
    assert Member.objects.get(student_number="007").section.name == "A"
    assertContains(classroom.teacher.get("people"), "Not joined yet", count=2)


def test_a_later_list_moves_removes_and_brings_back(classroom):
    upload(classroom)
    by_link, old_link = classroom.enrol().member, Member.objects.get(student_number="007").personal_link
    later = "Name,Email,Student ID,Section\nÉlève Un,fixed@example.org,007,b\n"
    assertContains(upload(classroom, later, remove_missing="on"), "Updated: 1. Removed: 1.")
    active = Member.objects.filter(is_active=True, role="student").order_by("pk")
    assert list(active.values_list("name", "section__name")) == [("Élève Un", "B"), (by_link.name, None)]
    assert Client().get(old_link.get_absolute_url()).status_code == 404
    upload(classroom)
    assert active.count() == 3
    assertContains(preview(classroom, "Name,Email,ID\nMixed,one@example.org,008"), "belong to different people")


def test_a_personal_link_takes_the_place_once(classroom):
    upload(classroom)
    place = Member.objects.get(student_number="007")
    link = place.personal_link
    assert rows_of(classroom.teacher.get("personal_links"))[-1]["Link"].startswith("http://testserver/join/")
    assertNotContains(classroom.enrol("assistant").get("member", place.pk), link.token)
    assertContains(classroom.teacher.client.post(link.get_absolute_url(), follow=True), "another place here")
    classroom.teacher.post("invite", role="student")
    assertContains(sign_up(link, "private@example.org"), "Week 1")
    assert Member.objects.get(pk=place.pk).user.email == "private@example.org"
    assert signed_in(make_user()).post(link.get_absolute_url()).status_code == 404


def test_typing_a_listed_email_takes_nothing_until_the_teacher_confirms(classroom):
    upload(classroom)
    place = Member.objects.get(student_number="007")
    adjustments.adjust(classroom.assignment, place, 80, "Done on paper")
    student = joined_by_class_link(classroom, "one@example.org")
    attempt = finish(student, classroom.right)
    assert (student.member.student_number, grade_of(student).percent) == ("", 100)
    assertContains(classroom.teacher.get("people"), "Confirm who is who")
    assertContains(classroom.teacher.get("matches"), "Test Person is Élève Un")
    classroom.teacher.post("matches", member=student.member.pk)
    merged = Member.objects.get(student_number="007")
    assert (merged, merged.name, merged.attempts.get(), grade_of(student).percent) == (
        student.member,
        place.name,
        attempt,
        80,
    )


def test_with_mail_the_listed_mailbox_gets_the_proof(classroom, with_mail, mailoutbox):
    upload(classroom)
    student = joined_by_class_link(classroom, "one@example.org")
    run_waiting_jobs([MAIL_LINKS.name, DELIVER_MAIL.name])
    (message,) = mailoutbox
    assert message.to == ["one@example.org"]
    student.client.post(re.search(r"/join/\S+", message.body)[0])
    assert Member.objects.get(student_number="007") == student.member

    others = Member.objects.get(student_number="008").personal_link.get_absolute_url()
    assertContains(student.client.post(others, follow=True), "another place here")
    upload(classroom, LIST + "Third,three@example.org,009,\n", send_links="on")
    run_waiting_jobs([MAIL_LINKS.name, DELIVER_MAIL.name])
    assert [each.to for each in mailoutbox[1:]] == [["three@example.org"]]


def test_sections_are_added_renamed_and_removed(classroom):
    submit(classroom.teacher, "sections", name="Monday")
    assertContains(submit(classroom.teacher, "sections", name="monday"), "already a section")
    section, student = classroom.course.sections.get(), classroom.enrol().member
    submit(classroom.teacher, "member", student.pk, name=student.name, section=section.pk, extra_hours=0)
    assertContains(submit(classroom.teacher, "sections", section=section.pk, name="Tuesday"), "1 student")
    classroom.teacher.post("sections", section=section.pk, remove="")
    assert Member.objects.get(pk=student.pk).section is None
