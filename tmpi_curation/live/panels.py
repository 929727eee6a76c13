from django.http import HttpRequest

from peerlight.courses.models import Member, Question
from peerlight.courses.slots import render_panel
from tmpi_curation.live.rounds import current_round
from tmpi_curation.models.live import Phase


def live_now(request: HttpRequest, member: Member) -> str:
    """Someone who has just joined by the projector's code lands on the course's page."""
    live = current_round(member.course_id)
    is_open = live and live.phase != Phase.RESULTS and not live.is_cut_short
    return render_panel(request, "peerlight/live/notice.html", live=live) if is_open else ""


def editing_while_live(request: HttpRequest, member: Member, question: Question) -> str:
    live = current_round(question.course_id)
    is_live = live and live.phase != Phase.RESULTS and live.activity.question_id == question.pk
    return render_panel(request, "peerlight/live/editing.html") if is_live else ""
