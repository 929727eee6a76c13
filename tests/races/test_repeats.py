"""The same request twice at the same instant. The tests of writes send them one after another."""

from functools import partial

import pytest
from django.urls import reverse

from highlights.models import Reading
from peerlight.courses.models import Assignment, Course, Section
from tests.classroom import signed_in
from tests.races import acts

PAGE = {"csrfmiddlewaretoken": "one showing of the form"}


@pytest.mark.parametrize(
    ("name", "fields", "model"),
    [
        ("sections", {"name": "Lab A"}, Section),
        ("rollover", {"title": "Next term"}, Course),
        # It takes the course's lock late, once the text has been parsed.
        ("new_reading", {"title": "Ice", "text": "Ice floats."}, Reading),
    ],
)
def test_a_double_click_makes_one_and_both_lead_to_it(race, room, name, fields, model):
    before = model.objects.count()
    for one, other in race(*(acts.post(room.teacher, name, **fields, **PAGE) for _ in range(2))):
        assert one["Location"] == other["Location"]
        assert model.objects.count() == before + 1


def test_a_double_click_outside_any_course(race, room):
    fields = {"title": "Optics", "discipline": room.course.discipline, "time_zone": "UTC"} | PAGE
    clicks = (partial(signed_in(room.teacher.member.user).post, reverse("peerlight:new_course"), fields) for _ in "12")
    for one, other in race(*clicks):
        assert one["Location"] == other["Location"] == Course.objects.get(title="Optics").get_absolute_url()


def test_one_idempotency_key_twice_at_once(race, room):
    key = {"Idempotency-Key": "a"}
    for one, other in race(
        *(acts.call(room.teacher, "post", "api_assignments", headers=key, title="Two") for _ in "12")
    ):
        assert (one.status_code, other.status_code) == (201, 201)
        assert one.json()["id"] == other.json()["id"] == Assignment.objects.get(title="Two").pk


def test_two_teachers_add_a_section_of_one_name(race, room):
    for replies in race(*(acts.call(room.teacher, "post", "api_sections", name=name) for name in ("Lab", "LAB"))):
        assert sorted(reply.status_code for reply in replies) == [201, 409]
        assert Section.objects.count() == 1
