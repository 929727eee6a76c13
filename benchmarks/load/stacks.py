"""A site's database and broker, for a benchmark that runs in a process of its own."""

import multiprocessing
import os
import tempfile
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack

import django
import psutil
from django.core.management import call_command
from django.db import connection
from django.utils.module_loading import import_string

from benchmarks.report import Report
from peerlight.ml.encoder import DEFAULT_ENCODER
from tests import servers

# This process's PostgreSQL and Redis, by the name of their variable.
RUNNING: dict[str, servers.Server] = {}


def run_apart(report: Report, function: str, *arguments: object, postgres: bool) -> None:
    """Apart, because a Django process keeps the database that it starts with. `function` is a dotted path."""
    if postgres and not servers.has_postgres_and_redis():
        report.missed.append(f"{function} could not run: it needs PostgreSQL and Redis installed")
        return
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        report.missed += pool.submit(_run_here, function, arguments, postgres).result()


def _run_here(function: str, arguments: tuple[object, ...], postgres: bool) -> list[str]:
    with ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="peerlight-benchmark-"))
        if postgres:
            RUNNING["DATABASE_URL"] = stack.enter_context(servers.postgres())
            RUNNING["REDIS_URL"] = stack.enter_context(servers.redis())
        environment = servers.site_environment(
            folder,
            DJANGO_SETTINGS_MODULE="settings.base",
            PEERLIGHT_ENCODER=DEFAULT_ENCODER,
            PYTHONWARNINGS="ignore:You're running the worker",
            # An hour that never comes, so that nightly work runs only when a benchmark asks for it.
            PEERLIGHT_NIGHTLY_HOUR="24",
            **{name: server.url for name, server in RUNNING.items()},
        )
        os.environ.clear()
        os.environ.update(environment)
        django.setup()
        call_command("migrate", verbosity=0)
        stack.callback(connection.close)
        import_string(function)(report := Report(), *arguments)
    return report.missed


def processes_of(site: servers.Server, word: str) -> list[psutil.Process]:
    """Those whose command holds `word`. A parent comes before its children."""
    alive = (process for process in site.descendants() if process.status() != psutil.STATUS_ZOMBIE)
    return [process for process in alive if word in " ".join(process.cmdline())]


def analyse() -> None:
    """After a bulk load, as autovacuum would have done while a real class built up."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("VACUUM ANALYZE")
