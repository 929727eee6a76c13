"""Tables as lines of JSON. Rows go in and out as they are, with no signal sent and no default or timestamp applied."""

import base64
import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any

from django.apps import apps
from django.apps.registry import Apps
from django.core.management.color import no_style
from django.db import connection, models, transaction
from django.db.migrations.recorder import MigrationRecorder

BATCH = 500

Table = type[models.Model]
# Told how many more rows are done.
Advance = Callable[[int], object]


def all_tables(registry: Apps = apps) -> dict[str, Table]:
    stored = (model for model in registry.get_models(include_auto_created=True) if not model._meta.proxy)
    return {model._meta.db_table: model for model in stored}


def applied_migrations() -> list[str]:
    return sorted(f"{app}.{name}" for app, name in MigrationRecorder(connection).applied_migrations())


@contextmanager
def snapshot() -> Iterator[None]:
    """Every read within sees the database as the first one did, and no writer waits."""
    connection.ensure_connection()
    usual_mode = getattr(connection, "transaction_mode", None)
    # The site's SQLite transactions take the write lock as they begin.
    connection.transaction_mode = "DEFERRED"  # type: ignore[attr-defined]
    try:
        with transaction.atomic(durable=True), connection.cursor() as cursor:
            if connection.vendor == "postgresql":
                cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            yield
    finally:
        connection.transaction_mode = usual_mode  # type: ignore[attr-defined]


def lines_of(table: Table, advance: Advance) -> Iterator[bytes]:
    """The columns' names, then the rows, many lines at a time."""
    names = [field.attname for field in table._meta.concrete_fields]
    encode = json.JSONEncoder(default=_as_text, separators=(",", ":")).encode
    yield f"{encode(names)}\n".encode()
    rows = table._base_manager.order_by("pk").values_list(*names).iterator(BATCH)
    while batch := list(islice(rows, BATCH)):
        yield "".join(f"{encode(row)}\n" for row in batch).encode()
        advance(len(batch))


def empty_tables(names: Iterable[str]) -> None:
    connection.ops.execute_sql_flush(connection.ops.sql_flush(no_style(), list(names), reset_sequences=True))


def fill(table: Table, lines: Iterable[bytes], advance: Advance) -> int:
    """Call it in one transaction for all tables, since rows point at those of tables still to come."""
    rows, count, database = map(json.loads, lines), 0, transaction.get_connection()
    by_name = {field.attname: field for field in table._meta.concrete_fields}
    fields, quote = [by_name[name] for name in next(rows)], database.ops.quote_name
    insert = f"INSERT INTO {quote(table._meta.db_table)} ({', '.join(quote(field.column) for field in fields)}) VALUES "
    blanks = f"({', '.join(['%s'] * len(fields))})"
    with database.cursor() as cursor:
        while batch := list(islice(rows, BATCH)):
            values = [_stored(*pair, database) for row in batch for pair in zip(fields, row, strict=True)]
            cursor.execute(insert + ", ".join([blanks] * len(batch)), values)
            count += len(batch)
            advance(len(batch))
        for statement in database.ops.sequence_reset_sql(no_style(), [table]):
            cursor.execute(statement)
    return count


def _as_text(value: object) -> str:
    """Django's own encoder would cut times to milliseconds."""
    return base64.b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)


def _stored(field: Any, value: Any, database: Any) -> Any:
    if value is None and field.null:
        return None
    return field.get_db_prep_value(field.to_python(value), database)
