from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from django.utils import timezone
from pytest_django.asserts import assertContains, assertNotContains

from peerlight.courses.availability.deadlines import Window
from peerlight.courses.models import Assignment, Course
from tests.classroom import RIGHT_TEXTS
from tests.peerlight.courses.term import finish, grade_of, settings_of, stop_clock, submit, update

TORONTO = ZoneInfo("America/Toronto")


@pytest.mark.parametrize(
    ("due_at", "terms", "extra_hours", "closes_at"),
    [
        # Spring: 02:00 becomes 03:00, so ten minutes after 01:55 is 03:05.
        (datetime(2030, 3, 10, 1, 55), {"grace_minutes": 10}, 0, datetime(2030, 3, 10, 7, 5)),
        # Autumn: 01:05 comes twice, and the grace period ends at the second.
        (datetime(2030, 11, 3, 1, 55), {"grace_minutes": 10}, 0, datetime(2030, 11, 3, 6, 5)),
        (datetime(2030, 3, 9, 23), {"grace_minutes": 0, "late_hours": 24}, 0, datetime(2030, 3, 11, 4)),
        (datetime(2030, 11, 2, 23), {"grace_minutes": 0}, 24, datetime(2030, 11, 4, 3)),
    ],
)
def test_time_is_counted_as_it_passes_across_a_clock_change(monkeypatch, due_at, terms, extra_hours, closes_at):
    window = Window(Assignment(due_at=due_at.replace(tzinfo=TORONTO), **terms), None, extra_hours)
    stop_clock(monkeypatch, closes_at.replace(tzinfo=UTC))
    assert not window.has_closed
    stop_clock(monkeypatch, closes_at.replace(tzinfo=UTC, second=1))
    assert window.has_closed


@pytest.mark.parametrize("typed", ["2030-03-10T02:30", "2030-11-03T01:30", "9999-12-31T23:59"])
def test_a_time_that_is_skipped_repeated_or_absurd_is_refused(classroom, typed):
    Course.objects.update(time_zone="America/Toronto")
    page = classroom.teacher.post("edit_assignment", classroom.assignment.pk, **settings_of(due_at=typed))
    assertContains(page, "id_due_at_error")
    assert Assignment.objects.get().due_at is None


def test_an_extension_is_typed_in_the_courses_zone_after_a_clock_change(classroom):
    Course.objects.update(time_zone="America/Toronto")
    update(classroom, due_at=datetime(2030, 3, 8, 23, tzinfo=TORONTO))
    student = classroom.enrol().member
    classroom.teacher.post("progress", classroom.assignment.pk, member=student.pk, due_at="2030-03-11T23:00")
    assert student.extensions.get().due_at == datetime(2030, 3, 12, 3, tzinfo=UTC)
    earlier = classroom.teacher.post("progress", classroom.assignment.pk, member=student.pk, due_at="2030-03-01T23:00")
    assertContains(earlier, "must be later")


def test_late_work_loses_a_share_for_each_day_begun_until_more_time_is_given(classroom):
    update(classroom, due_at=timezone.now() - timedelta(hours=25), late_hours=48, late_penalty=10)
    student = classroom.enrol()
    assertContains(student.get("assignment", classroom.assignment.pk), "Late work is accepted until")
    finish(student, classroom.right)
    assert grade_of(student).percent == pytest.approx(80)
    assertContains(student.get("course"), "Grade 80%")

    submit(classroom.teacher, "member", student.member.pk, name="Same", extra_hours=12)
    assert grade_of(student).percent == pytest.approx(90)
    classroom.teacher.post("progress", classroom.assignment.pk, member=student.member.pk, due_at="2099-01-01T00:00")
    assert grade_of(student).percent == 100
    assertNotContains(student.get("course"), "Late")


def test_an_accommodation_keeps_every_assignment_open_for_that_student_alone(classroom):
    update(classroom, due_at=timezone.now() - timedelta(hours=5))
    given, other = classroom.enrol(), classroom.enrol()
    submit(classroom.teacher, "member", given.member.pk, name="Given", extra_hours=6)
    assertContains(other.answer(classroom.right, RIGHT_TEXTS[0]), "has closed")
    given.answer(classroom.right, RIGHT_TEXTS[1])
    assert given.explanation
