import logging
import subprocess
import sys
from datetime import timedelta

import pytest
from axes.models import AccessAttempt
from django.contrib.auth.tokens import default_token_generator
from django.contrib.sessions.models import Session
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import OperationalError, connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone
from django.utils.http import urlsafe_base64_encode

from peerlight.courses.api_tokens.tokens import create_token
from peerlight.jobs.clock import START_NIGHT
from peerlight.jobs.models import Job
from peerlight.jobs.queueing import enqueue
from peerlight.jobs.running import run_waiting_jobs
from peerlight.lti.models import Column, LmsCourse, LmsMember, Platform, Score
from settings.accounts import signing_in
from settings.demo.accounts import open_accounts
from settings.operations import health, limits
from settings.operations.housekeeping import CLEAR_SESSIONS
from settings.operations.logs import Discreet
from tests import servers
from tests.classroom import make_user

pytestmark = pytest.mark.django_db


def raising(error):
    def fail(*args, **kwargs):
        raise error

    return fail


@pytest.fixture
def three_writes(settings, monkeypatch):
    settings.PEERLIGHT_WRITES_PER_MINUTE = 3
    monkeypatch.setattr(limits, "time", clock := type("Clock", (), {"now": 600, "time": lambda self: self.now})())
    return clock


def test_a_public_site_passes_the_deployment_checks(tmp_path):
    environment = servers.site_environment(tmp_path, PEERLIGHT_URL="https://peerlight.example.org")
    command = [sys.executable, servers.ROOT / "manage.py", "check", "--deploy", "--fail-level=WARNING"]
    checked = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert "no issues (0 silenced)" in checked.stdout, checked.stderr


def test_ready_only_while_the_database_answers(client, monkeypatch):
    assert client.get("/readyz").status_code == 200
    monkeypatch.setattr(health, "_database_problem", raising(OperationalError()))
    assert (client.get("/readyz").status_code, client.get("/healthz").status_code) == (503, 200)


def test_metrics_give_queue_age_the_last_good_night_and_grades_owed(classroom, client, settings):
    def read():
        lines = client.get("/metrics", headers={"Authorization": "Bearer right"}).text.splitlines()
        return {name.removeprefix("peerlight_"): int(n) for name, n in (x.split() for x in lines if x[0] != "#")}

    assert client.get("/metrics", headers={"Authorization": "Bearer "}).status_code == 401
    settings.PEERLIGHT_METRICS_TOKEN = "right"
    assert client.get("/metrics", headers={"Authorization": "Bearer wrong"}).status_code == 401
    student, _ = classroom.seed()
    tied = LmsCourse.objects.create(course=classroom.course, platform=Platform.objects.create())
    column = Column.objects.create(lms_course=tied, assignment=classroom.assignment)
    Score.objects.create(column=column, person=LmsMember.objects.create(member=student.member, lms_course=tied))
    enqueue(START_NIGHT, "today")
    run_waiting_jobs([START_NIGHT.name])
    Job.objects.filter(state="queued").update(run_after=timezone.now() - timedelta(seconds=100))
    figures = read()
    assert 100 <= figures['queue_age_seconds{queue="nightly"}'] < 200
    assert (figures['grades_undelivered{state="waiting"}'], figures["last_good_night_timestamp_seconds"]) == (1, 0)
    run_waiting_jobs()
    assert read()["last_good_night_timestamp_seconds"] == pytest.approx(timezone.now().timestamp(), abs=100)


def test_logs_hold_neither_a_token_nor_an_errors_words(classroom, caplog, monkeypatch):
    words, token = "what a student " + "wrote", classroom.course.invitations.get().token
    error = ValueError(words)
    error.__cause__ = KeyError(words)
    monkeypatch.setattr(signing_in, "open_invitations", raising(error))
    caplog.handler.setFormatter(Discreet())
    path = reverse("sign_up", args=[token])
    assert Client(raise_request_exception=False).get(path).status_code == 500
    assert Client(enforce_csrf_checks=True).post(path).status_code == 403
    Client().post(reverse("login"), {"username": words, "password": "x"})
    logging.getLogger("celery.app.trace").error("Task raised %s", repr(error), exc_info=error)
    for wanted in ("500 at /accounts/sign-up/<slug:token>/", "403 at", "in sign_up", "KeyError", "ValueError"):
        assert wanted in caplog.text
    assert token not in caplog.text and words not in caplog.text


