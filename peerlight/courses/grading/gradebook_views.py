from collections.abc import Callable

from django.db.models import Q
from django.http import Http404, HttpRequest, HttpResponseBase
from django.shortcuts import render

from peerlight.courses.availability.visibility import get_assignment
from peerlight.courses.grading import exports
from peerlight.courses.grading.cells import GradeCells, page_size
from peerlight.courses.grading.gradebook import Gradebook, students_of
from peerlight.courses.models import Member
from peerlight.courses.web.access import STAFF, course_view
from peerlight.courses.web.downloads import TABLE_TYPES
from peerlight.courses.web.filters import chosen_members, number_in
from peerlight.courses.web.paging import page_of


@course_view(STAFF)
def gradebook(request: HttpRequest, member: Member) -> HttpResponseBase:
    book = Gradebook(member.course)
    page = page_of(request, chosen_members(request, students_of(member.course)), page_size(book))
    cells = GradeCells(book.assignments)
    context = {
        "assignments": book.assignments,
        "sections": member.course.sections.all(),
        "page": page,
        "rows": [(line, cells.row(line)) for line in book.lines(list(page))],
    }
    return render(request, "peerlight/grading/gradebook.html", context)


@course_view(STAFF)
def audit_trail(request: HttpRequest, member: Member) -> HttpResponseBase:
    entries = member.course.audit_entries.select_related("assignment", "member")
    if assignment_id := number_in(request, "assignment"):
        entries = entries.filter(assignment=assignment_id)
    if member_id := number_in(request, "member"):
        entries = entries.filter(Q(member=member_id) | Q(member=None))
    return render(request, "peerlight/grading/audit_trail.html", {"page": page_of(request, entries, 50)})


def export(request: HttpRequest, member: Member, make_file: Callable[..., HttpResponseBase]) -> HttpResponseBase:
    """The query string may choose the type, one assignment, and students as on the gradebook."""
    if (file_type := request.GET.get("type", "csv")) not in TABLE_TYPES:
        raise Http404
    assignment_id = number_in(request, "assignment")
    book = Gradebook(member.course, None if assignment_id is None else [get_assignment(member, assignment_id)])
    return make_file(book, chosen_members(request, students_of(member.course)), file_type)


@course_view(STAFF)
def export_gradebook(request: HttpRequest, member: Member) -> HttpResponseBase:
    return export(request, member, exports.gradebook_file)


@course_view(STAFF)
def export_answers(request: HttpRequest, member: Member) -> HttpResponseBase:
    return export(request, member, exports.answers_file)
