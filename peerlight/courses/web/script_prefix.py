from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.urls import get_script_prefix, set_script_prefix


@contextmanager
def script_prefix(prefix: str) -> Iterator[None]:
    """Every URL that is reversed meanwhile starts with `prefix`."""
    # Django puts the script prefix in front of these when it first reads them, and keeps the result.
    _read_early = settings.STATIC_URL, settings.MEDIA_URL
    outer = get_script_prefix()
    set_script_prefix(prefix)
    try:
        yield
    finally:
        set_script_prefix(outer)
