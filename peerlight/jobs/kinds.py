"""The kinds of background work. Each app lists its own in its feature.py."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import timedelta

from django.utils.functional import Promise

from peerlight.installed import DeclaredKinds

# What a class waits on while it works. Each run is bounded at a few seconds, and never waits on another server.
FAST = "peerlight-fast"
# What is wanted soon but can take a while: imports, calls to an LMS, mail, reports.
ERRANDS = "peerlight-errands"
NIGHTLY = "peerlight-nightly"
QUEUES = {"fast": FAST, "errands": ERRANDS, "nightly": NIGHTLY}
# Far above any real run, since they are there to free a queue from one that hangs.
TIME_LIMITS = {FAST: timedelta(minutes=3), ERRANDS: timedelta(minutes=30), NIGHTLY: timedelta(hours=3)}


@dataclass(frozen=True)
class JobKind:
    name: str
    title: str | Promise
    # A dotted path to `def run(job: Job) -> None`, so that only workers import it and its libraries.
    function: str
    queue: str = ERRANDS
    # Requests that arrive within this time share one run.
    delay_seconds: float = 0
    # Queued by the clock this often, with an empty scope.
    every_seconds: float | None = None
    # For retraining: the scopes to run for one course's id, or for every course when given None.
    retraining_scopes: Callable[[int | None], Iterable[object]] | None = None
    # A dotted path to `def inputs(scope: str) -> Iterable[Iterable[object]]`, which lists the rows that the job reads.
    # The night skips a scope whose rows are as they were at its last good run.
    inputs: str = ""
    # The label of the model whose id the scope begins with, so that the admin sees a name.
    works_on: str = ""
    # In place of its queue's time limit.
    may_take: timedelta | None = None

    @property
    def time_limit(self) -> timedelta:
        return self.may_take or TIME_LIMITS[self.queue]


KINDS: DeclaredKinds[JobKind] = DeclaredKinds("job_kinds")


def kinds_on(queue: str | None) -> list[str]:
    """None stands for every queue."""
    return [kind.name for kind in KINDS.values() if queue in (None, kind.queue)]
