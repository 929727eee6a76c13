"""The student's steps for staff. The answer travels in the form, so nothing is recorded."""

from typing import Any

from django.http import HttpRequest, HttpResponseBase
from django.utils import timezone

from peerlight.courses.models import Activity, Assignment, Attempt, Member, Question
from peerlight.courses.questions.saving import get_question
from peerlight.courses.web.access import NOBODY, STAFF, course_view
from tmpi_curation.answering.flow import Step
from tmpi_curation.answering.forms import AnswerForm, DraftForm
from tmpi_curation.answering.rendering import render_review, render_step
from tmpi_curation.answering.results import result_of
from tmpi_curation.models import Explanation
from tmpi_curation.selection.drawing import draw_for


@course_view(STAFF, locks_for=NOBODY)
def preview(request: HttpRequest, member: Member, question_id: int) -> HttpResponseBase:
    question = get_question(member, question_id)
    return preview_steps(request, question, Activity(question=question, assignment=Assignment(course=member.course)))


def preview_steps(request: HttpRequest, question: Question, activity: Activity) -> HttpResponseBase:
    version = question.version
    context: dict[str, Any] = {"is_preview": True, "activity": activity, "version": version}
    form = AnswerForm(request.POST or None)
    if not form.is_valid() or form.cleaned_data["choice"] not in version.options:
        return render_step(request, Step.ANSWER, context | {"form": form if form.is_bound else DraftForm()})
    attempt = Attempt(activity=activity, first_choice_id=form.cleaned_data["choice"], finished_at=timezone.now())
    own = Explanation(attempt=attempt, choice_id=attempt.first_choice_id, text=form.cleaned_data["text"])
    if request.POST.get("action") == "answer":
        return render_review(
            request, context, own, draw_for(own, question, version, activity.assignment.explanations_shown).items
        )
    # In a preview, a pick's value is the choice that it backs.
    picked = {str(choice): choice for choice in version.options}.get(request.POST.get("pick", ""))
    attempt.final_choice_id = picked or attempt.first_choice_id
    return render_step(request, Step.RESULT, context | {"attempt": attempt, "result": result_of(attempt)})
