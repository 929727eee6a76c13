"""Running a job once, whoever asks and however often. Celery and the local runner both come here."""

import logging
import os
import threading
import traceback
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from typing import NamedTuple

from django.db import Error, IntegrityError, InterfaceError, OperationalError, connection, transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone, translation
from django.utils.module_loading import import_string
from django.utils.translation import gettext

from peerlight.conf import options
from peerlight.formats.errors import InputError
from peerlight.jobs.changes import inputs_digest, is_unchanged
from peerlight.jobs.kinds import ERRANDS, FAST, KINDS, NIGHTLY, kinds_on
from peerlight.jobs.models import Job, Superseded
from peerlight.jobs.queueing import dispatch, enqueue

logger = logging.getLogger(__name__)

HEARTBEAT_SECONDS = 5
# A class waits on the fast queue. The others run at low priority, so their heartbeats can be late.
PRESUMED_DEAD = {FAST: timedelta(seconds=30), ERRANDS: timedelta(seconds=60), NIGHTLY: timedelta(seconds=60)}
# How long a run that is past its time limit has to notice, before its process is ended.
SECONDS_TO_STOP = 30
MAX_ATTEMPTS = 3
# A full disk or an absent database is waited out for longer: about two hours in all.
OUTAGES = (OSError, OperationalError, InterfaceError)
MAX_ATTEMPTS_IN_OUTAGE = 11
RETRY_SECONDS = 15


class Failure(NamedTuple):
    error: str
    max_attempts: int


def due_jobs(queue: str | None = None) -> QuerySet[Job]:
    waiting = Job.objects.filter(state=Job.State.QUEUED, run_after__lte=timezone.now(), kind__in=kinds_on(queue))
    return waiting.order_by("run_after")


def run_job(job_id: int) -> bool:
    """False if it was not ours to run: taken already, or waiting for another run on the same scope."""
    if not _claim(job_id):
        return False
    job = Job.objects.get(pk=job_id)
    with _heartbeat(job_id), _time_limit(job), translation.override(job.language), suppress(Superseded):
        if failure := _try(job):
            _fail(job, failure)
        else:
            _running(job).update(
                state=Job.State.DONE, progress=1, inputs_digest=job.inputs_digest, finished_at=timezone.now()
            )
    # One that this run held back, and the next in line, whose message a broker may have lost.
    waiting = due_jobs(KINDS[job.kind].queue)
    if options.USE_CELERY:
        for follower in {*waiting.filter(kind=job.kind, scope=job.scope), *waiting[:1]}:
            dispatch(follower)
    return True


def run_waiting_jobs(kinds: Collection[str] = KINDS) -> None:
    """Here and now, without their short delays, along with any that they queue."""
    soon = timezone.now() + timedelta(minutes=1)
    waiting = Job.objects.filter(state=Job.State.QUEUED, kind__in=kinds, run_after__lt=soon).order_by("pk")
    while any(map(run_job, waiting.values_list("pk", flat=True))):
        pass


def revive_dead_jobs() -> None:
    for job in Job.objects.filter(state=Job.State.RUNNING):
        patience = PRESUMED_DEAD[KINDS[job.kind].queue if job.kind in KINDS else NIGHTLY]
        if job.heartbeat_at and job.heartbeat_at < timezone.now() - patience:
            _fail(
                job,
                Failure(gettext("The worker stopped in the middle of this job."), MAX_ATTEMPTS * (job.kind in KINDS)),
            )


def _claim(job_id: int) -> bool:
    now = timezone.now()
    try:
        with transaction.atomic():
            # Waiting on the unique index instead could deadlock with a failing run, which queues its next try.
            rival = Job.objects.filter(state=Job.State.RUNNING, kind=OuterRef("kind"), scope=OuterRef("scope"))
            waiting = Job.objects.filter(~Exists(rival), pk=job_id, state=Job.State.QUEUED)
            return bool(waiting.update(state=Job.State.RUNNING, queue_key=None, started_at=now, heartbeat_at=now))
    except IntegrityError:
        return False


def _try(job: Job) -> Failure | None:
    """The error is handed back as text, so that a fault in storing it cannot carry it into a log."""
    try:
        if KINDS[job.kind].inputs:
            job.report(0, gettext("Looking for changes"))
            job.inputs_digest = inputs_digest(job)
        if job.may_skip and is_unchanged(job):
            job.report(1, gettext("Nothing has changed since the last run"))
        else:
            import_string(KINDS[job.kind].function)(job)
    except InputError as error:
        return Failure(str(error), 1)
    except Exception as error:
        # The type only: an error's message can quote a student's text.
        logger.error("Job %s (%s) failed with %s.", job.pk, job.kind, type(error).__name__)
        return Failure(traceback.format_exc(), MAX_ATTEMPTS_IN_OUTAGE if isinstance(error, OUTAGES) else MAX_ATTEMPTS)
    return None


def _running(job: Job) -> QuerySet[Job]:
    return Job.objects.filter(pk=job.pk, state=Job.State.RUNNING)


@transaction.atomic
def _fail(job: Job, failure: Failure) -> None:
    error = failure.error.replace("\0", "").encode(errors="replace").decode()
    is_ours = _running(job).update(state=Job.State.FAILED, error=error, finished_at=timezone.now())
    if is_ours and job.attempt < failure.max_attempts:
        wait = RETRY_SECONDS * (2**job.attempt // 4)
        enqueue(KINDS[job.kind], job.scope, wait_seconds=wait, attempt=job.attempt + 1)


@contextmanager
def _heartbeat(job_id: int) -> Iterator[None]:
    finished = threading.Event()

    def beat() -> None:
        while not finished.wait(HEARTBEAT_SECONDS):
            with suppress(Error):
                Job.objects.filter(pk=job_id).update(heartbeat_at=timezone.now())
            connection.close()

    threading.Thread(target=beat, daemon=True).start()
    try:
        yield
    finally:
        finished.set()


@contextmanager
def _time_limit(job: Job) -> Iterator[None]:
    """Each step has its own thread, since a run that hangs inside a transaction would hold up the first."""
    limit = KINDS[job.kind].time_limit.total_seconds()
    timers = [threading.Timer(limit, _give_up, [job]), threading.Timer(limit + SECONDS_TO_STOP, _end_worker, [job])]
    for timer in timers:
        timer.daemon = True
        timer.start()
    try:
        yield
    finally:
        for timer in timers:
            timer.cancel()


def _give_up(job: Job) -> None:
    """The run stops at its next report of progress."""
    with suppress(Error), translation.override(job.language):
        error = gettext("It ran past its time limit of %(limit)s.") % {"limit": KINDS[job.kind].time_limit}
        _fail(job, Failure(error, MAX_ATTEMPTS))
    connection.close()


def _end_worker(job: Job) -> None:
    """Nothing else stops a thread that is stuck in a library or a socket. Whatever runs the worker starts another."""
    logger.error("Job %s (%s) is stuck, so its worker is stopping.", job.pk, job.kind)
    os._exit(1)
