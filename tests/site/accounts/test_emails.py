import re

import pytest
from django.contrib.auth.models import User
from django.test import Client
from django.urls import reverse
from pytest_django.asserts import assertContains

from peerlight.courses.mail.delivery import DELIVER_MAIL
from peerlight.courses.models import AuditEntry, Member
from peerlight.jobs.running import run_waiting_jobs
from tests.classroom import Person
from tests.peerlight.courses.people.test_class_lists import upload

PASSWORD = "a long password"


@pytest.fixture
def owner(classroom):
    member = classroom.enrol().member
    member.user.email = member.user.username
    member.user.set_password(PASSWORD)
    member.user.save()
    return Person(classroom, member)


def change(person, email, password=PASSWORD):
    return person.client.post(reverse("change_email"), {"email": email, "password": password}, follow=True)


def email_of(person):
    return User.objects.get(pk=person.member.user_id).email


def test_an_owner_corrects_their_email_and_gains_no_place_by_it(classroom, owner):
    upload(classroom)
    assertContains(change(owner, "One@example.org"), "Your email is now one@example.org")
    assert Client().post(reverse("login"), {"username": "one@example.org", "password": PASSWORD}).status_code == 302
    assert Member.objects.get(email="one@example.org").user is None
    entry = AuditEntry.objects.get(kind="email", member=owner.member)
    assert (entry.before, entry.after) == (owner.member.user.email, "one@example.org")


def test_it_takes_the_password_and_an_email_that_is_free(classroom, owner):
    assertContains(change(owner, "new@example.org", "a guess"), "not your password")
    assertContains(change(owner, classroom.teacher.member.user.username.upper()), "already has an account")
    assertContains(change(owner, "someone@demo.invalid"), "demo account")
    assert email_of(owner) == owner.member.user.email


def test_a_teachers_password_link_does_not_lead_on_to_the_email(classroom, owner):
    classroom.teacher.client.post(reverse("password_link", args=[classroom.course.pk, owner.member.pk]))
    assertContains(change(owner, "new@example.org"), "only the site")
    assert email_of(owner) == owner.member.user.email


def test_with_mail_it_takes_the_mailbox_and_the_account_together(classroom, owner, settings, mailoutbox):
    settings.PEERLIGHT_SENDS_MAIL = True
    for _ in range(3):
        change(owner, "new@example.org")
    assertContains(change(owner, "new@example.org"), "try again in an hour")
    run_waiting_jobs([DELIVER_MAIL.name])
    assert [message.to for message in mailoutbox] == 3 * [["new@example.org"]]
    link = re.search(r"/accounts/email/\S+", mailoutbox[0].body)[0]
    assertContains(classroom.enrol().client.post(link, follow=True), "for another account")
    assertContains(owner.client.get(link), "will be new@example.org")
    assert email_of(owner) == owner.member.user.email
    owner.client.post(link)
    assert email_of(owner) == "new@example.org"
    assertContains(owner.client.post(link, follow=True), "has been used")
