"""A write says what it was based on, so that a stale page cannot replace newer work.

A basis holds a short digest of each value that the writer saw. Nothing is stored for it, so it notices a change
whoever made it: a page, the API, an import or a job.
"""

import hashlib
import json
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime
from typing import Any

from django.db.models import Model
from django.utils.translation import gettext as _

from peerlight.courses.errors import Refusal

Values = Mapping[str, Any]


class Conflict(Refusal):
    """`current` and `sent` hold both sides of each clash. Writing again with `basis` replaces them knowingly."""

    def __init__(self, current: Values, sent: Values, basis: str) -> None:
        super().__init__(_("This was changed elsewhere in the meantime, so your change has not been saved yet."))
        self.current, self.sent, self.basis = plain(current), plain(sent), basis


def basis_of(values: Values) -> str:
    return _written({name: _digest(value) for name, value in values.items()})


def merge(basis: str | None, sent: Values, current: Values) -> dict[str, Any]:
    """`sent`, with the newer value wherever the writer left what they saw. Raises `Conflict` where both changed one.

    With no basis, what was sent stands.
    """
    untouched, clashing = compare(basis, sent, current)
    _refuse(clashing, basis, sent, current)
    return dict(sent) | {name: current[name] for name in untouched}


def require_current(basis: str | None, sent: Values, current: Values) -> None:
    """For values that only make sense together, and for removals: any newer value is a conflict, unless it was sent."""
    untouched, clashing = compare(basis, sent, current)
    _refuse(
        untouched + clashing + [name for name in outdated(basis, current) if name not in sent], basis, sent, current
    )


def outdated(basis: str | None, current: Values) -> list[str]:
    """The names whose values have changed since."""
    seen = _read(basis)
    return [name for name, value in current.items() if name in seen and seen[name] != _digest(value)]


def is_based_on(basis: str | None, name: str, value: Any) -> bool:
    return _read(basis).get(name) == _digest(value)


def compare(basis: str | None, sent: Values, current: Values) -> tuple[list[str], list[str]]:
    """The newer values that `sent` would replace: those that its writer left alone, and those that they changed too."""
    seen, digests = _read(basis), {name: _digest(value) for name, value in sent.items()}
    at_risk = [name for name in outdated(basis, current) if name in sent and digests[name] != _digest(current[name])]
    untouched = [name for name in at_risk if digests[name] == seen[name]]
    return untouched, [name for name in at_risk if name not in untouched]


def plain(value: Any) -> Any:
    """As JSON holds it, with one spelling for equal values."""
    match value:
        case Model():
            return value.pk
        case datetime():
            return value.astimezone(UTC).isoformat()
        case float() if value.is_integer():
            return int(value)
        case Mapping():
            return {str(name): plain(each) for name, each in value.items()}
        case list() | tuple():
            return [plain(each) for each in value]
        case None | str() | int() | float():
            return value
    return str(value)


def _refuse(names: Iterable[str], basis: str | None, sent: Values, current: Values) -> None:
    if newer := {name: current[name] for name in names}:
        # The rest of the basis stays, so that the same write sent again still spares what it left alone.
        knowing = _written(_read(basis) | _read(basis_of(newer)))
        raise Conflict(newer, {name: sent[name] for name in newer if name in sent}, knowing)


def _digest(value: Any) -> str:
    return hashlib.blake2s(json.dumps(plain(value), sort_keys=True).encode(), digest_size=6).hexdigest()


def _read(basis: str | None) -> dict[str, str]:
    return {
        name: digest for name, _colon, digest in (part.rpartition(":") for part in (basis or "").split(",")) if name
    }


def _written(digests: Mapping[str, str]) -> str:
    return ",".join(f"{name}:{digest}" for name, digest in digests.items())
