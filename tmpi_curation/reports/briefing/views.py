from django.contrib import messages
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from peerlight.courses.assignments.deadlines import get_assignment
from peerlight.courses.errors import Refusal
from peerlight.courses.models import Member
from peerlight.courses.web.access import STAFF, course_view, refuse
from tmpi_curation.reports import tables
from tmpi_curation.reports.briefing import subscriptions
from tmpi_curation.reports.briefing.contents import brief
from tmpi_curation.reports.pages import stored_report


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
    return stored_report(request, member, "briefing", context, briefing=tables.briefing(report), reasoning=reasoning)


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
