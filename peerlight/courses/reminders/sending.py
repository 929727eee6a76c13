"""One email before a deadline to each student who has not finished, in courses that ask for it."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from django.core import signing
from django.db import transaction
from django.db.models import Count, Max, Q
from django.urls import reverse
from django.utils import timezone, translation
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from peerlight.courses.availability.deadlines import Windows
from peerlight.courses.mail import outbox
from peerlight.courses.models import Assignment, Attempt, Course, Member, Reminder
from peerlight.courses.models.courses import counted
from peerlight.jobs.kinds import JobKind
from peerlight.jobs.models import Job

SEND_REMINDERS = JobKind(
    "reminders", gettext_lazy("Send reminders"), "peerlight.courses.reminders.sending.run", every_seconds=600
)


SALT = "peerlight.reminders"


def stop_url(member: Member) -> str:
    return reverse("peerlight:stop_reminders", args=[signing.Signer(salt=SALT).sign(str(member.pk))])


def member_of(token: str) -> Member | None:
    try:
        return Member.objects.filter(pk=signing.Signer(salt=SALT).unsign(token)).select_related("course").first()
    except signing.BadSignature:
        return None


def run(job: Job) -> None:
    if not outbox.is_set_up():
        return
    now, courses = timezone.now(), Course.objects.filter(reminder_hours__gt=0, is_over=False, is_simulated=False)
    owed = [each for course in courses for assignment in _coming_up(course, now) for each in _owed(assignment, now)]
    for done, reminder in enumerate(owed):
        if done % 100 == 0:
            job.report(done / len(owed))
        with translation.override(reminder.assignment.course.language), transaction.atomic():
            reminder.save()
            _send(reminder)
    job.report(1, ngettext("Sent %d reminder", "Sent %d reminders", len(owed)) % len(owed))


def _coming_up(course: Course, now: datetime) -> list[Assignment]:
    most_extra = timedelta(hours=course.members.aggregate(most=Max("extra_hours", default=0))["most"])
    assignments = course.assignments.filter(
        Q(due_at__gt=now - most_extra) | Q(extensions__due_at__gt=now),
        due_at__lte=now + timedelta(hours=course.reminder_hours),
        is_published=True,
        is_archived=False,
    )
    return [assignment for assignment in assignments.distinct() if assignment.has_opened]


def _owed(assignment: Assignment, now: datetime) -> Iterator[Reminder]:
    course, activities, windows = assignment.course, list(assignment.live_activities()), Windows([assignment])
    attempts = Attempt.objects.filter(activity__in=activities, finished_at__isnull=False)
    finished = dict(attempts.values_list("member").annotate(Count("pk")))
    sent = set(assignment.reminders.values_list("member", "due_at"))
    students = course.members.filter(counted(), wants_reminders=True, user__isnull=False).select_related("user")
    for student in students.exclude(adjustments__assignment=assignment):
        due_at = windows.of(assignment, student.pk).due_at
        is_near = due_at and now < due_at <= now + timedelta(hours=course.reminder_hours)
        has_work_left = finished.get(student.pk, 0) < len(activities)
        if due_at and is_near and has_work_left and (student.pk, due_at) not in sent and _address(student):
            yield Reminder(assignment=assignment, member=student, due_at=due_at)


def _address(student: Member) -> str:
    return student.email or outbox.account_email(student.user)


def _send(reminder: Reminder) -> None:
    assignment, stop = reminder.assignment, outbox.absolute(stop_url(reminder.member))
    context = {"reminder": reminder, "url": outbox.absolute(assignment.get_absolute_url()), "stop_url": stop}
    subject = _("%(assignment)s is due soon in %(course)s") % {"assignment": assignment, "course": assignment.course}
    headers = {"List-Unsubscribe": f"<{stop}>", "List-Unsubscribe-Post": "List-Unsubscribe=One-Click"}
    with timezone.override(assignment.course.zone):
        outbox.send(
            _address(reminder.member),
            subject,
            "peerlight/mail/reminder.txt",
            context,
            recipient=reminder.member,
            useless_after=reminder.due_at,
            headers=headers,
        )
