"""One address for all three steps. The stored attempt decides which one shows, so none can be skipped or redone."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponseBase, JsonResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from peerlight.courses.access import EVERYONE, STUDENTS, course_view, refuse
from peerlight.courses.attempts import save_draft
from peerlight.courses.deadlines import Window
from peerlight.courses.errors import Refusal
from peerlight.courses.models import Attempt, Member
from tmpi_curation import flow
from tmpi_curation.flow import Step
from tmpi_curation.forms import AnswerForm, DraftForm, VoteForm
from tmpi_curation.live.beacon import beacon_path, state_of
from tmpi_curation.live.models import Phase
from tmpi_curation.results import result_of
from tmpi_curation.screening import nudge
from tmpi_curation.views.preview import preview_steps
from tmpi_curation.views.steps import render_review, render_step


@course_view(EVERYONE)
def question(request: HttpRequest, member: Member, activity_id: int) -> HttpResponseBase:
    activity = flow.get_question_activity(member, activity_id)
    if member.is_staff:
        return preview_steps(request, activity.asked, activity)
    attempt = flow.open_question(member, activity)
    if request.method != "POST":
        return _show(request, attempt)
    try:
        return _act(request, attempt) or redirect(request.path)
    except Refusal as refusal:
        return refuse(request, refusal, request.path)


@course_view(STUDENTS)
@require_POST
def draft(request: HttpRequest, member: Member, activity_id: int) -> HttpResponseBase:
    attempt = flow.open_question(member, flow.get_question_activity(member, activity_id))
    form = DraftForm(request.POST)
    if not form.is_valid():
        return JsonResponse(form.errors, status=400)
    save_draft(attempt, form.cleaned_data)
    return JsonResponse({"nudge": nudge(attempt.version_seen, form.cleaned_data["text"])})


def _show(
    request: HttpRequest, attempt: Attempt, form: DraftForm | None = None, vote_form: VoteForm | None = None
) -> HttpResponseBase:
    step = flow.step_of(attempt)
    context: dict[str, Any] = {
        "attempt": attempt,
        "activity": attempt.activity,
        "version": flow.visible_version(attempt),
    }
    context |= _following(request, attempt, step)
    if step == Step.REVIEW:
        return render_review(request, context, attempt.explanation, flow.items_to_review(attempt), vote_form)
    if step == Step.RESULT:
        context["result"] = result_of(attempt)
    elif step == Step.ANSWER:
        context["form"] = form or DraftForm(initial=attempt.draft)
    return render_step(request, step, context)


def _following(request: HttpRequest, attempt: Attempt, step: Step) -> dict[str, Any]:
    """For a live question, the states in which this page is still the right one."""
    activity, phase = attempt.activity, flow.live_phase(attempt.activity)
    if phase is None:
        return {}
    course_id = activity.assignment.course_id
    if phase in ("", Phase.RESULTS) or Window(activity.assignment).has_closed:
        states = state_of(course_id)
    else:
        # Someone still writing when the review starts is left to finish.
        states = f"{activity.pk}:{phase}" + (f" {activity.pk}:{Phase.REVIEW}" if step == Step.ANSWER else "")
    return {"beacon": beacon_path(request, course_id), "states": states}


def _act(request: HttpRequest, attempt: Attempt) -> HttpResponseBase | None:
    """A page where the student must correct something, and otherwise None."""
    action = request.POST.get("action")
    if action in ("answer", "draft"):
        form = (AnswerForm if action == "answer" else DraftForm)(request.POST)
        if not form.is_valid():
            return _show(request, attempt, form)
        if action == "answer":
            _answer(attempt, form.cleaned_data)
        else:
            save_draft(attempt, form.cleaned_data)
            messages.success(request, _("Draft saved."))
    elif action == "vote":
        return _vote(request, attempt)
    elif action == "finish":
        flow.finish_without_review(attempt)
    elif action in ("share", "unshare"):
        flow.set_sharing(attempt, action == "share")
    return None


def _vote(request: HttpRequest, attempt: Attempt) -> HttpResponseBase | None:
    form = VoteForm(request.POST)
    if form.is_valid():
        try:
            flow.submit_vote(attempt, form.cleaned_data["pick"], form.cleaned_data["rewritten_text"])
        except Refusal as refusal:
            messages.error(request, str(refusal))
        else:
            return None
    # Shown again and not redirected, so that a rewritten explanation is still in its box.
    return _show(request, attempt, vote_form=form)


def _answer(attempt: Attempt, fields: dict[str, Any]) -> None:
    try:
        flow.submit_answer(attempt, **fields)
    except Refusal:
        save_draft(attempt, fields)
        raise
