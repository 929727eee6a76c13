from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest
from django.core.exceptions import ValidationError
from django.urls import reverse
from pytest_django.asserts import assertContains, assertNotContains

from peerlight import api
from peerlight.courses.models import Assignment, AuditEntry, Course, Extension
from tests.classroom import make_user, signed_in
from tests.peerlight.courses.term import finish, grade_of, stop_clock, update

TORONTO = ZoneInfo("America/Toronto")
# The clocks in Toronto go forward on 10 March.
TYPED = [datetime(2030, 3, 1, 8), datetime(2030, 3, 8, 23, 59), datetime(2030, 3, 12, 23, 59)]


@pytest.fixture
def room(classroom):
    opens_at, due_at, extended_to = (each.replace(tzinfo=UTC) for each in TYPED)
    update(classroom, opens_at=opens_at, due_at=due_at)
    classroom.assignment.extensions.create(member=classroom.enrol().member, due_at=extended_to)
    return classroom


def by_page(room, **choice):
    settings = {"title": "Mechanics", "discipline": "physics", "method": "choice", "policy": "random"}
    return room.teacher.post("course_settings", time_zone=TORONTO.key, **settings, **choice)


def by_api(room, **choice):
    return room.teacher.api("patch", "api_course", time_zone=TORONTO.key, **choice)


def by_host(room, **choice):
    return api.sync_course(room.course.pk, title="Mechanics", time_zone=TORONTO.key, **choice)


def clock_times(zone):
    moments = [*Assignment.objects.values_list("opens_at", "due_at").get(), Extension.objects.get().due_at]
    return [moment.astimezone(zone).replace(tzinfo=None) for moment in moments]


def trail():
    return [entry.subject or entry.kind for entry in AuditEntry.objects.order_by("pk")]


@pytest.mark.parametrize("correct", [by_page, by_api, by_host])
@pytest.mark.parametrize("keep", ["clock", "moment"])
def test_deadlines_keep_what_was_chosen_and_a_repeat_moves_nothing(room, correct, keep):
    for _ in range(2):
        correct(room, deadlines_keep=keep)
        assert Course.objects.get().zone == TORONTO
        assert clock_times(TORONTO if keep == "clock" else UTC) == TYPED
        assert trail() == ["time_zone", *(["opens_at", "due_at", "extension"] if keep == "clock" else [])]
    page = room.teacher.get("audit_trail")
    assertContains(page, "from UTC to America/Toronto")
    assertContains(page, f"kept their {keep}")


def test_the_page_asks_and_saves_nothing_until_told(room):
    assertNotContains(room.teacher.get("course_settings"), "Keep the clock time")
    assertContains(by_page(room), "8 Mar, 23:59 becomes 8 Mar, 18:59")
    assert (Course.objects.get().time_zone, trail()) == ("UTC", [])


def test_a_course_with_no_times_is_not_asked(classroom):
    assertContains(by_page(classroom), "Settings saved")


@pytest.mark.parametrize("correct", [by_api, by_host])
def test_a_program_that_does_not_choose_keeps_the_moment(room, correct):
    correct(room)
    assert (clock_times(UTC), trail()) == (TYPED, ["time_zone"])


def test_an_unknown_choice_is_refused(room):
    assert by_api(room, deadlines_keep="both").status_code == 400
    with pytest.raises(ValidationError):
        by_host(room, deadlines_keep="both")
    assert Course.objects.get().time_zone == "UTC"


def test_work_that_was_on_time_by_the_local_clock_is_no_longer_late(room, monkeypatch):
    update(room, late_hours=24, late_penalty=20)
    stop_clock(monkeypatch, datetime(2030, 3, 8, 22, tzinfo=TORONTO))
    finish(student := room.enrol(), room.right)
    assert grade_of(student).percent == 80
    by_host(room, deadlines_keep="clock")
    assert grade_of(student).percent == 100


def test_a_skipped_hour_cannot_make_it_due_before_it_opens(room):
    update(room, opens_at=datetime(2030, 3, 10, 2, 30, tzinfo=UTC), due_at=datetime(2030, 3, 10, 3, tzinfo=UTC))
    by_host(room, deadlines_keep="clock")
    assert clock_times(TORONTO)[:2] == [datetime(2030, 3, 10, 3, 30), datetime(2030, 3, 10, 4)]


def test_the_admin_site_cannot_change_the_zone_without_the_question(room):
    admin = signed_in(make_user(is_staff=True, is_superuser=True))
    url = reverse("admin:peerlight_courses_course_change", args=[room.course.pk])
    admin.post(url, {"title": "Optics", "discipline": "physics", "time_zone": TORONTO.key})
    assert Course.objects.values_list("title", "time_zone").get() == ("Optics", "UTC")
