import time
from argparse import ArgumentParser
from typing import Any

from django.db import InterfaceError, OperationalError, close_old_connections, connection

from peerlight.commands import PeerlightCommand
from peerlight.jobs.clock import keep_time
from peerlight.jobs.kinds import QUEUES, kinds_on
from peerlight.jobs.running import due_jobs, run_job, run_waiting_jobs
from peerlight.jobs.schedule import TICK_SECONDS

POLL_SECONDS = 0.25


class Command(PeerlightCommand):
    help = "Runs background jobs straight from the database, for a site without Celery."
    runs_until_stopped = True

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--queue", choices=QUEUES, help="all of them when left out")
        parser.add_argument("--until-idle", action="store_true", help="run what is waiting, then stop")

    def handle(self, *args: str, queue: str | None, until_idle: bool, **options: Any) -> None:
        kinds = kinds_on(QUEUES.get(queue or ""))
        if until_idle:
            return run_waiting_jobs(kinds)
        next_tick = 0.0
        while True:
            try:
                if time.monotonic() >= next_tick and queue in (None, "fast"):
                    keep_time()
                    next_tick = time.monotonic() + TICK_SECONDS
                if not any(map(run_job, list(due_jobs().filter(kind__in=kinds).values_list("pk", flat=True)[:20]))):
                    time.sleep(POLL_SECONDS)
                close_old_connections()
            except (OperationalError, InterfaceError):
                self.tell("The database is unreachable. Trying again.")
                connection.close()
                time.sleep(2)
