from django.contrib import messages
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from peerlight.courses.availability.visibility import get_assignment
from peerlight.courses.errors import Refusal
from peerlight.courses.models import Member
from peerlight.courses.web.access import STAFF, course_view, refuse
from tmpi_curation.reports.briefing import subscriptions
from tmpi_curation.reports.briefing.contents import brief, outlooks
from tmpi_curation.reports.briefing.tables import topics
from tmpi_curation.reports.pages import PAGES, page_or_file, stored_report
from tmpi_curation.reports.question import tables
from tmpi_curation.reports.question.summaries import summarise_questions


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
    reasoning = tables.reasoning((topic.title, topic.arguments) for topic in report.in_full)
    return stored_report(request, member, "briefing", context, briefing=topics(report), reasoning=reasoning)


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
def overview(request: HttpRequest, member: Member) -> HttpResponseBase:
    summaries = summarise_questions(member.course.questions.filter(is_assignable=False))
    context = {"pages": PAGES, "summaries": summaries, "outlooks": outlooks(member.course)}
    return page_or_file(request, member.course, "overview", context, questions=tables.summaries(summaries))
