"""A course's progress by week and by section."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import NamedTuple

from django.db.models import Count, Sum

from peerlight.courses.models import Course, Section
from peerlight.courses.models.courses import counted
from peerlight.ml.intervals import percent
from tmpi_curation.models.reports import CourseFigures

SCORES = ("finished", "marked", "first_right", "final_right")


class StoredWeek(NamedTuple):
    monday: str
    section: int | None
    active: int
    finished: int
    marked: int
    first_right: int
    final_right: int


class Totals(NamedTuple):
    students: int
    active: int = 0
    finished: int = 0
    marked: int = 0
    first_right: int = 0
    final_right: int = 0

    @property
    def active_percent(self) -> float | None:
        return percent(self.active, self.students)

    @property
    def first_right_percent(self) -> float | None:
        return percent(self.first_right, self.marked)

    @property
    def final_right_percent(self) -> float | None:
        return percent(self.final_right, self.marked)


class Week(NamedTuple):
    monday: date
    totals: Totals


class SectionRow(NamedTuple):
    # None for the students who are in no section.
    section: Section | None
    totals: Totals


@dataclass(frozen=True)
class Progress:
    as_of: datetime | None
    weeks: list[Week]
    sections: list[SectionRow]


def progress_of(course: Course, section: Section | None = None) -> Progress:
    """`section` narrows the weeks."""
    figures = CourseFigures.objects.filter(course=course).first()
    sums = [Count("pk"), Count("figures"), *(Sum(f"figures__{name}", default=0) for name in SCORES)]
    rows = course.members.filter(counted()).values_list("section").annotate(**{f"n{n}": s for n, s in enumerate(sums)})
    totals = {section_id: Totals(*counts) for section_id, *counts in rows}
    students = sum(each.students for pk, each in totals.items() if section is None or pk == section.pk)
    stored = (StoredWeek(*row) for row in (figures.weeks if figures else []))
    sections = [SectionRow(each, totals.get(each.pk, Totals(0))) for each in course.sections.all()]
    if sections and None in totals:
        sections.append(SectionRow(None, totals[None]))
    weeks = _weeks((row for row in stored if section is None or row.section == section.pk), students)
    return Progress(figures.as_of if figures else None, weeks, sections)


def _weeks(stored: Iterable[StoredWeek], students: int) -> list[Week]:
    """A week with no work is kept, since the gap is worth seeing."""
    by_monday = defaultdict(list)
    for row in stored:
        by_monday[date.fromisoformat(row.monday)].append(row[2:])
    if not by_monday:
        return []
    first = min(by_monday)
    mondays = [first + timedelta(weeks=number) for number in range((max(by_monday) - first).days // 7 + 1)]
    return [Week(day, Totals(students, *map(sum, zip(*by_monday[day], strict=True)))) for day in mondays]
