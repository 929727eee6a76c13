"""Mail against a real SMTP server that refuses, defers and goes away."""

import re
from datetime import timedelta

import pytest
from aiosmtpd.controller import Controller
from django.contrib.auth.models import User
from django.core.management import CommandError, call_command
from django.urls import reverse
from django.utils import timezone
from pytest_django.asserts import assertContains, assertNotContains

from peerlight.courses.mail.delivery import DELIVER_MAIL
from peerlight.courses.models import Assignment, Course, Member, OutgoingMail
from peerlight.courses.privacy.personal import erase_member
from peerlight.courses.reminders.sending import SEND_REMINDERS
from peerlight.jobs.queueing import enqueue
from peerlight.jobs.running import run_waiting_jobs
from settings.mail import mail_settings
from tests.classroom import Classroom, make_user, signed_in
from tests.servers import free_port


class MailServer:
    """`at_rcpt` and `after_data` hold, by address, the reply to give once."""

    def __init__(self):
        self.at_rcpt, self.after_data, self.delivered, self.contents = {}, {}, [], []

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address in self.at_rcpt:
            return self.at_rcpt.pop(address)
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        (address,) = envelope.rcpt_tos
        if address in self.after_data:
            return self.after_data.pop(address)
        self.delivered.append(address)
        self.contents.append(envelope.content.decode())
        return "250 OK"


def use_server(settings, url):
    for name, value in mail_settings(url).items():
        setattr(settings, name, value)


@pytest.fixture
def smtp(db, settings):
    controller = Controller(MailServer(), hostname="127.0.0.1", port=free_port())
    settings.PEERLIGHT_SENDS_MAIL, settings.PEERLIGHT_URL = True, "https://peerlight.example.org"
    controller.handler.url = f"smtp://{controller.hostname}:{controller.port}"
    use_server(settings, controller.handler.url)
    controller.start()
    yield controller.handler
    controller.stop()


def remind(*addresses):
    """Each in a course of their own."""
    for address in addresses:
        Member.objects.filter(pk=Classroom().enrol().member.pk).update(email=address)
    Course.objects.update(reminder_hours=24)
    Assignment.objects.update(due_at=timezone.now() + timedelta(hours=3))
    enqueue(SEND_REMINDERS)
    run_waiting_jobs([SEND_REMINDERS.name, DELIVER_MAIL.name])


def deliver(later=False):
    if later:
        OutgoingMail.objects.update(next_try_at=timezone.now())
    enqueue(DELIVER_MAIL)
    run_waiting_jobs([DELIVER_MAIL.name])


def admins_page():
    return signed_in(make_user(is_superuser=True)).get(reverse("peerlight:jobs"))


@pytest.mark.parametrize(
    ("stage", "reply", "is_tried_again"),
    [
        ("after_data", "554 Looks like spam", False),
        ("at_rcpt", "550 No such user", False),
        ("at_rcpt", "451 Greylisted", True),
        ("after_data", "452 Mailbox full", True),
        ("at_rcpt", "421 Closing the connection", True),
    ],
)
def test_one_recipients_fault_holds_up_nobody_else(smtp, stage, reply, is_tried_again):
    getattr(smtp, stage)["b@example.org"] = reply
    remind("a@example.org", "b@example.org", "c@example.org")
    deliver()
    assert sorted(smtp.delivered) == ["a@example.org", "c@example.org"]
    assertContains(admins_page(), reply[4:])
    deliver(later=True), deliver(later=True)
    assert smtp.delivered[2:] == ["b@example.org"] * is_tried_again
    assert ("been delivered" in admins_page().text) != is_tried_again
    assert not OutgoingMail.objects.exclude(body="", headers={}).exists()


def test_a_reminder_is_not_sent_after_the_deadline_or_to_someone_erased(smtp):
    smtp.at_rcpt = dict.fromkeys(["a@example.org", "b@example.org"], "451 Greylisted")
    remind("a@example.org", "b@example.org")
    erase_member(Member.objects.get(email="a@example.org"))
    assert OutgoingMail.objects.get().useless_after == Assignment.objects.first().due_at
    OutgoingMail.objects.update(useless_after=timezone.now())
    deliver(later=True)
    assert (smtp.delivered, OutgoingMail.objects.get().state) == ([], "failed")
    assertNotContains(admins_page(), "a@example.org")


def test_the_address_to_unsubscribe_arrives_as_it_was_written(smtp):
    remind("a@example.org")
    (header,) = re.findall(r"^List-Unsubscribe:\s+(<https://peerlight.example.org/\S+>)\r$", smtp.contents[0], re.M)
    assert len(header) > 78


def test_mail_can_go_to_a_folder(db, settings, tmp_path):
    settings.PEERLIGHT_SENDS_MAIL, settings.PEERLIGHT_URL = True, "https://peerlight.example.org"
    use_server(settings, f"filemail:///{tmp_path}")
    remind("a@example.org")
    assert ["To: a@example.org" in each.read_text() for each in tmp_path.iterdir()] == [True]


def ask_for_reset(client, address):
    page = client.post(reverse("reset_password"), {"email": address})
    deliver()
    return page.status_code, "on its way" in page.text


def test_a_reset_mail_waits_out_an_absent_server_and_the_page_says_nothing_of_it(smtp, client, settings):
    User.objects.create_user("one@example.org", "one@example.org", "the old one")
    use_server(settings, f"smtp://127.0.0.1:{free_port()}")
    assert ask_for_reset(client, "one@example.org") == ask_for_reset(client, "nobody@example.org") == (200, True)
    assertContains(admins_page(), "ConnectionRefusedError")
    use_server(settings, smtp.url)
    deliver(later=True)
    assert smtp.delivered == ["one@example.org"]


def test_only_a_reset_mail_that_went_out_uses_up_the_allowance(smtp, client):
    User.objects.create_user("one@example.org", "one@example.org", "the old one")
    smtp.after_data["one@example.org"] = "554 Not now"
    for _ in range(3):
        ask_for_reset(client, "one@example.org")
    assert smtp.delivered == ["one@example.org"]


@pytest.mark.parametrize("is_ssl", [True, False])
def test_starttls_on_port_465_is_named_at_start_up(settings, capsys, is_ssl):
    settings.PEERLIGHT_SENDS_MAIL = True
    use_server(settings, f"smtp+{'ssl' if is_ssl else 'tls'}://127.0.0.1:465")
    with pytest.raises(CommandError, match="Beat is needed only"):
        call_command("serve", only="beat")
    assert ("smtp+ssl://" in capsys.readouterr().err) != is_ssl
