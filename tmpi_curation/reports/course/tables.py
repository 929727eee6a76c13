"""The course's reports as rows for a spreadsheet, the heading first."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from peerlight.courses.models import Member
from peerlight.formats.numbers import rounded
from tmpi_curation.insight.counts import Counts
from tmpi_curation.models.reports import Habit
from tmpi_curation.reports.course.progress import Progress, Totals
from tmpi_curation.reports.course.quality import Quality
from tmpi_curation.reports.course.students import Entry, reason_for

Table = Iterator[list[object]]


def figures(*values: float | None, digits: int = 1) -> list[float | None]:
    return [None if value is None else rounded(value, digits) for value in values]


def right_headings() -> list[str]:
    return [_("Right at first (per cent)"), _("Right in the end (per cent)")]


def right_figures(row: Counts | Totals) -> list[float | None]:
    return figures(row.first_right_percent, row.final_right_percent)


def quality(rows: Iterable[Quality]) -> Table:
    yield [
        *(_("Question"), _("Students"), *right_headings(), _("Gain from review"), _("Discrimination")),
        *(_("Wrong to right"), _("Right to wrong"), _("Unused choices"), _("Likely key"), _("Remarks")),
        _("Version"),
    ]
    for row in rows:
        counts = row.counts
        yield [
            *(row.question.title, counts.students, *right_figures(counts), *figures(counts.gain)),
            *(*figures(row.discrimination, digits=2), counts.wrong_to_right, counts.right_to_wrong),
            *(" ".join(option.letter for option in row.unused), row.rival and row.rival.letter, " ".join(row.remarks)),
            row.edition.version.number,
        ]


def weeks(progress: Progress) -> Table:
    return _totals(_("Week of"), progress.weeks)


def sections(progress: Progress) -> Table:
    return _totals(_("Section"), progress.sections)


def _totals(heading: str, rows: Iterable[tuple[object, Totals]]) -> Table:
    yield [heading, _("Students"), _("Took part"), _("Questions and readings finished"), *right_headings()]
    yield from ([name, row.students, row.active, row.finished, *right_figures(row)] for name, row in rows)


def students(rows: QuerySet[Member]) -> Table:
    yield [_("Student"), _("Section"), _("Finished"), *right_headings(), _("Last finished"), _("Worth a word")]
    reasons = defaultdict(list)
    for habit in Habit.objects.filter(member__in=rows.values("pk")).order_by("kind"):
        reasons[habit.member_id].append(reason_for(habit))
    fields = "pk", "name", "section__name", "figures__finished", "figures__last_finished_at"
    zone = timezone.get_current_timezone()
    for pk, name, section, finished, last, *right in rows.values_list(
        *fields, "first_right_percent", "final_right_percent"
    ):
        yield [name, section, finished or 0, *figures(*right), last and last.astimezone(zone), " ".join(reasons[pk])]


def history(entries: Iterable[Entry]) -> Table:
    yield [
        *(_("Assignment"), _("Question"), _("First answer"), _("Final answer"), _("Right at first")),
        *(_("Right in the end"), _("Confidence"), _("Kept their own"), _("Seconds"), _("Explanation")),
    ]
    for entry in entries:
        outcome, attempt = entry.outcome, entry.attempt
        yield [
            *(entry.activity.assignment.title, str(entry.activity)),
            *(option and option.letter for option in (entry.first, entry.final)),
            *((outcome.first_is_right, outcome.final_is_right) if outcome else (None, None)),
            *(attempt and attempt.get_confidence_display(), entry.kept_own, *figures(entry.seconds, digits=0)),
            entry.explanation and entry.explanation.text,
        ]
