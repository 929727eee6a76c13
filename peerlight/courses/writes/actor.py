"""Who is making the current request, so that the audit trail can name them however deep the change is made."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from django.http import HttpRequest

from peerlight.courses.models import Member

_request: ContextVar[HttpRequest | None] = ContextVar("peerlight_request", default=None)


def current_actor() -> Member | None:
    """None in a job or a command. A site admin's member is unsaved."""
    return getattr(_request.get(), "peerlight_member", None)


@contextmanager
def audited_as(request: HttpRequest) -> Iterator[None]:
    token = _request.set(request)
    try:
        yield
    finally:
        _request.reset(token)
