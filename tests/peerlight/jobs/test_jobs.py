from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone
from pytest_django.asserts import assertContains

from peerlight.formats.errors import InputError
from peerlight.jobs import running
from peerlight.jobs.clock import keep_time
from peerlight.jobs.kinds import KINDS, JobKind
from peerlight.jobs.models import Job, StoredModel
from peerlight.jobs.queueing import enqueue
from peerlight.jobs.running import revive_dead_jobs, run_job, run_waiting_jobs
from peerlight.jobs.store import VERSIONS_KEPT, activate_model, active_model, store_model
from tests.classroom import Classroom, make_user, signed_in

pytestmark = pytest.mark.django_db


@pytest.fixture
def kind_that(monkeypatch):
    def register(function):
        monkeypatch.setitem(KINDS, "test", JobKind("test", "Test job", "test"))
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
    monkeypatch.setitem(KINDS, "often", JobKind("often", "Often", "builtins.id", every_seconds=30))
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
