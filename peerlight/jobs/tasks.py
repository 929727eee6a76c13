"""Celery's two tasks. They bind to whichever Celery app the project has."""

from celery import shared_task

from peerlight.jobs.clock import keep_time
from peerlight.jobs.kinds import QUEUES
from peerlight.jobs.queueing import dispatch
from peerlight.jobs.running import due_jobs, run_job

# Each run sends for the next in line, so a few restart a queue, and a long backlog does not flood the broker.
SENT_AGAIN = 20


@shared_task(name="peerlight.run_job", ignore_result=True)
def run_job_task(job_id: int) -> None:
    run_job(job_id)


@shared_task(name="peerlight.tick", ignore_result=True)
def tick() -> None:
    """Beat calls this often. It starts the night's work and sends again whatever a broker or a worker lost."""
    keep_time()
    for queue in QUEUES.values():
        for job in due_jobs(queue)[:SENT_AGAIN]:
            dispatch(job)
