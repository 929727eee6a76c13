"""Helpers for the tests of deadlines and grades."""

import csv
import io

from django.utils import timezone

from peerlight.courses.assignments import attempts
from peerlight.courses.availability.visibility import get_activity
from peerlight.courses.grading.grades import grade_assignment
from peerlight.courses.models import Assignment, Member


def stop_clock(monkeypatch, moment):
    monkeypatch.setattr(timezone, "now", lambda: moment)


def update(room, **fields):
    Assignment.objects.filter(pk=room.assignment.pk).update(**fields)
    room.assignment.refresh_from_db()


def settings_of(**changes):
    fields = {"title": "Week 1", "is_published": True, "grace_minutes": 10, "explanations_shown": 6}
    return fields | {"completion_weight": 50, "first_answer_weight": 0, "final_answer_weight": 50} | changes


def finish(student, first, final=None, activity=None):
    """Through the services, with no explanation."""
    member = Member.objects.get(pk=student.member.pk)
    attempt = attempts.open_attempt(member, get_activity(member, (activity or student.room.activity).pk))
    attempts.record_first_answer(attempt, first)
    attempts.finish(attempt, final)
    return attempt


def grade_of(student, **options):
    assignment = Assignment.objects.get(pk=student.room.assignment.pk)
    return grade_assignment(assignment, [student.member.pk], **options)[student.member.pk]


def rows_of(response):
    return list(csv.DictReader(io.StringIO(response.getvalue().decode("utf-8-sig"))))


def submit(person, *page, **fields):
    """For a form with a field called "name", which `Person.post` keeps for the URL's."""
    return person.client.post(person.room.url(*page), fields, follow=True)
