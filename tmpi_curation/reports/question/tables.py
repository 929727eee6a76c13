"""A question's report as rows for a spreadsheet, the heading first."""

from collections.abc import Iterable

from django.db.models import Case, QuerySet, When
from django.utils.translation import gettext as _

from peerlight.courses.models import QuestionVersion
from peerlight.formats.markup import markdown_as_text
from peerlight.formats.numbers import whole_percent
from peerlight.ml.intervals import wilson
from tmpi_curation.models import Explanation
from tmpi_curation.reports.course.tables import Table, figures, right_headings
from tmpi_curation.reports.question.contents import QuestionReport
from tmpi_curation.reports.question.reasoning import Arguments
from tmpi_curation.reports.question.summaries import QuestionSummary


def summaries(rows: Iterable[QuestionSummary]) -> Table:
    yield [_("Question"), _("Students"), *right_headings()]
    for row in rows:
        yield [row.question.title, row.students, *figures(row.first_right_percent, row.second_right_percent)]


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
