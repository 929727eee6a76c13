from django.http import HttpRequest
from django.utils.html import format_html
from django.utils.translation import gettext as _

from highlights.quizzes.forms import LaterQuizForm
from highlights.quizzes.guidance import after_miss, reading_behind
from highlights.quizzes.later import coming_later_quizzes, unscheduled_questions
from peerlight.courses.models import Activity, Assignment, Attempt, Member
from peerlight.courses.slots import render_panel


def before_answer(request: HttpRequest, member: Member, activity: Activity) -> str:
    if not (reading := reading_behind(member, activity)):
        return ""
    label = _("Look it up in “%(reading)s”") % {"reading": reading}
    return format_html(
        '<p class="muted"><a href="{}?from={}">{}</a></p>', reading.get_absolute_url(), activity.pk, label
    )


def after_question(request: HttpRequest, member: Member, attempt: Attempt) -> str:
    passages = after_miss(attempt)
    if not passages:
        return ""
    had_marked = any(passage.was_marked for passage in passages)
    return render_panel(
        request,
        "peerlight/readings/panels/after_question.html",
        activity=attempt.activity,
        passages=passages,
        had_marked=had_marked,
    )


def later_quiz(request: HttpRequest, member: Member, assignment: Assignment) -> str:
    if not member.is_teacher:
        return ""
    coming = coming_later_quizzes(assignment)
    form = LaterQuizForm() if unscheduled_questions(assignment, coming).exists() else None
    if not (coming or form):
        return ""
    return render_panel(
        request, "peerlight/readings/panels/later_quiz.html", assignment=assignment, coming=coming, form=form
    )
