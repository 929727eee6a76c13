import pytest
from django.contrib.auth.models import User
from django.test import Client
from django.urls import reverse
from django.utils import timezone
from pytest_django.asserts import assertContains

from peerlight.courses.models import Invitation, Role
from peerlight.courses.people.membership import invite
from tests.classroom import make_user, signed_in

PASSWORD = "a long enough phrase"


def sign_up(invitation, email, password=PASSWORD):
    client = Client()
    fields = {"first_name": "Test Person", "username": email, "password1": password, "password2": password}
    return client.post(reverse("sign_up", args=[invitation.token]), fields, follow=True)


def test_a_student_signs_up_by_link_and_signs_in_whatever_the_case(classroom, client):
    link = classroom.course.invitations.get()
    assertContains(sign_up(link, "New@Example.org"), "Week 1")
    assertContains(sign_up(link, "new@example.org", "another long phrase"), "already has an account")
    assert client.post(reverse("login"), {"username": "NEW@example.org", "password": PASSWORD}).status_code == 302


@pytest.mark.parametrize("role", [Role.STUDENT, Role.ASSISTANT])
def test_the_second_reply_to_a_double_click_signs_the_newcomer_in(classroom, role):
    link = invite(classroom.course, role)
    for _click in range(2):
        reply = sign_up(link, "New@example.org")
        assertContains(reply, classroom.course.title)
        assert reply.context["user"].username == "new@example.org"
    assert classroom.course.members.filter(user__username="new@example.org").count() == 1


def test_signing_up_is_no_way_round_the_lock_out(classroom, settings):
    link = classroom.course.invitations.get()
    sign_up(link, "new@example.org")
    for guess in range(settings.AXES_FAILURE_LIMIT):
        sign_up(link, "new@example.org", f"a wrong guess {guess}")
    assert "_auth_user_id" not in sign_up(link, "new@example.org").client.session


def test_the_admin_link_works_once(db):
    link = invite(None, Invitation.ADMIN)
    sign_up(link, "first@example.org")
    assert sign_up(link, "second@example.org").status_code == 404
    assert list(User.objects.values_list("username", "is_superuser")) == [("first@example.org", True)]


def test_an_invited_teacher_may_start_courses(db):
    client = signed_in(make_user())
    assert client.get(reverse("peerlight:new_course")).status_code == 404
    client.post(invite(None, "teacher").get_absolute_url())
    fields = {"title": "Optics", "discipline": "physics", "time_zone": "Europe/Paris"}
    assertContains(client.post(reverse("peerlight:new_course"), fields, follow=True), "New assignment")


def test_replaced_and_expired_links_stop_working(classroom, client):
    old, staff = classroom.course.invitations.get(), invite(classroom.course, "assistant")
    classroom.teacher.post("invite", role="student")
    Invitation.objects.filter(pk=staff.pk).update(expires_at=timezone.now())
    assert [client.get(link.get_absolute_url()).status_code for link in (old, staff)] == [404, 404]


def test_a_removed_student_cannot_let_themselves_back_in(classroom):
    student = classroom.enrol()
    classroom.teacher.post("change_member", student.member.pk, action="remove")
    assertContains(
        student.client.post(classroom.course.invitations.get().get_absolute_url(), follow=True), "You were removed"
    )
    assert student.page().status_code == 404


def test_an_assistant_never_sees_a_link_that_makes_teachers(classroom):
    link = invite(classroom.course, "teacher")
    assert link.token in classroom.teacher.get("people").text
    assert link.token not in classroom.enrol("assistant").get("people").text


def test_the_last_teacher_stays(classroom):
    assertContains(
        classroom.teacher.post("change_member", classroom.teacher.member.pk, action="remove"), "at least one teacher"
    )


def test_wrong_passwords_lock_one_account_and_not_the_address(db, client):
    for name in ("one", "two"):
        User.objects.create_user(name, password=PASSWORD)
    for _ in range(10):
        client.post(reverse("login"), {"username": "one", "password": "guess"})
    statuses = [
        client.post(reverse("login"), {"username": name, "password": PASSWORD}).status_code
        for name in ("one", "ONE", "two")
    ]
    assert statuses == [429, 429, 302]
