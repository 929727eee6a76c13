from typing import TypeVar

from django.db.models import Model, QuerySet

Row = TypeVar("Row", bound=Model)


def one_or_none(rows: QuerySet[Row]) -> Row | None:
    """For a filter on a unique key. `first()` would sort, which takes Django half as long again."""
    return next(iter(rows), None)
