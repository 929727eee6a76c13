from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from peerlight.courses.access import STAFF, course_view, refuse
from peerlight.courses.deadlines import get_assignment
from peerlight.courses.errors import Refusal
from peerlight.courses.models import Member
from peerlight.courses.views.paging import page_of
from tmpi_curation.briefing import subscriptions
from tmpi_curation.briefing.freshness import is_updating, update_now
from tmpi_curation.briefing.models import CourseFigures
from tmpi_curation.reports import tables
from tmpi_curation.reports.briefing import brief
from tmpi_curation.reports.downloads import page_or_file
from tmpi_curation.reports.filters import SectionFilter, StudentFilter
from tmpi_curation.reports.pages import PAGES
from tmpi_curation.reports.progress import progress_of
from tmpi_curation.reports.quality import review_questions
from tmpi_curation.reports.students import get_student, history_of, reason_for


def _stored_report(
    request: HttpRequest, member: Member, template: str, context: dict[str, Any], **rows: tables.Table
) -> HttpResponseBase:
    """A page of stored figures. It says how fresh they are, and posting to it asks for fresher."""
    if request.method == "POST":
        update_now(member.course_id)
        return redirect(request.get_full_path())
    as_of = CourseFigures.objects.filter(course=member.course).values_list("as_of", flat=True).first()
    freshness = {"pages": PAGES, "as_of": as_of, "is_updating": is_updating(member.course_id)}
    return page_or_file(request, member.course, f"peerlight/briefing/{template}.html", context | freshness, **rows)


@course_view(STAFF)
def briefing(request: HttpRequest, member: Member, assignment_id: int) -> HttpResponseBase:
    assignment = get_assignment(member, assignment_id)
    assignment.course = member.course
    if "mail" in request.POST:
        return _subscribe(request, member, is_wanted=request.POST["mail"] == "on")
    report = brief(assignment)
    context = {
        "assignment": assignment,
        "briefing": report,
        "can_subscribe": subscriptions.can_subscribe(member),
        "is_subscribed": subscriptions.is_subscribed(member),
    }
    reasoning = tables.reasoning((topic.question, topic.arguments) for topic in report.in_full)
    return _stored_report(request, member, "briefing", context, briefing=tables.briefing(report), reasoning=reasoning)


def _subscribe(request: HttpRequest, member: Member, *, is_wanted: bool) -> HttpResponseBase:
    try:
        subscriptions.set_subscribed(member, is_wanted)
    except Refusal as refusal:
        return refuse(request, refusal, request.path)
    on, off = (
        _("You will get each briefing when its assignment falls due."),
        _("You will get no more briefings by mail."),
    )
    messages.success(request, on if is_wanted else off)
    return redirect(request.path)


@course_view(STAFF)
def question_quality(request: HttpRequest, member: Member) -> HttpResponseBase:
    rows = review_questions(member.course)
    return _stored_report(request, member, "quality", {"page": page_of(request, rows)}, quality=tables.quality(rows))


@course_view(STAFF)
def course_progress(request: HttpRequest, member: Member) -> HttpResponseBase:
    form = SectionFilter(request.GET, member.course)
    progress = progress_of(member.course, form.chosen_section)
    context = {"form": form, "progress": progress}
    return _stored_report(
        request, member, "progress", context, weeks=tables.weeks(progress), sections=tables.sections(progress)
    )


@course_view(STAFF)
def student_reports(request: HttpRequest, member: Member) -> HttpResponseBase:
    form = StudentFilter(request.GET, member.course)
    page = page_of(request, form.students(), 50)
    rows = [(student, [reason_for(habit) for habit in student.found_habits]) for student in page]
    context = {"form": form, "page": page, "rows": rows}
    return _stored_report(request, member, "students", context, students=tables.students(form.students()))


@course_view(STAFF)
def student_history(request: HttpRequest, member: Member, member_id: int) -> HttpResponseBase:
    student: Any = get_student(member.course, member_id)
    entries = history_of(student, member)
    context = {"student": student, "reasons": [reason_for(habit) for habit in student.found_habits], "entries": entries}
    return _stored_report(request, member, "student", context, history=tables.history(entries))
