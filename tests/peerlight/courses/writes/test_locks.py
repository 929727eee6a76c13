"""The order of locks. tests/races shows what it prevents."""

import pytest

from peerlight.courses.writes.locks import LockOrderError, hold_course, share_course
from peerlight.jobs.models import Job
from peerlight.jobs.queueing import enqueue
from tmpi_curation.kinds import REFIT_QUESTION

pytestmark = pytest.mark.django_db


def take(course_id, lane):
    return share_course(course_id, lane) if lane else hold_course(course_id)


@pytest.mark.parametrize("then", [(2, None), (2, "another"), (1, None), (1, "own")])
def test_a_lock_that_could_deadlock_is_refused(then):
    with share_course(2, "own"), pytest.raises(LockOrderError), take(*then):
        pass


def test_jobs_are_stored_as_the_outermost_block_ends():
    with hold_course(1):
        with share_course(1, "own"), hold_course(2):
            job = enqueue(REFIT_QUESTION, 7)
        enqueue(REFIT_QUESTION, 7)
        assert not Job.objects.exists()
    assert Job.objects.get() == job


def test_a_block_that_fails_queues_nothing():
    @hold_course(1)
    def fail():
        enqueue(REFIT_QUESTION, 7)
        raise ZeroDivisionError

    with pytest.raises(ZeroDivisionError):
        fail()
    enqueue(REFIT_QUESTION, 8)
    assert Job.objects.get().scope == "8"
