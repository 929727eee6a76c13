"""Each report's tables as rows for a spreadsheet, the heading first."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from django.db.models import Case, QuerySet, When
from django.utils import timezone
from django.utils.translation import gettext as _

from peerlight.courses.models import Member, QuestionVersion
from peerlight.formats.markup import markdown_as_text
from peerlight.formats.numbers import rounded, whole_percent
from peerlight.ml.intervals import wilson
from tmpi_curation.models import Explanation
from tmpi_curation.reports.briefing.contents import Briefing
from tmpi_curation.reports.course.overview import QuestionSummary
from tmpi_curation.reports.course.progress import Progress, Totals
from tmpi_curation.reports.course.quality import Quality
from tmpi_curation.reports.course.students import Entry, reason_for
from tmpi_curation.reports.insight.counts import Counts
from tmpi_curation.reports.models import Habit
from tmpi_curation.reports.question.contents import QuestionReport
from tmpi_curation.reports.question.reasoning import Arguments

Table = Iterator[list[object]]


def _rounded(*values: float | None, digits: int = 1) -> list[float | None]:
    return [None if value is None else rounded(value, digits) for value in values]


def _right_headings() -> list[str]:
    return [_("Right at first (per cent)"), _("Right in the end (per cent)")]


def _right(row: Counts | Totals) -> list[float | None]:
    return _rounded(row.first_right_percent, row.final_right_percent)


def summaries(rows: Iterable[QuestionSummary]) -> Table:
    yield [_("Question"), _("Students"), *_right_headings()]
    for row in rows:
        yield [row.question.title, row.students, *_rounded(row.first_right_percent, row.second_right_percent)]


def choices(report: QuestionReport) -> Table:
    yield [_("Choice"), _("Text"), _("Correct"), _("First answer"), _("After review")]
    for row in report.asking.tallies:
        yield [row.option.letter, markdown_as_text(row.option.text), row.is_correct, row.first, row.second]


def transitions(report: QuestionReport) -> Table:
    yield [_("How the class moved"), _("Students")]
    yield from ([row.label, row.students] for row in report.transitions)


def reasoning(questions: Iterable[tuple[str, Arguments | None]]) -> Table:
    yield [
        _("Question"),
        _("Choice"),
        _("Students"),
        _("One line of reasoning"),
        _("Unlike the expert's"),
        _("Quotation"),
    ]
    for title, arguments in questions:
        if arguments:
            for option in arguments.asking.version.option_list:
                for line in arguments.lines_of(option.id):
                    flags = line.example is not None, line.is_unlike_expert
                    yield [title, option.letter, line.students, *flags, line.quote and line.quote.text]


def explanations(version: QuestionVersion, rows: QuerySet[Explanation]) -> Table:
    yield [
        *(_("Choice"), _("Student"), _("Explanation"), _("Shown to peers"), _("Score"), _("Uncertainty")),
        *(_("Changed minds"), _("Times shown"), _("Times chosen"), _("Per cent chosen, at least"), _("At most")),
    ]
    letters = {option.id: option.letter for option in version.option_list}
    standing = [f"standing__{name}" for name in ("score", "sd", "won_over", "times_shown", "times_chosen")]
    # An author from an earlier term agreed to be reused only without their name.
    name = Case(When(origin=Explanation.Origin.STUDENT, then="author__name"))
    for choice, *cells, shown, chosen in rows.values_list("choice", name, "text", "is_showable", *standing):
        interval = [whole_percent(end) for end in wilson(chosen, shown)] if shown else [None, None]
        yield [letters.get(choice), *cells, shown, chosen, *interval]


def briefing(report: Briefing) -> Table:
    yield [_("Question"), _("Verdict"), _("Students"), *_right_headings(), _("Why")]
    for topic in report.topics:
        yield [
            topic.title,
            topic.verdict,
            topic.counts.students,
            *_right(topic.counts),
            " ".join(topic.reasons),
        ]


def quality(rows: Iterable[Quality]) -> Table:
    yield [
        *(_("Question"), _("Students"), *_right_headings(), _("Gain from review"), _("Discrimination")),
        *(_("Wrong to right"), _("Right to wrong"), _("Unused choices"), _("Likely key"), _("Remarks")),
        _("Version"),
    ]
    for row in rows:
        counts = row.counts
        yield [
            *(row.question.title, counts.students, *_right(counts), *_rounded(counts.gain)),
            *(*_rounded(row.discrimination, digits=2), counts.wrong_to_right, counts.right_to_wrong),
            *(" ".join(option.letter for option in row.unused), row.rival and row.rival.letter, " ".join(row.remarks)),
            row.edition.version.number,
        ]


def weeks(progress: Progress) -> Table:
    return _totals(_("Week of"), progress.weeks)


def sections(progress: Progress) -> Table:
    return _totals(_("Section"), progress.sections)


def _totals(heading: str, rows: Iterable[tuple[object, Totals]]) -> Table:
    yield [heading, _("Students"), _("Took part"), _("Questions and readings finished"), *_right_headings()]
    yield from ([name, row.students, row.active, row.finished, *_right(row)] for name, row in rows)


def students(rows: QuerySet[Member]) -> Table:
    yield [_("Student"), _("Section"), _("Finished"), *_right_headings(), _("Last finished"), _("Worth a word")]
    reasons = defaultdict(list)
    for habit in Habit.objects.filter(member__in=rows.values("pk")).order_by("kind"):
        reasons[habit.member_id].append(reason_for(habit))
    fields = "pk", "name", "section__name", "figures__finished", "figures__last_finished_at"
    zone = timezone.get_current_timezone()
    for pk, name, section, finished, last, *right in rows.values_list(
        *fields, "first_right_percent", "final_right_percent"
    ):
        yield [name, section, finished or 0, *_rounded(*right), last and last.astimezone(zone), " ".join(reasons[pk])]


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
            *(attempt and attempt.get_confidence_display(), entry.kept_own, *_rounded(entry.seconds, digits=0)),
            entry.explanation and entry.explanation.text,
        ]
