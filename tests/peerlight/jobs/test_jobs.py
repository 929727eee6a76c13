import os
import subprocess
import sys
import time
from datetime import timedelta
from pathlib import Path

import pytest
from django.urls import reverse
from django.utils import timezone
from pytest_django.asserts import assertContains

from peerlight.formats.errors import InputError
from peerlight.jobs import running
from peerlight.jobs.clock import keep_time
from peerlight.jobs.kinds import KINDS, JobKind
from peerlight.jobs.models import Job, StoredModel
from peerlight.jobs.queueing import enqueue, enqueue_all, retrain
from peerlight.jobs.running import revive_dead_jobs, run_job, run_waiting_jobs
from peerlight.jobs.store import VERSIONS_KEPT, activate_model, active_model, store_model
from tests.classroom import Classroom, make_user, signed_in
from tests.highlights.lesson import ICE, Lesson
from tests.servers import ROOT, manage, site_environment

pytestmark = pytest.mark.django_db


@pytest.fixture
def kind_that(monkeypatch):
    def register(function, **options):
        monkeypatch.setitem(KINDS.by_name, "test", JobKind("test", "Test job", "test", **options))
        monkeypatch.setattr(running, "import_string", lambda path: function)
        return KINDS["test"]

    return register


def fail_with(error):
    def run(job):
        raise error

    return run


def test_requests_share_one_run_and_a_second_delivery_does_nothing(kind_that):
    scopes = []
    kind = kind_that(lambda job: scopes.append(job.scope))
    first, second, other = enqueue(kind, 1), enqueue(kind, 1), enqueue(kind, 2)
    assert [run_job(job.pk) for job in (first, second, other)] == [True, False, True]
    assert scopes == ["1", "2"]


def test_a_request_during_a_run_waits_for_it(kind_that):
    overlapped = []
    kind = kind_that(lambda job: overlapped or overlapped.append(run_job(enqueue(kind).pk)))
    enqueue(kind)
    run_waiting_jobs()
    assert overlapped == [False]
    assert list(Job.objects.values_list("state", flat=True)) == ["done", "done"]


@pytest.mark.parametrize(("error", "runs"), [(RuntimeError("disk full"), 3), (InputError("bad file"), 1)])
def test_a_fault_is_retried_and_shown_but_bad_input_is_not_retried(kind_that, error, runs):
    enqueue(kind_that(fail_with(error)))
    run_waiting_jobs()
    assert Job.objects.filter(state="failed").count() == Job.objects.count() == runs
    assertContains(signed_in(make_user(is_superuser=True)).get(reverse("peerlight:jobs")), str(error))


def test_a_dead_workers_job_runs_again(kind_that):
    kind = kind_that(lambda job: None)
    for scope, silence in [("dead", 600), ("alive", 5)]:
        Job.objects.create(
            kind=kind.name, scope=scope, state="running", heartbeat_at=timezone.now() - timedelta(seconds=silence)
        )
    revive_dead_jobs()
    run_waiting_jobs()
    assert sorted(Job.objects.values_list("scope", "state")) == [
        ("alive", "running"),
        ("dead", "done"),
        ("dead", "failed"),
    ]


def test_work_wanted_now_does_not_wait_with_work_put_off(kind_that):
    kind = kind_that(lambda job: None)
    later, now = enqueue(kind, 1, wait_seconds=3600), enqueue(kind, 1)
    assert list(running.due_jobs()) == [now] != [later]


def test_a_periodic_job_is_always_queued_once(monkeypatch):
    monkeypatch.setitem(KINDS.by_name, "often", JobKind("often", "Often", "builtins.id", every_seconds=30))
    for _ in range(2):
        keep_time(), keep_time()
        run_waiting_jobs(["often"])
    assert list(Job.objects.filter(kind="often").values_list("state", flat=True)) == ["done", "done"]


def test_the_night_starts_once_a_day(classroom, settings):
    classroom.seed()
    settings.PEERLIGHT_NIGHTLY_HOUR = 0
    for _ in range(2):
        keep_time()
        run_waiting_jobs(["night", "refit_course"])
    assert (
        Job.objects.filter(kind="night").count() == Job.objects.filter(kind="refit_course", state="done").count() == 1
    )


def test_retrain_now_for_one_course_or_all(classroom):
    other = Classroom()
    classroom.seed(), other.seed()
    admin = signed_in(make_user(is_superuser=True))
    for course, expected in [(other.course.pk, [other]), ("", [classroom, other])]:
        admin.post(reverse("peerlight:jobs"), {"course": course})
        assert {job.scope for job in Job.objects.filter(kind="refit_course")} == {
            str(room.course.pk) for room in expected
        }


def test_models_are_promoted_rolled_back_and_pruned():
    first = store_model("m", 1, b"first", figures={}, promote=True)
    for _ in range(VERSIONS_KEPT + 2):
        rejected = store_model("m", 1, b"worse", figures={}, promote=False)
    assert (active_model("m", 1), StoredModel.objects.count()) == (first, VERSIONS_KEPT + 1)
    activate_model(rejected)
    assert active_model("m", 1).read() == b"worse"


