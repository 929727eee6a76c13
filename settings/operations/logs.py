"""Logs that say where something went wrong and never what anyone wrote, nor a token from an address."""

import logging
import traceback
from collections.abc import Iterator
from copy import copy
from typing import Any


class Discreet(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        record = copy(record)
        record.exc_text = None
        if (request := getattr(record, "request", None)) is not None:
            match = getattr(request, "resolver_match", None)
            record.msg = f"{getattr(record, 'status_code', 'Fault')} at {f'/{match.route}' if match else 'an address'}"
            record.args = None
        elif record.exc_info:
            # Libraries fill their messages with the error's own words, or with the path that was asked for.
            record.args = None
        return super().format(record)

    def formatException(self, exc_info: Any) -> str:
        return "".join(_without_messages(traceback.TracebackException(*exc_info), exc_info[1])).rstrip()


def _without_messages(trace: traceback.TracebackException, error: BaseException | None) -> Iterator[str]:
    """An error's message can quote a student's text, as a database's does when it refuses a row."""
    if error is None:
        return
    if trace.__cause__:
        yield from _without_messages(trace.__cause__, error.__cause__)
        yield "That caused:\n"
    yield from trace.stack.format()
    system_code = f" (errno {error.errno})" if isinstance(error, OSError) and error.errno else ""
    yield f"{type(error).__module__}.{type(error).__qualname__}{system_code}\n"


def logging_settings(*, debug: bool) -> dict[str, object]:
    formatter = {
        "()": logging.Formatter if debug else Discreet,
        "fmt": "%(asctime)s %(levelname)s %(name)s: %(message)s",
    }
    return {
        "version": 1,
        "disable_existing_loggers": False,
        "formatters": {"site": formatter},
        "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "site"}},
        "root": {"handlers": ["stderr"], "level": "WARNING"},
        "loggers": {
            "django": {"level": "WARNING"},
            "django.request": {"level": "ERROR"},
            # Its warnings quote the name that was typed, which is sometimes a password.
            "axes": {"level": "ERROR"},
            # Its warnings quote malformed requests.
            "gunicorn.error": {"level": "ERROR", "handlers": ["stderr"], "propagate": False},
        },
    }
