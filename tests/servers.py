"""Real programs for tests and benchmarks, each on a free loopback port and stopped afterwards."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def find_program(name):
    debian = os.pathsep.join(map(str, sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)))
    return shutil.which(name, path=debian) or shutil.which(name)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def wait_for(condition, what, seconds=180):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Gave up waiting for {what}.")
        time.sleep(0.1)
    return result


def is_listening(port):
    with suppress(OSError), socket.create_connection(("127.0.0.1", port), timeout=1):
        return True
    return False


@contextmanager
def running(command, stop=signal.SIGTERM, **options):
    process = subprocess.Popen(command, start_new_session=True, **options)
    try:
        yield process
    finally:
        process.send_signal(stop)
        with suppress(subprocess.TimeoutExpired):
            process.wait(20)
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


@contextmanager
def redis():
    port = free_port()
    with running(
        [find_program("redis-server"), "--bind", "127.0.0.1", "--port", str(port), "--save", ""],
        stdout=subprocess.DEVNULL,
    ):
        wait_for(lambda: is_listening(port), "Redis")
        yield f"redis://127.0.0.1:{port}/0"


@contextmanager
def postgres():
    # PostgreSQL refuses to run as root.
    owner = {"user": "nobody"} if os.geteuid() == 0 else {}
    with tempfile.TemporaryDirectory(prefix="peerlight-postgres-") as folder:
        if owner:
            shutil.chown(folder, **owner)
        quietly = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, "cwd": folder, **owner}
        subprocess.run(
            [find_program("initdb"), "-D", folder, "-U", "peerlight", "-A", "trust", "-E", "UTF8", "--no-sync"],
            check=True,
            **quietly,
        )
        port = str(free_port())
        with running(
            [find_program("postgres"), "-D", folder, "-h", "127.0.0.1", "-p", port, "-k", folder],
            signal.SIGINT,
            **quietly,
        ):
            wait_for(
                lambda: (
                    subprocess.run([find_program("pg_isready"), "-q", "-h", "127.0.0.1", "-p", port]).returncode == 0
                ),
                "PostgreSQL",
            )
            yield f"postgres://peerlight@127.0.0.1:{port}/postgres"


def site_environment(data, **variables):
    inherited = {
        name: value for name, value in os.environ.items() if name not in ("DJANGO_SETTINGS_MODULE", "DATABASE_URL")
    }
    return inherited | {"PEERLIGHT_DATA": str(data), "PEERLIGHT_ENCODER": "", **variables}


def manage(environment, *words):
    command = [sys.executable, str(ROOT / "manage.py"), *words]
    return subprocess.run(command, env=environment, check=True, stdout=subprocess.PIPE, text=True).stdout


@contextmanager
def site(environment, word="serve"):
    """Yields its address and what it printed on starting."""
    port = free_port()
    with (
        tempfile.NamedTemporaryFile("w+") as printed,
        running(
            [sys.executable, str(ROOT / "manage.py"), word, f"--port={port}"], env=environment, stdout=printed
        ) as process,
    ):
        wait_for(lambda: process.poll() is not None or is_listening(port), "the site")
        assert process.poll() is None, "The site stopped while starting."
        yield f"http://127.0.0.1:{port}", Path(printed.name).read_text()
