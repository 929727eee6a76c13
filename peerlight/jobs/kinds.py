"""The kinds of background work. Each app registers its own when it starts."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from django.utils.functional import Promise

# Apart, so that a night's training never holds up the refit that a class is waiting for.
FAST = "peerlight-fast"
NIGHTLY = "peerlight-nightly"
QUEUES = {"fast": FAST, "nightly": NIGHTLY}


@dataclass(frozen=True)
class JobKind:
    name: str
    title: str | Promise
    # A dotted path to `def run(job: Job) -> None`, so that only workers import it and its libraries.
    function: str
    queue: str = FAST
    # Requests that arrive within this time share one run.
    delay_seconds: float = 0
    # Queued by the clock this often, with an empty scope.
    every_seconds: float | None = None
    # For retraining: the scopes to run for one course's id, or for every course when given None.
    retraining_scopes: Callable[[int | None], Iterable[object]] | None = None
    # A dotted path to `def inputs(scope: str) -> Iterable[Iterable[object]]`, which lists the rows that the job reads.
    # The night skips a scope whose rows are as they were at its last good run.
    inputs: str = ""


KINDS: dict[str, JobKind] = {}


def register_job(kind: JobKind) -> JobKind:
    KINDS[kind.name] = kind
    return kind


def kinds_on(queue: str | None) -> list[str]:
    """None stands for both queues."""
    return [kind.name for kind in KINDS.values() if queue in (None, kind.queue)]
