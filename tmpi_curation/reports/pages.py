"""What the reports' pages share."""

from collections.abc import Mapping

from django.http import Http404, HttpRequest, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _

from peerlight.courses.models import Course, Member
from peerlight.courses.web.downloads import TABLE_TYPES, download_table
from peerlight.formats.workbooks import Rows
from tmpi_curation.models.reports import CourseFigures
from tmpi_curation.reports.freshness import update_now, update_under_way

# A course's main reports, by the name of their URL.
PAGES = {
    "reports": _("Briefings"),
    "question_quality": _("Questions"),
    "course_progress": _("Progress"),
    "student_reports": _("Students"),
}


def page_or_file(
    request: HttpRequest, course: Course, template: str, context: Mapping[str, object], **tables: Rows
) -> HttpResponseBase:
    """`?export=NAME.csv` or `NAME.xlsx` gives a table under the page's filters."""
    if "export" not in request.GET:
        return render(request, f"peerlight/reports/{template}.html", context)
    name, _, file_type = request.GET["export"].partition(".")
    if name not in tables or file_type not in TABLE_TYPES:
        raise Http404
    return download_table(course, name, tables[name], file_type)


def stored_report(
    request: HttpRequest, member: Member, template: str, context: Mapping[str, object], **rows: Rows
) -> HttpResponseBase:
    """A page of stored figures. It says how fresh they are, and posting to it asks for fresher."""
    if request.method == "POST":
        update_now(member.course_id)
        return redirect(request.get_full_path())
    as_of = CourseFigures.objects.filter(course=member.course).values_list("as_of", flat=True).first()
    freshness = {"pages": PAGES, "as_of": as_of, "update": update_under_way(member.course_id)}
    return page_or_file(request, member.course, template, {**context, **freshness}, **rows)
