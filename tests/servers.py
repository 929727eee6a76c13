"""Real programs for tests and benchmarks, each on a free loopback port and stopped afterwards."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import closing, contextmanager, suppress
from http.client import HTTPConnection
from pathlib import Path

import psutil

ROOT = Path(__file__).resolve().parents[1]
# Never inherited, so that a developer's own site is safe from the tests.
SITE_VARIABLES = (
    "DJANGO_SETTINGS_MODULE",
    "DJANGO_ALLOW_ASYNC_UNSAFE",
    "DATABASE_URL",
    "REDIS_URL",
    "EMAIL_URL",
    "PEERLIGHT_URL",
    "PEERLIGHT_S3_BUCKET",
)


def find_program(name):
    debian = os.pathsep.join(map(str, sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)))
    return shutil.which(name, path=debian) or shutil.which(name)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def wait_for(condition, what, seconds=180, step=0.1):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Gave up waiting for {what}.")
        time.sleep(step)
    return result


def is_listening(port):
    with suppress(OSError), socket.create_connection(("127.0.0.1", port), timeout=1):
        return True
    return False


class Server:
    """Runs while its `with` block does. It can be killed and started again on the same port and folder."""

    def __init__(self, url, command, is_ready, stop=signal.SIGTERM, **options):
        self.url, self.command, self.is_ready, self.stop, self.options = url, command, is_ready, stop, options

    def start(self):
        self.process = subprocess.Popen(self.command, start_new_session=True, **self.options)
        wait_for(lambda: self.process.poll() is not None or self.is_ready(), self.command[0])
        assert self.process.poll() is None, f"{self.command} stopped while starting."

    def descendants(self):
        return psutil.Process(self.process.pid).children(recursive=True)

    def kill(self):
        """As a crash would. PostgreSQL's children leave its process group, so they are killed one by one."""
        children = self.descendants() if self.process.poll() is None else []
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        for child in children:
            with suppress(psutil.NoSuchProcess):
                child.kill()
        self.process.wait()

    def __enter__(self):
        try:
            self.start()
        except BaseException:
            self.kill()
            raise
        return self

    def __exit__(self, *error):
        self.process.send_signal(self.stop)
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(20)
        self.kill()


def has_postgres_and_redis():
    return all(map(find_program, ["initdb", "redis-server"]))


def redis():
    """It saves nothing, so it comes back from a kill with its messages lost."""
    port = free_port()
    command = [find_program("redis-server"), "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
    return Server(f"redis://127.0.0.1:{port}/0", command, lambda: is_listening(port), stdout=subprocess.DEVNULL)


@contextmanager
def postgres(*settings):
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
        options = [f"--{setting}" for setting in settings]
        ask = [find_program("pg_isready"), "-q", "-h", "127.0.0.1", "-p", port]
        with Server(
            f"postgres://peerlight@127.0.0.1:{port}/postgres",
            [find_program("postgres"), "-D", folder, "-h", "127.0.0.1", "-p", port, "-k", folder, *options],
            lambda: subprocess.run(ask).returncode == 0,
            signal.SIGINT,
            **quietly,
        ) as server:
            yield server


def site_environment(data, **variables):
    inherited = {name: value for name, value in os.environ.items() if name not in SITE_VARIABLES}
    return inherited | {"PEERLIGHT_DATA": str(data), "PEERLIGHT_ENCODER": "", **variables}


def manage(environment, *words):
    command = [sys.executable, str(ROOT / "manage.py"), *words]
    return subprocess.run(command, env=environment, check=True, stdout=subprocess.PIPE, text=True).stdout


def site_server(environment, *words, **options):
    port = free_port()
    command = [sys.executable, str(ROOT / "manage.py"), *(words or ["serve"]), f"--port={port}"]
    options = {"env": environment, "stdout": subprocess.DEVNULL} | options
    return Server(f"http://127.0.0.1:{port}", command, lambda: _answers(port), **options)


def _answers(port):
    with suppress(OSError), closing(HTTPConnection("127.0.0.1", port, timeout=5)) as connection:
        connection.request("GET", "/healthz")
        return connection.getresponse().status == 200
    return False
