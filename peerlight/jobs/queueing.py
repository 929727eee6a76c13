"""Asking for work. The job's row is the record; a Celery message only says that it is worth a look."""

import logging
import time
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import timedelta
from functools import partial

from django.db import transaction
from django.utils import timezone

from peerlight.conf import options
from peerlight.jobs.kinds import KINDS, JobKind
from peerlight.jobs.models import Job
from peerlight.jobs.schedule import TICK_SECONDS

logger = logging.getLogger(__name__)

RUN_JOB_TASK = "peerlight.run_job"
BROKER_PAUSE_SECONDS = 5

_announced: deque[int] = deque(maxlen=100)
_broker_paused_until = 0.0
# By queue key, the jobs that `queueing_last` has yet to store.
_held_back: ContextVar[dict[str, Job] | None] = ContextVar("peerlight_jobs", default=None)


def enqueue(
    kind: JobKind, scope: object = "", *, wait_seconds: float | None = None, attempt: int = 1, may_skip: bool = False
) -> Job:
    """Call it in the transaction that makes the work: under a course's lock, or else as the last write.

    Updating the waiting row locks it until that transaction commits, so a worker cannot take the job and miss the work.
    """
    return enqueue_all(kind, [scope], wait_seconds=wait_seconds, attempt=attempt, may_skip=may_skip)[0]


def enqueue_all(
    kind: JobKind,
    scopes: Iterable[object],
    *,
    wait_seconds: float | None = None,
    attempt: int = 1,
    may_skip: bool = False,
) -> list[Job]:
    """In one query and one message, since each run sends for the next in line."""
    wait = kind.delay_seconds if wait_seconds is None else wait_seconds
    run_after = timezone.now() + timedelta(seconds=wait)
    # A job put off until later has a key of its own, or work that is wanted now would wait along with it.
    slot = f"@{run_after.timestamp() // TICK_SECONDS:.0f}" if wait_seconds else ""
    jobs = {}
    for scope in map(str, scopes):
        key = f"{kind.name}:{scope}{slot}{'?' * may_skip}"
        jobs[key] = Job(
            kind=kind.name, scope=scope, queue_key=key, attempt=attempt, may_skip=may_skip, run_after=run_after
        )
    if (held_back := _held_back.get()) is not None:
        return [held_back.setdefault(key, job) for key, job in jobs.items()]
    return _store(jobs)


@contextmanager
def queueing_last() -> Iterator[None]:
    """Use it inside a transaction. The block's jobs get their rows as it ends, after every other lock."""
    if _held_back.get() is not None:
        yield
        return
    jobs: dict[str, Job] = {}
    token = _held_back.set(jobs)
    try:
        yield
    finally:
        _held_back.reset(token)
    if not transaction.get_rollback():
        _store(jobs)


def _store(by_key: dict[str, Job]) -> list[Job]:
    # In one order, so that two transactions cannot each hold a row that the other needs.
    jobs = [by_key[key] for key in sorted(by_key)]
    Job.objects.bulk_create(jobs, update_conflicts=True, unique_fields=["queue_key"], update_fields=["state"])
    soon = timezone.now() + timedelta(seconds=TICK_SECONDS)
    for first in {job.kind: job for job in reversed(jobs) if job.run_after <= soon}.values():
        transaction.on_commit(partial(_announce, first))
    return jobs


def _announce(job: Job) -> None:
    """A burst of votes lands on one row, which needs one message."""
    if job.pk not in _announced:
        _announced.append(job.pk)
        dispatch(job)


def dispatch(job: Job) -> None:
    global _broker_paused_until
    if not options.USE_CELERY or time.monotonic() < _broker_paused_until:
        return
    from celery import signature
    from kombu.exceptions import OperationalError

    try:
        signature(RUN_JOB_TASK, [job.pk], ignore_result=True).apply_async(
            queue=KINDS[job.kind].queue, eta=job.run_after, retry=False
        )
    except OperationalError:
        # So that a broker which hangs costs one request its timeout, and not every request.
        _broker_paused_until = time.monotonic() + BROKER_PAUSE_SECONDS
        logger.warning("The broker is unreachable; job %s will be sent again later.", job.pk)


def retrain(course_id: int | None = None, *, may_skip: bool = False) -> list[Job]:
    """Queue what runs each night, for one course or for all."""
    return [
        enqueue(kind, scope, may_skip=may_skip)
        for kind in KINDS.values()
        if kind.retraining_scopes
        for scope in kind.retraining_scopes(course_id)
    ]
