"""JSON and URLs can carry what is not text."""

import pytest

from peerlight.courses.models import Assignment


@pytest.mark.parametrize("bad", ["\ud800", "a\udfffb", "\0"])
def test_it_is_refused_wherever_it_stands(classroom, bad):
    teacher, student, week = classroom.teacher, classroom.enrol(), classroom.assignment.pk
    answer = {"version": 1, "choice": classroom.right, "text": "Equal forces.", "is_shared": True}
    replies = [
        student.api("post", "api_peer_answer", classroom.activity.pk, **answer, confidence=bad),
        teacher.api("patch", "api_assignment", week, reveal=bad),
        teacher.api("patch", "api_assignment", week, **{bad: 1}),
        teacher.api("patch", "api_member", student.member.pk, role=bad),
        teacher.api("post", "api_questions", stem="Why?", choices=[{"text": "A"}, {"text": "B", "correct": [bad]}]),
    ]
    assert [(reply.status_code, "not text" in reply.json()["detail"]) for reply in replies] == [(400, True)] * 5


def test_a_query_is_checked_too(classroom):
    assert classroom.teacher.get("api_members", q="a\0").status_code == 400


def test_an_emoji_is_a_pair_of_surrogates_and_is_text(classroom):
    classroom.teacher.api("patch", "api_assignment", classroom.assignment.pk, title="Ice 🧊")
    assert Assignment.objects.get().title == "Ice 🧊"


def test_endless_nesting_is_refused(classroom):
    reply = classroom.teacher.client.post(classroom.url("api_assignments"), "[" * 100_000, "application/json")
    assert reply.status_code == 400
