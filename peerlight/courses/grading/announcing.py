"""Telling a host site that grades have changed. The job itself is in `peerlight.api`."""

from collections.abc import Collection

from django.dispatch import Signal
from django.utils.translation import gettext_lazy as _

from peerlight.courses.models import Assignment
from peerlight.jobs.kinds import JobKind
from peerlight.jobs.queueing import enqueue

# `assignment`, and `grades`: a list of `StudentGrade`. A worker sends it, so a receiver never slows a student.
grades_ready = Signal()

# Its scope is an assignment's id, then perhaps a colon and a member's id.
ANNOUNCE_GRADES = JobKind(
    "announce_grades", _("Announce grades"), "peerlight.api.announce_grades", works_on="peerlight_courses.Assignment"
)


def queue_announcement(assignment: Assignment, member_ids: Collection[int] | None) -> None:
    if grades_ready.has_listeners(Assignment):
        whose = f":{next(iter(member_ids))}" if member_ids and len(member_ids) == 1 else ""
        enqueue(ANNOUNCE_GRADES, f"{assignment.pk}{whose}")
