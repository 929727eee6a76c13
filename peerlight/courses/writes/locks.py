"""One lock for each course, taken before anything is checked or written. docs/architecture.md gives the whole order.

Each block is a transaction. SQLite needs no more than that, since it lets in one writing transaction at a time.
"""

import hashlib
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from typing import NamedTuple

from django.db import connection, transaction

from peerlight.courses.models import Member
from peerlight.jobs.queueing import queueing_last


class Lock(NamedTuple):
    course_id: int
    # Those who share a course take turns within their lane. None is for one who has the course alone.
    lane: str | None


class LockOrderError(RuntimeError):
    """A fault in the code: taking this lock now could deadlock."""


_held: ContextVar[tuple[Lock, ...]] = ContextVar("peerlight_locks", default=())


def hold_course(course_id: int) -> AbstractContextManager[None]:
    """For a change that others' work depends on. It waits for every write under way, and holds back new ones."""
    return _taking(Lock(course_id, None))


def share_course(course_id: int, lane: str) -> AbstractContextManager[None]:
    """For writing one's own rows, beside others who write theirs."""
    return _taking(Lock(course_id, lane))


def lock_for(member: Member) -> AbstractContextManager[None]:
    return hold_course(member.course_id) if member.is_staff else share_course(member.course_id, f"member {member.pk}")


def is_locked(course_id: int) -> bool:
    return any(lock.course_id == course_id for lock in _held.get())


@contextmanager
def _taking(lock: Lock) -> Iterator[None]:
    held = _held.get()
    is_new = lock not in held and Lock(lock.course_id, None) not in held
    if is_new and any(each.course_id >= lock.course_id for each in held):
        raise LockOrderError(f"{lock} cannot follow {held}.")
    token = _held.set((*held, lock) if is_new else held)
    try:
        with transaction.atomic(), queueing_last():
            if is_new and connection.vendor == "postgresql":
                _wait_for(lock)
            yield
    finally:
        _held.reset(token)


def _wait_for(lock: Lock) -> None:
    """Advisory locks are granted in turn. Shared row locks are not, so a busy class would keep its teacher waiting."""
    course = _key(Lock(lock.course_id, None))
    with connection.cursor() as cursor:
        if lock.lane is None:
            cursor.execute("SELECT pg_advisory_xact_lock(%s)", [course])
        else:
            cursor.execute("SELECT pg_advisory_xact_lock_shared(%s), pg_advisory_xact_lock(%s)", [course, _key(lock)])


def _key(lock: Lock) -> int:
    """A hash, since a host project's own locks draw on the same numbers."""
    digest = hashlib.sha256(f"peerlight {lock.course_id} {lock.lane}".encode()).digest()
    return int.from_bytes(digest[:8], signed=True)
