"""Pages that belong to a person and to no one course."""

from django.contrib import messages
from django.contrib.auth import BACKEND_SESSION_KEY
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt

from peerlight.courses.api_tokens.tokens import create_token
from peerlight.courses.assignments import reminders
from peerlight.courses.assignments.overview import standings_across, total_of
from peerlight.courses.errors import Refusal
from peerlight.courses.mail import outbox
from peerlight.courses.models import ApiToken, Role
from peerlight.courses.people.forms import TokenForm
from peerlight.courses.web.access import memberships, refuse
from peerlight.courses.writes.repeated_forms import marked, once_only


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
    return render(request, "peerlight/class/due.html", context)


@csrf_exempt  # the signed token is the proof, and mail programs post here without a form
def stop_reminders(request: HttpRequest, token: str) -> HttpResponseBase:
    if (member := reminders.member_of(token)) is None:
        raise Http404
    if request.method == "POST":
        member.wants_reminders = False
        member.save(update_fields=["wants_reminders"])
    return render(request, "peerlight/class/stop_reminders.html", {"member": member})


@login_required
@never_cache
@once_only
def api_tokens(request: HttpRequest) -> HttpResponseBase:
    own, secret = ApiToken.objects.filter(user=request.user.pk).order_by("-pk"), ""
    if (revoked := request.POST.get("revoke", "")).isdecimal():
        own.filter(pk=revoked).delete()
        messages.success(request, _("That token no longer works."))
        return redirect("peerlight:tokens")
    form = TokenForm(request.POST or None)
    if form.is_valid():
        try:
            secret = create_token(request.user, request.session.get(BACKEND_SESSION_KEY, ""), **form.cleaned_data)
        except Refusal as refusal:
            return refuse(request, refusal, "peerlight:tokens")
        form = TokenForm()
    page = render(request, "peerlight/class/tokens.html", {"tokens": own, "form": form, "secret": secret})
    return marked(page, is_done=bool(secret))