def test_the_night_skips_what_has_not_changed_but_retrain_now_does_not(classroom):
    def night():
        Job.objects.filter(state="queued").delete()
        jobs = retrain(may_skip=True)
        run_waiting_jobs(["refit_course", "refit_comprehension"])
        done = Job.objects.filter(pk__in=[job.pk for job in jobs], state="done")
        return set(done.exclude(message__startswith="Nothing has changed").values_list("kind", flat=True))

    (first, _), lesson = classroom.seed(), Lesson(classroom)
    assert (night(), night()) == ({"refit_course", "refit_comprehension"}, set())
    first.page(), first.vote_for(first)
    assert "refit_course" in night()
    lesson.mark(first, ICE)
    assert "refit_comprehension" in night()
    unasked = enqueue(KINDS["refit_course"], classroom.course.pk, may_skip=True)
    (asked,) = (job for job in retrain() if job.kind == "refit_course")
    run_waiting_jobs(["refit_course"])
    assert [Job.objects.get(pk=job.pk).message[:7] for job in (unasked, asked)] == ["Nothing", "Mechani"]


def test_one_scopes_failure_stops_no_other_and_stays_out_of_the_log(kind_that, caplog):
    kind = kind_that(lambda job: job.scope == "good" or fail_with(ValueError("a student's words\0"))(job))
    enqueue(kind, "bad"), enqueue(kind, "good")
    run_waiting_jobs()
    assert Job.objects.get(state="done").scope == "good"
    assert "ValueError" in caplog.text and "words" not in caplog.text


def test_an_outage_is_waited_out_for_longer(kind_that):
    enqueue(kind_that(fail_with(PermissionError())))
    waits = []
    while job := Job.objects.filter(state="queued").first():
        waits.append(round((job.run_after - job.created_at).total_seconds()))
        run_job(job.pk)
    assert waits == [0, 0, 15, 30, 60, 120, 240, 480, 960, 1920, 3840]


def test_a_run_given_up_for_dead_stops_at_its_next_report(kind_that):
    def stall(job):
        Job.objects.update(heartbeat_at=timezone.now() - timedelta(hours=1))
        revive_dead_jobs()
        job.report(0.5)
        store_model("m", 1, b"stale", figures={}, promote=True)

    run_job(enqueue(kind_that(stall)).pk)
    assert (sorted(Job.objects.values_list("state", flat=True)), active_model("m", 1)) == (["failed", "queued"], None)


def test_the_night_prunes_old_jobs_and_half_written_models(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    kept = Path(store_model("m", 1, b"whole", figures={}, promote=True).file.path)
    abandoned, being_written = kept.with_name("abandoned"), kept.with_name("being-written")
    abandoned.touch(), being_written.touch()
    os.utime(abandoned, (0, 0)), os.utime(kept, (0, 0))
    Job.objects.create(kind="old", state="done", finished_at=timezone.now() - timedelta(days=31))
    run_job(enqueue(KINDS["night"]).pk)
    assert (set(kept.parent.iterdir()), Job.objects.get().kind) == ({kept, being_written}, "night")


def test_many_scopes_are_queued_in_one_query_and_join_what_already_waits(kind_that, django_assert_num_queries):
    kind = kind_that(lambda job: None)
    waiting = enqueue(kind, 2)
    with django_assert_num_queries(1):
        jobs = enqueue_all(kind, [3, 2, 1, 3])
    assert [job.scope for job in jobs] == ["1", "2", "3"] and jobs[1].pk == waiting.pk
    assert Job.objects.count() == 3


@pytest.mark.django_db(transaction=True)
def test_a_run_past_its_time_limit_fails_though_it_goes_on_reporting(kind_that):
    def never_end(job):
        for _ in range(3000):
            job.report(0.5)
            time.sleep(0.01)

    job = enqueue(kind_that(never_end, may_take=timedelta(milliseconds=50)))
    run_job(job.pk)
    assert "time limit" in Job.objects.get(pk=job.pk, state="failed").error
    assert Job.objects.get(state="queued").attempt == 2


HANGS = """
import threading
from datetime import timedelta
from peerlight.jobs import kinds, queueing, running

running.SECONDS_TO_STOP = 0.5
running.import_string = lambda path: lambda job: threading.Event().wait()
kind = kinds.KINDS.by_name["hangs"] = kinds.JobKind("hangs", "Hangs", "", may_take=timedelta(milliseconds=50))
running.run_job(queueing.enqueue(kind).pk)
"""


def test_a_worker_that_is_stuck_exits(tmp_path):
    environment = site_environment(tmp_path)
    manage(environment, "migrate")
    command = [sys.executable, ROOT / "manage.py", "shell", "-c", HANGS]
    worker = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=120)
    assert worker.returncode == 1 and "is stuck" in worker.stderr
