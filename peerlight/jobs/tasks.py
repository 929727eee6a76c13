"""Celery's two tasks. They bind to whichever Celery app the project has."""

import time

from celery import shared_task

from peerlight.jobs.clock import keep_time
from peerlight.jobs.kinds import QUEUES
from peerlight.jobs.queueing import RUN_JOB_TASK, dispatch
from peerlight.jobs.running import due_jobs, run_job
from peerlight.jobs.schedule import TICK_SECONDS

# Each run sends for the next in line, so a few restart a queue, and a long backlog does not flood the broker.
SENT_AGAIN = 20

_next_tick = 0.0


@shared_task(name=RUN_JOB_TASK, ignore_result=True)
def run_job_task(job_id: int) -> None:
    run_job(job_id)


@shared_task(name="peerlight.tick", ignore_result=True)
def tick() -> None:
    """Beat calls this often. It starts the night's work and sends again whatever a broker or a worker lost."""
    global _next_tick
    # Ticks pile up while no worker runs, and one of them is enough.
    if time.monotonic() < _next_tick:
        return
    _next_tick = time.monotonic() + TICK_SECONDS / 3
    keep_time()
    for queue in QUEUES.values():
        for job in due_jobs(queue)[:SENT_AGAIN]:
            dispatch(job)
