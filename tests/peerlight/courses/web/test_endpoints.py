from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from peerlight.courses.models import AuditEntry
from tests.classroom import Classroom
from tests.peerlight.courses.term import finish, update


@pytest.mark.parametrize("role", ["student", "assistant"])
def test_only_teachers_write(classroom, role):
    person, week = classroom.enrol(role), classroom.assignment.pk
    finish(classroom.enrol(), classroom.right)
    section = classroom.course.sections.create(name="A").pk
    writes = [
        *(("patch", "api_course"), ("patch", "api_member", person.member.pk), ("post", "api_sections")),
        *(("delete", "api_section", section), ("post", "api_assignments"), ("patch", "api_assignment", week)),
        *(("delete", "api_assignment", week), ("post", "api_activities", week)),
    ]
    assert {person.api(*write, title="Mine").status_code for write in writes} == {404}
    assert person.client.post(reverse("peerlight:api_courses"), {}, content_type="application/json").status_code == 404
    assert not AuditEntry.objects.exists()


def test_another_courses_section_or_question_cannot_be_used(classroom):
    other, teacher = Classroom(), classroom.teacher
    section = other.course.sections.create(name="Theirs")
    assert teacher.api("patch", "api_member", classroom.enrol().member.pk, section=section.pk).status_code == 400
    assert (
        teacher.api("post", "api_activities", classroom.assignment.pk, questions=[other.question.pk]).status_code == 400
    )


def test_a_student_reads_no_instructions_before_it_opens(classroom):
    update(classroom, opens_at=timezone.now() + timedelta(days=1), instructions="Think of Newton")
    student = classroom.enrol()
    assert "Newton" not in student.get("api_assignment", classroom.assignment.pk).text
    assert student.get("api_activities", classroom.assignment.pk).json()["results"] == []
    assert "Newton" in classroom.teacher.get("api_assignment", classroom.assignment.pk).text


def test_options_and_an_absurd_id_are_refused_plainly(classroom):
    assert classroom.enrol().api("options", "api_consent").status_code == 405
    assert (
        classroom.teacher.api("post", "api_activities", classroom.assignment.pk, questions=[-(10**21)]).status_code
        == 400
    )
