from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from peerlight.courses.models import Invitation
from peerlight.jobs.clock import keep_time
from peerlight.jobs.kinds import KINDS
from peerlight.jobs.models import Job, subjects_of
from peerlight.jobs.queueing import enqueue
from tests.classroom import Classroom, make_user, signed_in

JOBS, COURSES = reverse("peerlight:jobs"), reverse("peerlight:all_courses")


@pytest.fixture
def admin(db):
    return signed_in(make_user(is_superuser=True))


def test_a_site_with_no_accounts_says_how_to_become_its_admin(db, client):
    assert "no accounts yet" in client.get("/", follow=True).text
    make_user()
    assert "no accounts yet" not in client.get("/", follow=True).text


def test_jobs_are_named_with_running_ones_first_and_routine_ones_left_out(classroom, admin):
    Job.objects.all().delete()
    Job.objects.create(kind="refit_course", scope=classroom.course.pk, state="running", heartbeat_at=timezone.now())
    Job.objects.create(kind="refit_question", scope=classroom.question.pk, state="done")
    Job.objects.create(kind="reminders", state="failed")
    keep_time()
    shown = [(job.kind, name) for job, name in admin.get(JOBS).context["jobs"] if job.kind != "night"]
    question = classroom.question.title
    assert shown == [("refit_course", classroom.course.title), ("reminders", ""), ("refit_question", question)]
    assert "Rank question" not in admin.get(JOBS, {"state": "nightly"}).text
    assert "Send reminders" in admin.get(JOBS, {"state": "queued"}).text
    assert set(subjects_of([Job(kind=kind, scope="0") for kind in [*KINDS, "retired"]])) == {""}


def test_a_queue_that_no_worker_serves_is_pointed_out(admin):
    enqueue(KINDS["retrain_texts"], "physics")
    assert admin.get(JOBS).context["stalled"] == []
    Job.objects.update(run_after=timezone.now() - timedelta(minutes=5))
    assert "“nightly” queue" in admin.get(JOBS).text
    Job.objects.create(kind="retrain_texts", scope="biology", state="running", heartbeat_at=timezone.now())
    assert admin.get(JOBS).context["stalled"] == []


def test_the_admin_finds_a_course_and_withdraws_a_teachers_link(classroom, admin):
    classroom.enrol(), classroom.enrol("assistant")
    other = Classroom().course
    other.title = "Optics"
    other.save()
    page = admin.get(COURSES, {"q": classroom.course.title[1:4]})
    assert page.context["courses"] == [(classroom.course, 1)]
    assert classroom.teacher.member.name in page.text

    admin.post(COURSES)
    token = Invitation.objects.get(course=None).token
    assert token in admin.get(COURSES).text
    admin.post(COURSES, {"withdraw": token})
    assert not Invitation.objects.filter(course=None).exists()
