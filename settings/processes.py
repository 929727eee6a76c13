"""The processes that make up a site on one machine, started and stopped together."""

import os
import signal
import subprocess
import sys
import time
from contextlib import suppress

from django.conf import settings

from peerlight.jobs.kinds import FAST, NIGHTLY

from .data_folder import PACKAGE

RESTART_PAUSE_SECONDS = 2


def web_command(host: str, port: int) -> list[str]:
    application = f"{__package__}.wsgi:application"
    if sys.platform == "win32":
        return ["waitress", f"--listen={host}:{port}", application]
    workers = os.environ.get("WEB_CONCURRENCY", "2")
    return [
        "gunicorn",
        f"--bind={host}:{port}",
        f"--workers={workers}",
        "--threads=4",
        "--preload",
        "--log-level=warning",
        "--graceful-timeout=5",
        "--no-control-socket",
        application,
    ]


def worker_commands() -> list[list[str]]:
    if not settings.PEERLIGHT_USE_CELERY:
        return [["django", "run_jobs", f"--queue={queue}"] for queue in ("fast", "nightly")]
    celery = ["celery", f"--app={__package__}.celery", "--quiet"]
    workers = [
        [*celery, "worker", f"--queues={queue}", f"--hostname={queue}@%h", "--concurrency=1"]
        for queue in (FAST, NIGHTLY)
    ]
    return [*workers, [*celery, "beat"]]


def supervise(commands: list[list[str]]) -> None:
    """Runs each `python -m` command, restarting any that ends, until interrupted."""

    def start(command: list[str]) -> subprocess.Popen[bytes]:
        # From the folder that holds our packages, since `python -m` imports from where it starts.
        return subprocess.Popen(
            [sys.executable, "-m", *command],
            cwd=PACKAGE.parent,
            env=os.environ | {"PEERLIGHT_DATA": str(settings.DATA)},
        )

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    running = [start(command) for command in commands]
    try:
        with suppress(KeyboardInterrupt):
            while True:
                time.sleep(RESTART_PAUSE_SECONDS)
                running = [
                    process if process.poll() is None else start(command)
                    for process, command in zip(running, commands, strict=True)
                ]
    finally:
        for process in running:
            process.terminate()
        for process in running:
            with suppress(subprocess.TimeoutExpired):
                process.wait(10)
            process.kill()
