"""Tables in the shape that an earlier version gave them, so that its rows fit and the usual migrations upgrade them."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Any

from django.apps import apps
from django.core.management import call_command
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor

from . import tables


def known_migrations() -> set[str]:
    return {str(migration) for migration, _backwards in _whole_plan(_executor())}


@contextmanager
def emptied_as_of(migrations: Collection[str]) -> Iterator[dict[str, tables.Table]]:
    """Gives the empty tables that these migrations make, and upgrades them afterwards. It is all one transaction."""
    # SQLite alters a table within a transaction only if its checks were put off beforehand.
    with connection.constraint_checks_disabled(), transaction.atomic():
        is_older = set(migrations) != set(tables.applied_migrations())
        found = _rebuild(migrations) if is_older else tables.all_tables()
        tables.empty_tables(found)
        yield found
        connection.check_constraints()
        if is_older:
            executor = _executor()
            executor.migrate(executor.loader.graph.leaf_nodes())
            # With nothing left to apply, this adds the permissions of new models.
            call_command("migrate", verbosity=0)


def _rebuild(migrations: Collection[str]) -> dict[str, tables.Table]:
    """From nothing, since a migration need not be reversible."""
    with connection.schema_editor() as editor:
        for model in apps.get_models():
            if not model._meta.proxy:
                editor.delete_model(model)
    _executor().recorder.flush()
    executor = _executor()
    plan = [step for step in _whole_plan(executor) if str(step[0]) in migrations]
    return tables.all_tables(executor.migrate(None, plan).apps)


def _whole_plan(executor: MigrationExecutor) -> list[Any]:
    return executor.migration_plan(executor.loader.graph.leaf_nodes(), clean_start=True)


def _executor() -> MigrationExecutor:
    def settle(action: str, *details: Any) -> None:
        """PostgreSQL alters no table while checks on its rows are still to come."""
        if action == "apply_success" and connection.vendor == "postgresql":
            connection.check_constraints()

    return MigrationExecutor(connection, settle)
