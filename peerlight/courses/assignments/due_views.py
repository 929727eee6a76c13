"""What a student has to do, across their courses."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from peerlight.courses.assignments.overview import standings_across, total_of
from peerlight.courses.mail import outbox
from peerlight.courses.models import Role
from peerlight.courses.web.access import memberships


@login_required
@never_cache
def due(request: HttpRequest) -> HttpResponseBase:
    members = list(memberships(request.user).filter(role=Role.STUDENT, course__is_over=False).order_by("-course"))
    reminding = [member for member in members if member.course.reminder_hours and outbox.is_set_up()]
    if request.method == "POST":
        for member in reminding:
            member.wants_reminders = str(member.course_id) in request.POST.getlist("remind")
            member.save(update_fields=["wants_reminders"])
        messages.success(request, _("Saved."))
        return redirect("peerlight:due")
    standings = standings_across(members)
    past = [standing for standing in standings if standing.activities and not standing.is_to_do]
    to_do = [standing for standing in standings if standing.is_to_do]
    context = {
        "to_do": sorted(to_do, key=lambda each: (each.window.due_at is None, each.window.due_at or 0)),
        "courses": [
            (
                member.course,
                total_of(standings, member),
                [s for s in past if s.assignment.course_id == member.course_id],
            )
            for member in members
        ],
        "reminding": reminding,
    }
    return render(request, "peerlight/assignments/due.html", context)