def test_writes_are_limited_by_person_and_cost_no_query(classroom, three_writes, settings):
    eager, other = classroom.enrol(), classroom.enrol()

    def draft(student):
        return student.client.post(classroom.url("peer_draft", classroom.activity.pk), {"text": "Because"})

    assert [draft(eager).status_code for _ in range(4)] == [200, 200, 200, 429]
    assert (draft(eager)["Retry-After"], eager.page().status_code, draft(other).status_code) == ("60", 200, 200)
    three_writes.now += 60
    with CaptureQueriesContext(connection) as limited:
        assert draft(eager).status_code == 200
    queries = len(limited)
    settings.MIDDLEWARE = [name for name in settings.MIDDLEWARE if "WriteLimits" not in name]
    eager.client.handler.load_middleware()
    with CaptureQueriesContext(connection) as unlimited:
        draft(eager)
    assert queries == len(unlimited)


def test_an_address_has_a_classs_allowance_and_a_token_one_persons(client, three_writes):
    guessing = {"Authorization": "Bearer guess"}
    assert [client.post("/api/courses/", headers=guessing).status_code for _ in range(4)] == [401, 401, 401, 429]
    statuses = [client.post(reverse("login")).status_code for _ in range(28)]
    assert statuses == [200] * 27 + [429]
    assert client.post(reverse("login"), REMOTE_ADDR="192.0.2.9").status_code == 200


def test_a_large_body_is_refused_unread(classroom, client):
    def status(sender, path, megabytes, **options):
        return sender.post(path, {}, CONTENT_LENGTH=str(megabytes * 2**20), **options).status_code

    teacher, upload = classroom.teacher.client, classroom.url("preview_text")
    assert status(client, reverse("login"), 11) == status(teacher, upload, 311) == 413
    assert status(teacher, "/api/courses/", 11, content_type="application/json") == 413
    assert teacher.post(upload, {"file": SimpleUploadedFile("large", bytes(11 * 2**20))}).status_code == 200


@pytest.mark.parametrize(("proxies", "address"), [(0, "127.0.0.1"), (1, "192.0.2.2"), (5, "127.0.0.1")])
def test_sign_in_limits_go_by_the_address_that_our_proxy_saw(client, settings, proxies, address):
    settings.PEERLIGHT_PROXIES = proxies
    forwarded = {"X-Forwarded-For": "192.0.2.1, 192.0.2.2"}
    client.post(reverse("login"), {"username": "someone", "password": "wrong"}, headers=forwarded)
    assert AccessAttempt.objects.get().ip_address == address


def test_one_persons_wrong_passwords_lock_out_no_classmate(client):
    careless, classmate = make_user(), make_user()
    classmate.set_password("a long phrase")
    classmate.save()
    statuses = [client.post(reverse("login"), {"username": careless, "password": "x"}).status_code for _ in range(10)]
    assert statuses == [200] * 9 + [429]
    assert client.post(reverse("login"), {"username": classmate, "password": "a long phrase"}).status_code == 302


def test_no_token_or_new_password_opens_a_demo_account_on_a_real_site(client, settings):
    admin = open_accounts()[0]["admin"]
    bearer = {"Authorization": f"Bearer {create_token(admin, signing_in.BACKEND, 'script', 30)}"}
    settings.PEERLIGHT_DEMO = True
    assert client.get("/api/courses/", headers=bearer).status_code == 200
    settings.PEERLIGHT_DEMO = False
    assert client.get("/api/courses/", headers=bearer).status_code == 401
    link = [urlsafe_base64_encode(str(admin.pk).encode()), default_token_generator.make_token(admin)]
    form = client.get(reverse("new_password", args=link))["Location"]
    assert client.post(form, dict.fromkeys(["new_password1", "new_password2"], "a long phrase")).status_code == 302
    for page in ("login", "admin:login"):
        client.post(reverse(page), {"username": admin.username, "password": "a long phrase"})
    assert "_auth_user_id" not in client.session


def test_expired_sessions_are_cleared():
    for key, days in [("old", -1), ("live", 1)]:
        Session.objects.create(pk=key, expire_date=timezone.now() + timedelta(days=days))
    enqueue(CLEAR_SESSIONS)
    run_waiting_jobs()
    assert Session.objects.get().pk == "live"
