"""The site admin's own pages."""

from datetime import timedelta

from django.contrib import messages
from django.db.models import Count, Prefetch
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from peerlight.courses.mail.delivery import undelivered
from peerlight.courses.models import Course, Member, Role
from peerlight.courses.models.courses import counted
from peerlight.courses.people.membership import invite, open_invitations
from peerlight.courses.web.access import site_admin_view
from peerlight.courses.web.filters import search_words
from peerlight.courses.web.paging import page_of
from peerlight.jobs.kinds import KINDS, NIGHTLY, QUEUES, kinds_on
from peerlight.jobs.models import Job, subjects_of
from peerlight.jobs.queueing import retrain
from peerlight.jobs.running import due_jobs

# A live worker starts a due job, or gives a heartbeat for another, well within this time.
STALLED_AFTER = timedelta(minutes=2)


def announce_retraining(request: HttpRequest, jobs: int) -> None:
    if jobs:
        messages.success(request, ngettext("Queued %d job.", "Queued %d jobs.", jobs) % jobs)
    else:
        messages.info(request, _("There is nothing to retrain until students have done some work."))


@site_admin_view
def jobs(request: HttpRequest) -> HttpResponseBase:
    if request.method == "POST":
        chosen = request.POST.get("course", "")
        course_id = get_object_or_404(Course, pk=chosen).pk if chosen.isdecimal() else None
        announce_retraining(request, len(retrain(course_id)))
        return redirect(reverse("peerlight:jobs", query={"state": "nightly"}))
    if (state := request.GET.get("state")) in Job.State.values:
        running, rest = [], Job.objects.filter(state=state)
    else:
        wanted = Job.objects.filter(kind__in=kinds_on(NIGHTLY)) if state == "nightly" else Job.objects.all()
        # Jobs that the clock repeats every few minutes would bury all others.
        routine = [kind.name for kind in KINDS.values() if kind.every_seconds]
        running = list(wanted.filter(state=Job.State.RUNNING).order_by("pk"))
        rest = wanted.exclude(state=Job.State.RUNNING)
        rest = rest.exclude(kind__in=routine, state__in=[Job.State.QUEUED, Job.State.DONE])
    page = page_of(request, rest.order_by("-pk"), 50)
    shown = [*running, *page]
    context = {
        "page": page,
        "jobs": list(zip(shown, subjects_of(shown), strict=True)),
        "state": state,
        "states": Job.State.choices,
        "courses": Course.objects.order_by("title").values_list("pk", "title"),
        "stalled": [name for name, queue in QUEUES.items() if _is_stalled(queue)],
        "undelivered": undelivered()[:50],
        "undelivered_count": undelivered().count(),
        "now": timezone.now(),
    }
    return render(request, "peerlight/site_admin/jobs.html", context)


def _is_stalled(queue: str) -> bool:
    lately = timezone.now() - STALLED_AFTER
    is_overdue = due_jobs(queue).filter(run_after__lt=lately).exists()
    return is_overdue and not Job.objects.filter(kind__in=kinds_on(queue), heartbeat_at__gt=lately).exists()


@site_admin_view
def all_courses(request: HttpRequest) -> HttpResponseBase:
    invitations = open_invitations().filter(course=None, role=Role.TEACHER).order_by("pk")
    if request.method == "POST":
        if "withdraw" in request.POST:
            invitations.filter(token=request.POST["withdraw"]).delete()
            messages.success(request, _("That link no longer works."))
        else:
            invite(None, Role.TEACHER)
        return redirect("peerlight:all_courses")
    wanted = search_words(request)
    teachers = Prefetch("members", Member.objects.filter(role=Role.TEACHER, is_active=True).order_by("pk"), "teachers")
    page = page_of(
        request, Course.objects.filter(title__icontains=wanted).prefetch_related(teachers).order_by("-pk"), 50
    )
    students = Member.objects.filter(counted(), course__in=[course.pk for course in page])
    sizes = dict(students.values_list("course").annotate(Count("pk")).order_by())
    context = {
        "page": page,
        "courses": [(course, sizes.get(course.pk, 0)) for course in page],
        "wanted": wanted,
        "invitations": invitations,
    }
    return render(request, "peerlight/site_admin/all_courses.html", context)
