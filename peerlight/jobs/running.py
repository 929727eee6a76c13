"""Running a job once, whoever asks and however often. Celery and the local runner both come here."""

import logging
import threading
import traceback
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta

from django.db import DatabaseError, IntegrityError, connection, transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.module_loading import import_string

from peerlight.formats.errors import InputError
from peerlight.jobs.kinds import KINDS
from peerlight.jobs.models import Job
from peerlight.jobs.queueing import dispatch, enqueue

logger = logging.getLogger(__name__)

HEARTBEAT_SECONDS = 10
PRESUMED_DEAD = timedelta(seconds=90)
MAX_ATTEMPTS = 3
RETRY_SECONDS = 15


def due_jobs() -> QuerySet[Job]:
    return Job.objects.filter(state=Job.State.QUEUED, run_after__lte=timezone.now(), kind__in=KINDS).order_by(
        "run_after"
    )


def run_job(job_id: int) -> bool:
    """False if it was not ours to run: taken already, or waiting for another run on the same scope."""
    if not _claim(job_id):
        return False
    job = Job.objects.get(pk=job_id)
    try:
        with _heartbeat(job_id):
            import_string(KINDS[job.kind].function)(job)
    except InputError as error:
        _fail(job, str(error), retry=False)
    except Exception as error:
        # The type only: an error's message can quote a student's text.
        logger.error("Job %s (%s) failed with %s.", job.pk, job.kind, type(error).__name__)
        _fail(job, traceback.format_exc(), retry=True)
    else:
        Job.objects.filter(pk=job_id).update(state=Job.State.DONE, progress=1, finished_at=timezone.now())
    for held_back in due_jobs().filter(kind=job.kind, scope=job.scope):
        dispatch(held_back)
    return True


def run_waiting_jobs(kinds: Collection[str] = KINDS) -> None:
    """Here and now, without their short delays, along with any that they queue."""
    soon = timezone.now() + timedelta(minutes=1)
    waiting = Job.objects.filter(state=Job.State.QUEUED, kind__in=kinds, run_after__lt=soon).order_by("pk")
    while any(map(run_job, waiting.values_list("pk", flat=True))):
        pass


def revive_dead_jobs() -> None:
    for job in Job.objects.filter(state=Job.State.RUNNING, heartbeat_at__lt=timezone.now() - PRESUMED_DEAD):
        _fail(job, "The worker stopped in the middle of this job.", retry=job.kind in KINDS)


def _claim(job_id: int) -> bool:
    now = timezone.now()
    try:
        with transaction.atomic():
            waiting = Job.objects.filter(pk=job_id, state=Job.State.QUEUED)
            return bool(waiting.update(state=Job.State.RUNNING, queue_key=None, started_at=now, heartbeat_at=now))
    except IntegrityError:
        return False


@transaction.atomic
def _fail(job: Job, error: str, *, retry: bool) -> None:
    running = Job.objects.filter(pk=job.pk, state=Job.State.RUNNING)
    if (
        running.update(state=Job.State.FAILED, error=error, finished_at=timezone.now())
        and retry
        and job.attempt < MAX_ATTEMPTS
    ):
        enqueue(KINDS[job.kind], job.scope, wait_seconds=RETRY_SECONDS * (job.attempt - 1), attempt=job.attempt + 1)


@contextmanager
def _heartbeat(job_id: int) -> Iterator[None]:
    finished = threading.Event()

    def beat() -> None:
        while not finished.wait(HEARTBEAT_SECONDS):
            with suppress(DatabaseError):
                Job.objects.filter(pk=job_id).update(heartbeat_at=timezone.now())
            connection.close()

    threading.Thread(target=beat, daemon=True).start()
    try:
        yield
    finally:
        finished.set()
