"""Rewriting an explanation for the credit. It has a page of its own, with nobody else's words in view."""

from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import redirect, render

from peerlight.courses.errors import Refusal
from peerlight.courses.models import Member
from peerlight.courses.web.access import STUDENTS, course_view, refuse
from tmpi_curation.activities import get_question_activity, open_question
from tmpi_curation.answering import drafts
from tmpi_curation.answering.forms import SecondTryForm
from tmpi_curation.credit.earning import status_of


@course_view(STUDENTS)
def rewrite(request: HttpRequest, member: Member, activity_id: int) -> HttpResponseBase:
    activity = get_question_activity(member, activity_id)
    attempt, form = open_question(member, activity), SecondTryForm(request.POST or None)
    if form.is_valid():
        try:
            drafts.send_rewrite(attempt, **form.cleaned_data)
        except Refusal as refusal:
            return refuse(request, refusal, activity)
        return redirect(request.path if attempt.lacks_explanation else activity)
    status = status_of(attempt)
    if not status or not (status.may_rewrite or form.is_bound):
        return redirect(activity)
    version, own = attempt.version_seen, attempt.explanation
    if not form.is_bound:
        form = SecondTryForm(initial={drafts.REWRITE: own.rewritten_text})
    context = {"activity": activity, "attempt": attempt, "version": version, "status": status, "form": form}
    return render(request, "peerlight/credit/rewrite.html", context | {"option": version.options[own.choice_id or 0]})
