"""The de-identified export: vote sets and answer sets, of those who agreed to research."""

import io
import secrets
import zipfile

from django.db.models import QuerySet

from peerlight.courses.extensions import RESEARCH_TABLES
from peerlight.courses.models import Course, Member
from peerlight.courses.models.courses import counted
from peerlight.formats.spreadsheets import write_csv


def participants(course: Course) -> QuerySet[Member]:
    return course.members.filter(counted(), allows_research=True)


def research_archive(course: Course) -> bytes:
    """Pseudonyms are new each time and kept nowhere, so that no export can be joined to a roster or to another."""
    pseudonyms = {pk: f"s{secrets.token_hex(5)}" for pk in participants(course).values_list("pk", flat=True)}
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as files:
        for collect in RESEARCH_TABLES:
            for path, rows in collect(course, pseudonyms).items():
                files.writestr(path, write_csv(rows))
    return archive.getvalue()
