"""A grade that waits for the key changes when the assignment closes, with no request to announce it. This job does."""

from datetime import datetime

from django.db import transaction
from django.db.models import Max
from django.utils import timezone

from peerlight.courses.deadlines import Window, Windows
from peerlight.courses.models import Assignment, Member
from peerlight.courses.signals import grades_changed
from peerlight.jobs.models import Job


def run(job: Job) -> None:
    now = timezone.now()
    past_due = Assignment.objects.filter(reveal=Assignment.Reveal.AFTER_DUE, is_archived=False, due_at__lt=now)
    extra_hours = dict(Member.objects.filter(extra_hours__gt=0).values_list("course").annotate(Max("extra_hours")))
    for assignment in past_due.annotate(last_extension=Max("extensions__due_at")):
        last = Window(assignment, assignment.last_extension, extra_hours.get(assignment.course_id, 0)).closes_at
        if last and (assignment.announced_until is None or assignment.announced_until <= last):
            _announce(assignment, now)


@transaction.atomic
def _announce(assignment: Assignment, now: datetime) -> None:
    since, windows = assignment.announced_until, Windows([assignment])

    def has_just_closed(window: Window) -> bool:
        return bool(window.closes_at and window.closes_at < now and (since is None or since <= window.closes_at))

    if has_just_closed(Window(assignment)):
        grades_changed.send(Assignment, assignment=assignment, member_ids=None)
    elif closed := [pk for pk in windows.with_more_time(assignment) if has_just_closed(windows.of(assignment, pk))]:
        grades_changed.send(Assignment, assignment=assignment, member_ids=closed)
    Assignment.objects.filter(pk=assignment.pk).update(announced_until=now)
