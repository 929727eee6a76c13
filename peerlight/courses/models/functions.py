"""Times for reading in bulk. Making a datetime of each one is most of what it costs to read an attempt."""

from typing import Any

from django.db.models import FloatField, Func


class UnixTime(Func):
    """A time as seconds since 1970. SQLite gives it to the millisecond."""

    template = "EXTRACT(EPOCH FROM %(expressions)s)::float"
    output_field = FloatField()

    def as_sqlite(self, compiler: Any, connection: Any, **extra: Any) -> Any:
        template = "ROUND((julianday(%(expressions)s) - 2440587.5) * 86400, 3)"
        return self.as_sql(compiler, connection, template=template, **extra)
