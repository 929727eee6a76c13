from contextlib import suppress
from functools import lru_cache

import segno
from django.http import Http404, HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from peerlight.courses.availability.deadlines import Window
from peerlight.courses.availability.held_keys import hold_on_class
from peerlight.courses.availability.visibility import get_activity, visible_activities
from peerlight.courses.errors import Refusal
from peerlight.courses.models import Activity, Member, Role
from peerlight.courses.people.joining_views import join
from peerlight.courses.people.membership import open_invitations
from peerlight.courses.questions.saving import get_question
from peerlight.courses.questions.searching import search
from peerlight.courses.web.access import EVERYONE, STAFF, course_view, memberships, public_url, refuse
from peerlight.courses.web.paging import page_of
from tmpi_curation.kinds import LIVE_QUESTION
from tmpi_curation.live import rounds
from tmpi_curation.live.beacon import beacon_path
from tmpi_curation.models.live import LiveRound, Phase


@course_view(EVERYONE)
def live(request: HttpRequest, member: Member) -> HttpResponseBase:
    current = rounds.current_round(member.course_id)
    if member.is_staff:
        words = request.GET.get("q", "").replace("\0", "")
        questions = search(
            member.course.questions.filter(is_archived=False, is_assignable=True).order_by("-pk"), q=words
        )
        planned = visible_activities(member).filter(kind=LIVE_QUESTION.name, live_round=None)
        context = {"current": current, "planned": planned, "words": words, "page": page_of(request, questions, 50)}
        return render(request, "peerlight/live/choose.html", context)
    if current:
        with suppress(Http404):
            return redirect("peerlight:peer_question", member.course_id, get_activity(member, current.activity_id).pk)
    return render(request, "peerlight/live/lobby.html", _following(request, member, current))


def join_live(request: HttpRequest, token: str) -> HttpResponseBase:
    """Where the QR code leads: straight to the question for a member, and through joining for anyone else."""
    invitation = open_invitations().filter(token=token, role=Role.STUDENT).first()
    if (
        invitation
        and request.user.is_authenticated
        and memberships(request.user).filter(course=invitation.course).exists()
    ):
        return redirect("peerlight:live", invitation.course_id)
    return join(request, token)


@course_view(STAFF)
@require_POST
def ask(request: HttpRequest, member: Member, question_id: int) -> HttpResponseBase:
    try:
        return redirect(
            "peerlight:live_console", member.course_id, rounds.ask_live(get_question(member, question_id)).pk
        )
    except Refusal as refusal:
        return refuse(request, refusal, reverse("peerlight:live", args=[member.course_id]))


@course_view(STAFF)
def console(request: HttpRequest, member: Member, activity_id: int) -> HttpResponseBase:
    activity = get_activity(member, activity_id, LIVE_QUESTION)
    if request.POST.get("phase") in Phase.values:
        back = (
            reverse("peerlight:live_projector", args=[member.course_id])
            if "projector" in request.POST
            else request.path
        )
        try:
            moved = rounds.move_to(activity, request.POST["phase"])
        except Refusal as refusal:
            return refuse(request, refusal, back)
        if moved.activity_id != activity.pk:
            return redirect("peerlight:live_console", member.course_id, moved.activity_id)
        return redirect(back)
    current = LiveRound.objects.filter(activity=activity).first()
    context = _round_context(activity, current) | {"tallies": rounds.tallies_of(activity)}
    if current and current.phase != Phase.RESULTS:
        # The teacher may move on from the projector.
        context |= _following(request, member, rounds.current_round(member.course_id))
    return render(request, "peerlight/live/console.html", context)


@course_view(STAFF)
def projector(request: HttpRequest, member: Member) -> HttpResponseBase:
    current = rounds.current_round(member.course_id)
    context = _following(request, member, current) | _joining(request, member)
    if current:
        activity = get_object_or_404(Activity.objects.select_related("question__latest"), pk=current.activity_id)
        context |= _round_context(activity, current)
        if current.phase == Phase.RESULTS and not context["hold"]:
            context["tallies"] = rounds.tallies_of(activity)
    return render(request, "peerlight/live/projector.html", context)


def _following(request: HttpRequest, member: Member, current: LiveRound | None) -> dict[str, object]:
    return {"beacon": beacon_path(request, member.course_id), "states": current.state if current else "none"}


def _round_context(activity: Activity, current: LiveRound | None) -> dict[str, object]:
    return {
        "activity": activity,
        "version": activity.version,
        "phase": current and current.phase,
        "window": Window(activity.assignment),
        "is_cut_short": current and current.is_cut_short,
        "hold": hold_on_class(activity),
        "counts": rounds.counts_of(activity),
    }


def _joining(request: HttpRequest, member: Member) -> dict[str, str]:
    """Nothing where the course has no link for students, as when they come through an LMS."""
    if not (invitation := open_invitations().filter(course=member.course, role=Role.STUDENT).first()):
        return {}
    address = public_url(request, reverse("peerlight:join_live", args=[invitation.token]))
    return {"address": address, "qr_code": _qr_code(address)}


@lru_cache(64)
def _qr_code(address: str) -> str:
    """The projector fetches its page again for each new count, and drawing this took longer than all the rest."""
    return segno.make_qr(address).svg_data_uri(omitsize=True, light="#fff")
