"""A quiz question and its result share one address. The stored attempt decides which shows."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from highlights.quizzes import answering
from highlights.quizzes.forms import AnswerForm, LaterQuizForm
from highlights.quizzes.guidance import before_questions
from highlights.quizzes.later import schedule_later_quiz
from peerlight.courses.assignments.attempts import open_attempt
from peerlight.courses.availability.deadlines import window_of
from peerlight.courses.availability.visibility import get_activity, get_assignment
from peerlight.courses.errors import Refusal
from peerlight.courses.models import Activity, Attempt, Member
from peerlight.courses.web.access import EVERYONE, STUDENTS, TEACHERS, course_view, refuse


@course_view(EVERYONE, locks_for=STUDENTS)
def quiz(request: HttpRequest, member: Member, activity_id: int) -> HttpResponseBase:
    activity = answering.get_quiz(member, activity_id)
    form = AnswerForm(request.POST or None)
    if member.is_staff:
        return _preview(request, activity, form)
    # Before the attempt starts, so that what they mark on a second look still counts as marked beforehand.
    if request.method == "GET" and "ready" not in request.GET and (page := _passages_page(request, member, activity)):
        return page
    attempt = open_attempt(member, activity)
    if form.is_valid():
        try:
            answering.submit_answer(attempt, **form.cleaned_data)
        except Refusal as refusal:
            # Shown again and not redirected, so that their choice is still ticked.
            messages.error(request, str(refusal))
        else:
            return redirect(request.path)
    return _show(request, attempt, form, result=answering.result_of(attempt), window=window_of(activity))


@course_view(STUDENTS)
def look_again(request: HttpRequest, member: Member, activity_id: int) -> HttpResponseBase:
    """The way from a reading to a question of any kind."""
    activity = get_activity(member, activity_id)
    return _passages_page(request, member, activity) or redirect(activity)


def _passages_page(request: HttpRequest, member: Member, activity: Activity) -> HttpResponseBase | None:
    if not (passages := before_questions(member, activity)):
        return None
    return render(request, "peerlight/readings/look_again.html", {"activity": activity, "passages": passages})


def _preview(request: HttpRequest, activity: Activity, form: AnswerForm) -> HttpResponseBase:
    """The attempt is never saved."""
    attempt = Attempt(activity=activity)
    if not form.is_valid() or form.cleaned_data["choice"] not in attempt.version_seen.options:
        return _show(request, attempt, form, is_preview=True)
    attempt.first_choice_id = form.cleaned_data["choice"]
    return _show(request, attempt, form, is_preview=True, result=answering.marked(attempt))


def _show(request: HttpRequest, attempt: Attempt, form: AnswerForm, **more: object) -> HttpResponseBase:
    context = {"attempt": attempt, "activity": attempt.activity, "version": attempt.version_seen, "form": form}
    return render(request, "peerlight/readings/quiz.html", context | more)


@course_view(TEACHERS)
@require_POST
def later_quiz(request: HttpRequest, member: Member, assignment_id: int) -> HttpResponseBase:
    assignment, form = get_assignment(member, assignment_id), LaterQuizForm(request.POST)
    try:
        if not form.is_valid():
            raise Refusal(_("Give a number of days from 1 to 365."))
        return redirect(schedule_later_quiz(assignment, form.cleaned_data["days"]))
    except Refusal as refusal:
        return refuse(request, refusal, assignment)
