from datetime import timedelta
from types import SimpleNamespace

import pytest
from django.utils import timezone

from peerlight.jobs.running import due_jobs, run_job
from peerlight.lti.messages import keys
from tests.peerlight.lti.lms import Lms, rsa_key
from tests.peerlight.lti.school import School


@pytest.fixture
def make_lms():
    started = []
    yield lambda: started.append(Lms()) or started[-1]
    for lms in started:
        lms.stop()


@pytest.fixture
def lms(make_lms):
    return make_lms()


@pytest.fixture(autouse=True)
def reuse_keys(monkeypatch):
    """Making an RSA key for each test would take most of their time."""
    names = iter(range(100))
    monkeypatch.setattr(keys, "rsa", SimpleNamespace(generate_private_key=lambda *size: rsa_key(next(names))))


@pytest.fixture
def school(db, lms):
    return School(lms)


class Clock:
    """Django's clock, which the test moves. Jobs run when they are due, as under a worker."""

    def __init__(self):
        self.now = timezone.now()

    def wait(self, seconds, step=1):
        for _ in range(0, seconds, step):
            self.now += timedelta(seconds=step)
            while any(map(run_job, due_jobs().filter(kind__startswith="lti").values_list("pk", flat=True))):
                pass


@pytest.fixture
def clock(monkeypatch):
    clock = Clock()
    monkeypatch.setattr(timezone, "now", lambda: clock.now)
    return clock
