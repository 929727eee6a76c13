"""What the installed apps declare. An app's config gives the dotted path of its `Feature` in `peerlight_feature`.

Jobs and models lie below the `Feature` type of `courses/plugins.py`, so this knows its fields only by name.
"""

from collections.abc import Iterator, Mapping
from functools import cache, cached_property
from typing import Any, TypeVar

from django.apps import apps
from django.utils.module_loading import import_string

Kind = TypeVar("Kind")


@cache
def declarations() -> tuple[Any, ...]:
    """In the order of `INSTALLED_APPS`."""
    paths = (getattr(app, "peerlight_feature", "") for app in apps.get_app_configs())
    return tuple(import_string(path) for path in paths if path)


class DeclaredKinds(Mapping[str, Kind]):
    """Every feature's kinds of one sort, by their stored names. They are gathered on first use, once Django is up."""

    def __init__(self, field: str) -> None:
        self.field = field

    @cached_property
    def by_name(self) -> dict[str, Kind]:
        return {kind.name: kind for feature in declarations() for kind in getattr(feature, self.field)}

    def __getitem__(self, name: str) -> Kind:
        return self.by_name[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self.by_name)

    def __len__(self) -> int:
        return len(self.by_name)
