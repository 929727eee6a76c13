"""One address for all three steps. The stored attempt decides which one shows, so none can be skipped or redone."""

import re
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from peerlight.courses.availability.deadlines import Window
from peerlight.courses.errors import Refusal
from peerlight.courses.models import Attempt, Member
from peerlight.courses.web.access import EVERYONE, STUDENTS, course_view, refuse
from peerlight.courses.web.forms import Form
from peerlight.courses.writes.basis import Conflict
from tmpi_curation.activities import get_question_activity, live_phase, open_question
from tmpi_curation.answering import drafts, flow
from tmpi_curation.answering.draft_views import draft_context, draft_form, take_back_held_form
from tmpi_curation.answering.drafts import REWRITE
from tmpi_curation.answering.flow import Step
from tmpi_curation.answering.forms import AnswerForm, DraftForm, RewriteForm, VoteForm
from tmpi_curation.answering.preview_views import preview_steps
from tmpi_curation.answering.rendering import render_review, render_step
from tmpi_curation.answering.results import result_of
from tmpi_curation.live.beacon import beacon_path, state_of
from tmpi_curation.models.live import Phase


@course_view(EVERYONE, locks_for=STUDENTS)
def question(request: HttpRequest, member: Member, activity_id: int) -> HttpResponseBase:
    activity = get_question_activity(member, activity_id)
    if member.is_staff:
        return preview_steps(request, activity.asked, activity)
    attempt = open_question(member, activity)
    if request.method != "POST":
        return redirect(request.path) if take_back_held_form(request, attempt) else _show(request, attempt)
    try:
        return _act(request, attempt)
    except Refusal as refusal:
        return refuse(request, refusal, request.path)


def _show(
    request: HttpRequest, attempt: Attempt, form: Form | None = None, conflict: Conflict | None = None
) -> HttpResponseBase:
    step = flow.step_of(attempt)
    context: dict[str, Any] = {
        "attempt": attempt,
        "activity": attempt.activity,
        "version": flow.visible_version(attempt),
    }
    context |= _following(request, attempt, step)
    if step == Step.REVIEW:
        items, context["is_screening"] = flow.review_of(attempt, may_wait=True)
        context["sets_drawn"] = flow.sets_drawn(attempt)
        form = form if isinstance(form, RewriteForm) else None
        has_box = bool(items) and attempt.activity.assignment.allows_rewriting
        if has_box and form is None:
            form = VoteForm(initial=drafts.stored_draft(attempt))
        context |= draft_context(request, attempt, form if has_box else None, conflict) | {"keeps_rewrite": has_box}
        return render_review(request, context, attempt.explanation, items, form)
    if step == Step.RESULT:
        context["result"] = result_of(attempt)
    elif step == Step.ANSWER:
        context["form"] = form if isinstance(form, DraftForm) else DraftForm(initial=attempt.draft)
    return render_step(request, step, context | draft_context(request, attempt, context.get("form"), conflict))


def _following(request: HttpRequest, attempt: Attempt, step: Step) -> dict[str, Any]:
    """For a live question, the states in which this page is still the right one."""
    activity, phase = attempt.activity, live_phase(attempt.activity)
    if phase is None:
        return {}
    course_id = activity.assignment.course_id
    if phase in ("", Phase.RESULTS) or Window(activity.assignment).has_closed:
        states = state_of(course_id)
    else:
        # Someone still writing when the review starts is left to finish.
        states = f"{activity.pk}:{phase}" + (f" {activity.pk}:{Phase.REVIEW}" if step == Step.ANSWER else "")
    return {"beacon": beacon_path(request, course_id), "states": states}


def _act(request: HttpRequest, attempt: Attempt) -> HttpResponseBase:
    action = request.POST.get("action")
    if action in ("answer", "draft", "vote") or "flag" in request.POST:
        return _write(request, attempt)
    if action == "finish":
        flow.finish_without_review(attempt)
    elif action in ("share", "unshare"):
        flow.set_sharing(attempt, action == "share")
    return redirect(request.path)


def _write(request: HttpRequest, attempt: Attempt) -> HttpResponseBase:
    """Whichever button was pressed, the text in the form is sent, saved or shown again."""
    action, basis = request.POST.get("action", ""), request.POST.get("basis")
    form = {"answer": AnswerForm, "vote": VoteForm}.get(action, draft_form)(request.POST)
    if not form.is_valid():
        typed = draft_form(request.POST)
        if flow.step_of(attempt) != (Step.REVIEW if REWRITE in typed.fields else Step.ANSWER) and typed.is_valid():
            drafts.save_draft(attempt, typed.cleaned_data, basis)
        return _show(request, attempt, form)
    fields = form.cleaned_data
    try:
        if action == "answer":
            drafts.send_answer(attempt, **fields, basis=basis)
        elif action != "vote":
            drafts.save_draft(attempt, fields, basis)
        elif not drafts.send_vote(attempt, fields["pick"], fields[REWRITE], basis):
            messages.warning(request, _("This rewrite came too late to be used. It is kept at the end of this page."))
    except Conflict as conflict:
        return _show(request, attempt, form, conflict)
    if re.fullmatch("[0-9]{1,3}", position := request.POST.get("flag", "")):
        return redirect("peerlight:flag", attempt.member.course_id, attempt.activity_id, position)
    if action == "draft":
        messages.success(request, _("Draft saved."))
    return redirect(request.path)
