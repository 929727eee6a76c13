"""The de-identified export: vote sets and answer sets, of those who agreed to research."""

import secrets
from collections.abc import Iterator

from django.db.models import QuerySet

from peerlight.courses.models import Course, Member
from peerlight.courses.models.courses import counted
from peerlight.courses.plugins import features
from peerlight.formats.archives import stream_zip
from peerlight.formats.spreadsheets import stream_csv


def participants(course: Course) -> QuerySet[Member]:
    return course.members.filter(counted(), allows_research=True)


def research_archive(course: Course) -> Iterator[bytes]:
    """Pseudonyms are new each time and kept nowhere, so that no export can be joined to a roster or to another."""
    pseudonyms = {pk: f"s{secrets.token_hex(5)}" for pk in participants(course).values_list("pk", flat=True)}
    collectors = (collect for feature in features() for collect in feature.research_tables)
    tables = (table for collect in collectors for table in collect(course, pseudonyms).items())
    return stream_zip((path, stream_csv(rows)) for path, rows in tables)
