"""The site admin's own pages."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import ngettext

from peerlight.courses.access import site_admin_view
from peerlight.courses.models import Course, Role
from peerlight.courses.people import invite, open_invitations
from peerlight.courses.views.paging import page_of
from peerlight.jobs.models import Job
from peerlight.jobs.queueing import retrain


def announce_retraining(request: HttpRequest, jobs: int) -> None:
    messages.success(request, ngettext("Queued %d job.", "Queued %d jobs.", jobs) % jobs)


@site_admin_view
def jobs(request: HttpRequest) -> HttpResponseBase:
    if request.method == "POST":
        chosen = request.POST.get("course", "")
        course_id = get_object_or_404(Course, pk=chosen).pk if chosen.isdecimal() else None
        announce_retraining(request, len(retrain(course_id)))
        return redirect("peerlight:jobs")
    state = request.GET.get("state")
    rows = Job.objects.filter(state=state) if state in Job.State.values else Job.objects.all()
    context = {
        "page": page_of(request, rows.order_by("-pk"), 50),
        "state": state,
        "states": Job.State.choices,
        "courses": Course.objects.order_by("title"),
        "is_busy": Job.objects.unfinished().exists(),
    }
    return render(request, "peerlight/jobs.html", context)


@site_admin_view
def all_courses(request: HttpRequest) -> HttpResponseBase:
    if request.method == "POST":
        invite(None, Role.TEACHER)
        return redirect("peerlight:all_courses")
    context = {
        "page": page_of(request, Course.objects.order_by("-pk")),
        "invitations": open_invitations().filter(course=None, role=Role.TEACHER),
    }
    return render(request, "peerlight/all_courses.html", context)
