import re
from datetime import timedelta

from django.test import Client
from django.urls import reverse
from django.utils import timezone
from pytest_django.asserts import assertContains

from peerlight.courses.grading import adjustments
from peerlight.courses.mail.delivery import DELIVER_MAIL
from peerlight.courses.models import Course, Member
from peerlight.courses.reminders.sending import SEND_REMINDERS
from peerlight.jobs.queueing import enqueue
from peerlight.jobs.running import run_waiting_jobs
from tests.peerlight.courses.term import finish, update


def test_a_reminder_goes_once_to_each_student_who_needs_and_wants_it(classroom, settings, mailoutbox):
    settings.PEERLIGHT_SENDS_MAIL, settings.PEERLIGHT_URL = True, "https://peerlight.example.org"
    Course.objects.update(reminder_hours=24)
    update(classroom, due_at=timezone.now() + timedelta(hours=3))
    idle, done, unwilling, extended, excused = students = [classroom.enrol() for _ in range(5)]
    for student in students:
        Member.objects.filter(pk=student.member.pk).update(email=f"{student.member.pk}@example.org")
    finish(done, classroom.right)
    unwilling.client.post(reverse("peerlight:due"))
    adjustments.extend(classroom.assignment, extended.member, timezone.now() + timedelta(days=3))
    adjustments.adjust(classroom.assignment, excused.member, None, "Away")

    def remind():
        enqueue(SEND_REMINDERS)
        run_waiting_jobs([SEND_REMINDERS.name, DELIVER_MAIL.name])
        return [message.to[0] for message in mailoutbox]

    assert remind() == remind() == [f"{idle.member.pk}@example.org"]
    stop = re.search(r"/reminders/stop/\S+", mailoutbox[0].body)[0]
    assertContains(Client().get(stop), "Stop reminders")
    assert Client().post(stop[:-3] + "/").status_code == 404
    assertContains(Client(enforce_csrf_checks=True).post(stop), "no reminders")
    update(classroom, due_at=timezone.now() + timedelta(hours=4))
    assert len(remind()) == 1
