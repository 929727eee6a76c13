"""One address for a quiz question and its result. The stored attempt decides which shows."""

from typing import Any

from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import redirect, render

from highlights import quizzes
from highlights.forms import AnswerForm
from highlights.guidance import before_quiz
from peerlight.courses.access import EVERYONE, course_view, refuse
from peerlight.courses.attempts import open_attempt
from peerlight.courses.deadlines import window_of
from peerlight.courses.errors import Refusal
from peerlight.courses.models import Activity, Attempt, Member


@course_view(EVERYONE)
def quiz(request: HttpRequest, member: Member, activity_id: int) -> HttpResponseBase:
    activity = quizzes.get_quiz(member, activity_id)
    form = AnswerForm(request.POST or None)
    if member.is_staff:
        return _preview(request, activity, form)
    is_arriving = request.method == "GET" and "ready" not in request.GET and not _has_begun(member, activity)
    # Before the attempt starts, so that what they mark on a second look still counts as marked beforehand.
    if is_arriving and (page := before_questions(request, member, activity)):
        return page
    attempt = open_attempt(member, activity)
    if not form.is_valid():
        return _show(request, attempt, form, result=quizzes.result_of(attempt), window=window_of(activity))
    try:
        quizzes.submit_answer(attempt, **form.cleaned_data)
    except Refusal as refusal:
        return refuse(request, refusal, request.path)
    return redirect(request.path)


def before_questions(request: HttpRequest, member: Member, activity: Activity) -> HttpResponseBase | None:
    """The page of passages worth another look, if there are any."""
    if window_of(activity).has_closed or not (passages := before_quiz(member, activity.assignment_id)):
        return None
    return render(request, "peerlight/readings/look_again.html", {"activity": activity, "passages": passages})


def _has_begun(member: Member, activity: Activity) -> bool:
    return member.attempts.filter(activity__assignment=activity.assignment_id, question__isnull=False).exists()


def _preview(request: HttpRequest, activity: Activity, form: AnswerForm) -> HttpResponseBase:
    """The attempt is never saved."""
    attempt = Attempt(activity=activity)
    if not form.is_valid() or form.cleaned_data["choice"] not in attempt.version_seen.options:
        return _show(request, attempt, form, is_preview=True)
    attempt.first_choice_id = form.cleaned_data["choice"]
    return _show(request, attempt, form, is_preview=True, result=quizzes.marked(attempt))


def _show(request: HttpRequest, attempt: Attempt, form: AnswerForm, **more: Any) -> HttpResponseBase:
    context = {"attempt": attempt, "activity": attempt.activity, "version": attempt.version_seen, "form": form}
    return render(request, "peerlight/readings/quiz.html", context | more)
