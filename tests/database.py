"""A pytest plug-in that picks the database before Django reads its settings."""

import os
import signal
from contextlib import ExitStack

import pytest

from tests import servers


def pytest_addoption(parser):
    parser.addoption(
        "--database",
        choices=["postgresql", "sqlite"],
        help="By default DATABASE_URL, else a throwaway PostgreSQL server where it is installed, else SQLite.",
    )
    parser.addoption("--only-database-tests", action="store_true", help="Those that either database could affect.")


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config):
    chosen = early_config.known_args_namespace.database
    if chosen == "sqlite":
        os.environ.pop("DATABASE_URL", None)
    elif "DATABASE_URL" not in os.environ and (chosen or servers.find_program("initdb")):
        # So that a run which is told to stop also stops its server.
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        stack = ExitStack()
        early_config.add_cleanup(stack.close)
        # Autovacuum sees only the empty tables between tests, and plans made for those take minutes on a test's rows.
        server = stack.enter_context(servers.postgres("fsync=off", "jit=off", "autovacuum=off"))
        # xdist's workers inherit it, and each makes its own database there.
        os.environ["DATABASE_URL"] = server.url


def pytest_collection_modifyitems(config, items):
    if config.option.only_database_tests:
        items[:] = filter(_uses_only_the_database, items)


def _uses_only_the_database(item):
    uses_it = {"db", "transactional_db"} & {*item.fixturenames} or item.get_closest_marker("django_db")
    return uses_it and "live_server" not in item.fixturenames
