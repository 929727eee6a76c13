"""The briefing as rows for a spreadsheet, the heading first."""

from django.utils.translation import gettext as _

from tmpi_curation.reports.briefing.contents import Briefing
from tmpi_curation.reports.course.tables import Table, right_figures, right_headings


def topics(report: Briefing) -> Table:
    yield [_("Question"), _("Verdict"), _("Students"), *right_headings(), _("Why")]
    for topic in report.topics:
        yield [
            topic.title,
            topic.verdict,
            topic.counts.students,
            *right_figures(topic.counts),
            " ".join(topic.reasons),
        ]
