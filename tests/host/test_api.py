from datetime import timedelta

import pytest
from django.core.exceptions import ValidationError
from django.template import RequestContext, Template
from django.utils import timezone

from peerlight import api
from peerlight.courses.assignments.arranging import regrade
from peerlight.courses.models import Assignment
from peerlight.jobs.models import Job
from peerlight.jobs.running import run_job, run_waiting_jobs
from tests.classroom import RIGHT_TEXTS, make_user


def roles(course):
    return {member.user: member.role for member in course.members.filter(is_active=True)}


def test_a_course_is_made_then_updated_and_bad_values_are_refused(db):
    course = api.sync_course(None, title="Mechanics")
    assert api.sync_course(course.pk, title="Optics", time_zone="Europe/Paris") == course
    for bad in ({"title": ""}, {"title": "Optics", "time_zone": "Paris"}):
        with pytest.raises(ValidationError):
            api.sync_course(course.pk, **bad)
    course.refresh_from_db()
    assert (course.title, course.time_zone) == ("Optics", "Europe/Paris")


def test_enrolments_follow_the_host_and_work_survives_leaving(classroom, django_assert_max_num_queries):
    course, leaver = classroom.course, classroom.answered(classroom.right, RIGHT_TEXTS[0])
    teacher, *students = (make_user() for _ in range(30))
    with django_assert_max_num_queries(11):
        api.sync_enrolments(course, students=[teacher, *students], teachers=[teacher])
    assert roles(course) == dict.fromkeys(students, "student") | {teacher: "teacher"}
    assert leaver.page().status_code == 404
    assert api.enrol(course, leaver.member.user) == leaver.member
    assert [grade.percent for grade in api.get_grades(classroom.assignment, [leaver.member.pk])] == [25]
    api.enrol(course, students[0], api.Role.ASSISTANT)
    api.unenrol(course, students[1])
    assert (roles(course)[students[0]], students[1] in roles(course), len(roles(course))) == ("assistant", False, 30)
    with pytest.raises(ValueError, match="dean"):
        api.enrol(course, teacher, "dean")


def test_a_held_grade_is_announced_when_the_key_is_shown(classroom):
    heard = []

    def listen(grades, **kwargs):
        heard.extend(grade.percent for grade in grades)

    regrade(classroom.assignment)
    assert not Job.objects.filter(kind="announce_grades").exists()
    api.grades_ready.connect(listen)
    try:
        Assignment.objects.update(reveal="due", due_at=timezone.now() + timedelta(hours=1))
        classroom.answered(classroom.right, RIGHT_TEXTS[0]).act("finish")
        run_waiting_jobs(["announce_grades"])
        assert heard == []
        Assignment.objects.update(grace_minutes=0, due_at=timezone.now())
        run_job(Job.objects.get(kind="announce_grades", state="queued").pk)
    finally:
        api.grades_ready.disconnect(listen)
    assert heard == [100]


def test_grades_are_announced_again_for_a_student_who_comes_back(classroom):
    heard, student = [], classroom.answered(classroom.right, RIGHT_TEXTS[0]).member

    def listen(grades, **kwargs):
        heard.extend((grade.member, grade.percent) for grade in grades)

    api.unenrol(classroom.course, student.user)
    api.grades_ready.connect(listen)
    try:
        api.enrol(classroom.course, student.user)
        run_waiting_jobs(["announce_grades"])
    finally:
        api.grades_ready.disconnect(listen)
    assert heard == [(student, 25)]


def test_an_assignment_is_embedded_only_for_those_who_may_open_it(classroom, rf):
    request = rf.get("/")
    request.user = classroom.enrol().member.user
    template = Template("{% load peerlight_embed %}{% peerlight_assignment it %}")

    def render(it):
        return template.render(RequestContext(request, {"it": it}))

    assert f'src="{classroom.assignment.get_absolute_url()}"' in render(classroom.assignment)
    Assignment.objects.update(is_published=False)
    assert all("not open to you" in render(it) for it in (classroom.assignment.pk, "", 999))


def test_a_teacher_whom_the_host_demotes_is_remembered_as_one(classroom):
    """Their successor could otherwise make a link to reset their password."""
    former = classroom.teacher.member.user
    assert api.enrol(classroom.course, former, "student").has_taught
