"""Celery's two tasks. They bind to whichever Celery app the project has."""

from celery import shared_task

from peerlight.jobs.clock import keep_time
from peerlight.jobs.queueing import dispatch
from peerlight.jobs.running import due_jobs, run_job


@shared_task(name="peerlight.run_job", ignore_result=True)
def run_job_task(job_id: int) -> None:
    run_job(job_id)


@shared_task(name="peerlight.tick", ignore_result=True)
def tick() -> None:
    """Beat calls this often. It starts the night's work and sends again whatever a broker or a worker lost."""
    keep_time()
    for job in due_jobs():
        dispatch(job)
