"""Who is making the current request, so that the audit trail can name them however deep the change is made."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from typing import Any

from django.http import HttpRequest
from django.urls import URLPattern, URLResolver

from peerlight.courses.models import Member

_request: ContextVar[HttpRequest | None] = ContextVar("peerlight_request", default=None)


def acting_member() -> Member | None:
    """None in a job or a command. A site admin's member is unsaved."""
    return getattr(_request.get(), "peerlight_member", None)


@contextmanager
def acting_in(request: HttpRequest) -> Iterator[None]:
    token = _request.set(request)
    try:
        yield
    finally:
        _request.reset(token)


def naming_the_actor(patterns: Sequence[URLPattern | URLResolver]) -> list[URLPattern | URLResolver]:
    """Wraps every view below `patterns`. Middleware would do the same, but each host project would have to add it."""
    for pattern in patterns:
        if isinstance(pattern, URLResolver):
            naming_the_actor(pattern.url_patterns)
        else:
            pattern.callback = _wrap(pattern.callback)
    return list(patterns)


def _wrap(view: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(view)
    def wrapped(request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        with acting_in(request):
            return view(request, *args, **kwargs)

    return wrapped
