from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render

from peerlight.courses.models import Member
from peerlight.courses.questions.content_views import INERT_HEADERS
from peerlight.courses.web.access import STAFF, course_view
from peerlight.jobs.models import Job
from peerlight.jobs.queueing import enqueue
from tmpi_curation.kinds import REFIT_COURSE
from tmpi_curation.models import CourseRanking, Reliability
from tmpi_curation.reports.validity.contents import Validity

ENOUGH_VOTES = 5


@course_view(STAFF)
def validity(request: HttpRequest, member: Member) -> HttpResponseBase:
    if request.method == "POST":
        enqueue(REFIT_COURSE, member.course_id)
        return redirect(request.path)
    voters = Reliability.objects.filter(member__course=member.course, votes__gte=ENOUGH_VOTES).select_related("member")
    context = {
        "validity": Validity(CourseRanking.of(member.course_id)),
        "voters": voters.order_by("agreement")[:10],
        "job": Job.objects.unfinished().filter(kind=REFIT_COURSE.name, scope=member.course_id).first(),
    }
    return render(request, "peerlight/reports/validity.html", context)


@course_view(STAFF)
def plot(request: HttpRequest, member: Member) -> HttpResponseBase:
    svg = (CourseRanking.of(member.course_id).validity or {}).get("plot", "")
    return HttpResponse(svg, "image/svg+xml", status=200 if svg else 204, headers=INERT_HEADERS)
