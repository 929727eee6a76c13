"""The links by which people join a course."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from peerlight.conf import options
from peerlight.courses.errors import Refusal
from peerlight.courses.models import Assignment, Course, Invitation, Member, Role
from peerlight.courses.people import membership
from peerlight.courses.web.access import TEACHERS, course_view, memberships, refuse
from peerlight.courses.web.filters import number_in
from peerlight.courses.writes.repeated_forms import once_only


@course_view(TEACHERS)
@require_POST
def invite(request: HttpRequest, member: Member) -> HttpResponseBase:
    if token := request.POST.get("withdraw"):
        member.course.invitations.filter(token=token).delete()
        messages.success(request, _("That link no longer works."))
    elif request.POST.get("role") in Role.values:
        membership.invite(member.course, request.POST["role"])
        messages.success(request, _("Here is the new link."))
    return redirect("peerlight:people", member.course_id)


@once_only
def join(request: HttpRequest, token: str) -> HttpResponseBase:
    invitation = membership.open_invitations().filter(token=token).first()
    if invitation is None:
        return _without_invitation(request)
    if request.user.is_authenticated:
        if not invitation.is_single_use and memberships(request.user).filter(course=invitation.course).exists():
            return redirect(landing(request, invitation))
        if request.method == "POST":
            try:
                membership.accept(invitation, request.user)
            except Refusal as refusal:
                return refuse(request, refusal, "peerlight:home")
            return redirect(landing(request, invitation))
    sign_up_url = options.SIGN_UP_URL_NAME and reverse(options.SIGN_UP_URL_NAME, args=[token], query=request.GET)
    return render(request, "peerlight/people/join.html", {"invitation": invitation, "sign_up_url": sign_up_url})


def _without_invitation(request: HttpRequest) -> HttpResponseBase:
    """An assignment's link must go on working for the class after joining is turned off."""
    if request.user.is_authenticated:
        own = Assignment.objects.filter(course__in=memberships(request.user).values("course"))
        if assignment := own.filter(pk=number_in(request, "assignment") or 0).first():
            return redirect(assignment)
    return render(request, "peerlight/people/join_expired.html", status=404)


def landing(request: HttpRequest, invitation: Invitation) -> Assignment | Course | str:
    """Where a link leads once its holder has joined: to the assignment that it names, if students can see that."""
    if invitation.course is None:
        return "peerlight:home"
    visible = invitation.course.assignments.filter(is_published=True, is_archived=False)
    return visible.filter(pk=number_in(request, "assignment") or 0).first() or invitation.course
