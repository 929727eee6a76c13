import re

import pytest
from django.contrib.auth.models import User
from django.core.cache import cache
from django.test import Client
from django.urls import reverse
from pytest_django.asserts import assertContains, assertNotContains

from peerlight.courses.api_tokens.tokens import create_token
from peerlight.courses.models import ApiToken, AuditEntry, Member
from peerlight.courses.people.membership import accept, invite
from peerlight.jobs.running import run_waiting_jobs
from tests.classroom import Classroom

PASSWORD = "a long enough phrase"


def choose_password(link):
    """Whether the link let a new password be saved."""
    client = Client()
    form_url = client.get(link, follow=True).request["PATH_INFO"]
    return client.post(form_url, {"new_password1": PASSWORD, "new_password2": PASSWORD}).status_code == 302


def ask_for_link(room, person):
    page = room.teacher.client.post(reverse("password_link", args=[room.course.pk, person.member.pk]))
    return re.search(r'(/accounts/reset/[^"]+)', page.text)[1] if page.status_code == 200 else None


def test_a_mailed_link_works_once_and_revokes_tokens(db, client, settings, mailoutbox):
    settings.PEERLIGHT_SENDS_MAIL = True
    cache.clear()
    user = User.objects.create_user("one@example.org", "one@example.org", "the old one")
    create_token(user, "settings.backends.AccountBackend", "Script", 30)
    for email in ("One@example.org", "one@example.org", "nobody@example.org"):
        assertContains(client.post(reverse("reset_password"), {"email": email}), "on its way")
    run_waiting_jobs()
    (message,) = mailoutbox
    link = re.search(r"/accounts/reset/\S+", message.body)[0]
    assert [choose_password(link), choose_password(link)] == [True, False]
    assert User.objects.get().check_password(PASSWORD)
    assert not ApiToken.objects.exists()


def test_without_mail_a_teacher_gives_the_link(classroom, client, mailoutbox):
    assertContains(client.post(reverse("reset_password"), {"email": "one@example.org"}), "ask your teacher")
    student = classroom.enrol()
    assertContains(classroom.teacher.get("member", student.member.pk), "link to a new password")
    link = ask_for_link(classroom, student)
    assert not choose_password(link.replace(f"/reset/{classroom.teacher.member.user_id}/", "/reset/"))
    assert [choose_password(link), choose_password(link)] == [True, False]
    assert (AuditEntry.objects.get().actor, mailoutbox) == (classroom.teacher.member, [])


@pytest.mark.parametrize(
    "change",
    ["admin", "staff", "teacher", "demoted teacher", "may start courses", "in another course", "no password", "mail"],
)
def test_a_teachers_link_leads_to_nothing_that_is_not_theirs(classroom, settings, change):
    person = classroom.enrol()
    link, user = ask_for_link(classroom, person), person.member.user
    fields = {"admin": {"is_superuser": True}, "staff": {"is_staff": True}, "no password": {"password": "!"}}
    if change in fields:
        User.objects.filter(pk=user.pk).update(**fields[change])
    elif change.endswith("teacher"):
        for role in ["teacher"] if change == "teacher" else ["teacher", "student"]:
            classroom.teacher.post("change_member", person.member.pk, action=role)
    elif change == "may start courses":
        accept(invite(None, "teacher"), user)
    elif change == "in another course":
        Member.objects.create(course=Classroom().course, user=user, name="Left", is_active=False)
    else:
        settings.PEERLIGHT_SENDS_MAIL = True
    assert ask_for_link(classroom, person) is None
    assert not choose_password(link)
    assertNotContains(classroom.teacher.get("member", person.member.pk), "link to a new password")


def test_a_new_student_arrives_at_the_assignment_that_their_link_names(classroom, client):
    url = reverse(
        "sign_up", args=[classroom.course.invitations.get().token], query={"assignment": classroom.assignment.pk}
    )
    fields = {"first_name": "New", "username": "new@example.org", "password1": "a long one", "password2": "a long one"}
    assert client.post(url, fields)["Location"] == classroom.assignment.get_absolute_url()
    changed = {"old_password": "a long one", "new_password1": "a longer one", "new_password2": "a longer one"}
    assert "Your password is changed" in client.post(reverse("change_password"), changed, follow=True).text


def test_a_new_password_ends_a_lock_out(classroom, client):
    student = classroom.enrol()

    def sign_in(password):
        return client.post(reverse("login"), {"username": student.member.user.username.title(), "password": password})

    assert [sign_in("a guess").status_code for _ in range(11)][-1] == 429
    assert choose_password(ask_for_link(classroom, student))
    assert sign_in(PASSWORD).status_code == 302
