"""The vocabulary of the access tables. Each module in tables/ has `rows(room)`, by URL name."""

from typing import NamedTuple

ADMIN = frozenset({"admin"})
TEACHERS = ADMIN | {"teacher"}
STAFF = TEACHERS | {"assistant"}
STUDENTS = frozenset({"student"})
MEMBERS = STAFF | STUDENTS
OUTSIDERS = frozenset({"other teacher", "other student", "dropped student"})
SIGNED_IN = MEMBERS | OUTSIDERS
ANYONE = SIGNED_IN | {"anonymous"}


class Row(NamedTuple):
    allowed: frozenset
    # The URL's arguments after the course's id, which is filled in for a URL that has one.
    args: tuple = ()
    method: str = "get"
    # What an allowed role gets. An empty POST may well be refused, but not as "not found".
    statuses: tuple = (200,)
    data: dict | None = None
