"""The processes that make up a site, started together on one machine or singly by a service manager."""

import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from typing import NoReturn

from django.conf import settings

from peerlight.jobs.kinds import QUEUES

from ..data_folder import PACKAGE

ROLES = ("web", *QUEUES, "beat")
RESTART_PAUSE_SECONDS = 2
# Pages come first. The nightly worker is not at the very back, since it sometimes holds SQLite's write lock.
NICENESS = {"fast": 10, "errands": 12, "nightly": 15}
# Numerical libraries would otherwise each take every core.
ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "RAYON_NUM_THREADS"], "1")


@dataclass(frozen=True)
class Part:
    """What follows `python -m`. It runs in the folder that holds our packages, since it imports from there."""

    words: list[str]
    niceness: int = 0
    descriptors: tuple[int, ...] = ()

    def start(self) -> subprocess.Popen[bytes]:
        lower = None if sys.platform == "win32" else lambda: os.nice(self.niceness)
        return subprocess.Popen(
            self._command(), cwd=PACKAGE.parent, env=self._environment(), preexec_fn=lower, pass_fds=self.descriptors
        )

    def take_over(self) -> NoReturn:
        if sys.platform == "win32":
            sys.exit(self.start().wait())
        os.nice(self.niceness)
        os.chdir(PACKAGE.parent)
        os.execve(sys.executable, self._command(), self._environment())

    def _command(self) -> list[str]:
        return [sys.executable, "-m", *self.words]

    def _environment(self) -> dict[str, str]:
        # glibc would otherwise keep a heap for each thread, and a web server's large blocks from start-up.
        lean = {"MALLOC_ARENA_MAX": "1"} | ({"MALLOC_MMAP_THRESHOLD_": str(2**20)} if "gunicorn" in self.words else {})
        return ONE_THREAD | lean | dict(os.environ) | {"PEERLIGHT_DATA": str(settings.DATA)}


def site_parts(address: str) -> dict[str, Part]:
    parts = {"web": Part(_web_words(address))}
    if not settings.PEERLIGHT_USE_CELERY:
        return parts | {name: Part(["django", "run_jobs", f"--queue={name}"], NICENESS[name]) for name in QUEUES}
    celery = ["celery", f"--app={PACKAGE.name}.celery", "--quiet"]
    alone = ["--concurrency=1", "--without-mingle", "--without-gossip", "--without-heartbeat"]
    for name, queue in QUEUES.items():
        parts[name] = Part([*celery, "worker", f"--queues={queue}", f"--hostname={queue}@%h", *alone], NICENESS[name])
    return parts | {"beat": Part([*celery, "beat"])}


def web_on(listener: socket.socket) -> Part:
    """It takes over an open port, so that a browser which comes before it has started waits and is not refused."""
    if sys.platform == "win32":
        with listener:
            return Part(_web_words("{}:{}".format(*listener.getsockname())))
    return Part(_web_words(f"fd://{listener.fileno()}"), descriptors=(listener.fileno(),))


def _web_words(address: str) -> list[str]:
    application = f"{PACKAGE.name}.wsgi:application"
    if sys.platform == "win32":
        return ["waitress", f"--listen={address}", application]
    return [
        "gunicorn",
        f"--bind={address}",
        f"--workers={os.environ.get('WEB_CONCURRENCY', '2')}",
        "--threads=4",
        "--preload",
        "--log-level=error",
        "--graceful-timeout=5",
        "--no-control-socket",
        application,
    ]


def supervise(parts: list[Part]) -> None:
    """Restarts any that ends, until interrupted."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    running = [part.start() for part in parts]
    try:
        with suppress(KeyboardInterrupt):
            while True:
                time.sleep(RESTART_PAUSE_SECONDS)
                running = [
                    process if process.poll() is None else part.start()
                    for process, part in zip(running, parts, strict=True)
                ]
    finally:
        for process in running:
            process.terminate()
        deadline = time.monotonic() + 10
        for process in running:
            with suppress(subprocess.TimeoutExpired):
                process.wait(max(deadline - time.monotonic(), 0))
            process.kill()
