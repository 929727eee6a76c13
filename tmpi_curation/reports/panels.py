from django.http import HttpRequest

from peerlight.courses.models import Assignment, Member, Question
from peerlight.courses.slots import render_panel


def briefing_link(request: HttpRequest, member: Member, assignment: Assignment) -> str:
    return render_panel(request, "peerlight/reports/parts/link.html", assignment=assignment)


def question_actions(request: HttpRequest, member: Member, question: Question) -> str:
    return render_panel(request, "peerlight/reports/parts/question_actions.html", question=question)
