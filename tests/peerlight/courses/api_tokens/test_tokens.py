import re
from datetime import UTC, datetime

import pytest
from django.contrib.auth.models import User
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from peerlight.courses.models import ApiToken, Assignment, Course
from tests.peerlight.courses.term import rows_of


def script_of(person):
    page = person.client.post(reverse("peerlight:tokens"), {"name": "Script", "days": 30})
    secret = re.search(r'value="(peerlight_[\w-]+)"', page.text)[1]
    assert secret not in str(list(ApiToken.objects.values())) + person.client.get(reverse("peerlight:tokens")).text
    return Client(enforce_csrf_checks=True, headers={"Authorization": f"Bearer {secret}"})


def test_a_script_runs_a_term_with_a_token(classroom):
    script = script_of(classroom.teacher)

    def call(method, name, *args, status=200, **data):
        response = getattr(script, method)(classroom.url(name, *args), data or None, content_type="application/json")
        assert response.status_code == status, response.text
        return response.json() if response.content else None

    call("patch", "api_course", time_zone="Europe/Paris")
    students = [{"name": f"Student {n}", "student_number": str(n), "section": "AB"[n % 2]} for n in range(5)]
    assert call("post", "api_roster", students=students, preview=True)["new"] == 5
    assert call("post", "api_roster", students=[*students, {"name": "No ID"}])["skipped"][0]["line"] == 6
    section = call("get", "api_sections")["results"][0]["id"]
    page = script.get(classroom.url("api_members"), {"section": section, "page_size": 2}).json()
    assert (page["count"], len(page["results"]), len(script.get(page["next"]).json()["results"])) == (3, 2, 1)
    first, second = (member["id"] for member in page["results"])
    assert call("get", "api_roster")["count"] == 5

    week = call("post", "api_assignments", status=201, title="Week 2", due_at="2030-07-01T23:00")["id"]
    assert Assignment.objects.get(pk=week).due_at == datetime(2030, 7, 1, 21, tzinfo=UTC)
    call("patch", "api_assignment", week, status=400, first_answer_weight=10)
    call("post", "api_activities", week, status=204, questions=[classroom.question.pk])
    call("put", "api_extension", week, first, due_at="2030-07-03T23:00")
    call("put", "api_extension", week, second, status=409, due_at="2030-06-03T23:00")
    call("put", "api_override", week, first, status=400, reason="Neither")
    call("put", "api_override", week, first, percent=75, reason="Oral")
    call("put", "api_override", week, second, is_excused=True, reason="Ill")
    call("patch", "api_member", second, extra_hours=24)
    grades = {row["member"]: row for row in call("get", "api_grades", week)["results"]}
    assert (grades[first]["points"], grades[second]["is_excused"]) == (0.75, True)
    assert call("get", "api_gradebook")["results"][0]["percent"] == 75
    assert [call("get", name, week)["count"] for name in ("api_extensions", "api_overrides")] == [1, 2]
    exported = script.get(classroom.url("api_export_gradebook"), headers={"Accept": "text/csv"})
    assert rows_of(exported)[0]["Week 2"] == "75.0"
    call("delete", "api_activity", week, call("get", "api_activities", week)["results"][0]["id"], status=204)
    call("delete", "api_assignment", week, status=204)
    assert {entry["actor_name"] for entry in call("get", "api_audit_trail")["results"]} == {
        classroom.teacher.member.name
    }
    made = script.post(reverse("peerlight:api_courses"), {"title": "Optics"}, content_type="application/json")
    assert Course.objects.get(pk=made.json()["id"]).members.get().user == classroom.teacher.member.user


@pytest.mark.parametrize("change", ["revoked", "expired", "inactive", "refused by the backend", "backend removed"])
def test_a_token_stops_working(classroom, settings, change):
    script, users = script_of(classroom.teacher), User.objects.all()
    assert script.get(classroom.url("api_members")).status_code == 200
    assert script.get(reverse("peerlight:tokens")).status_code == 302
    classroom.enrol().client.post(reverse("peerlight:tokens"), {"revoke": ApiToken.objects.get().pk})
    assert ApiToken.objects.get().last_used_at
    if change == "revoked":
        classroom.teacher.client.post(reverse("peerlight:tokens"), {"revoke": ApiToken.objects.get().pk})
    elif change == "expired":
        ApiToken.objects.update(expires_at=timezone.now())
    elif change == "inactive":
        users.update(is_active=False)
    elif change == "refused by the backend":
        users.filter(pk=classroom.teacher.member.user_id).update(username="teacher@demo.invalid")
    else:
        settings.AUTHENTICATION_BACKENDS = ["django.contrib.auth.backends.ModelBackend"]
    assert script.get(classroom.url("api_members")).status_code == 401
