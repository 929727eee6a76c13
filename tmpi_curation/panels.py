"""This feature's panels, which feature.py puts in their slots."""

from django.http import HttpRequest

from peerlight.courses.models import Assignment, Attempt, Member, Question
from peerlight.courses.slots import render_panel
from tmpi_curation.live.rounds import current_round
from tmpi_curation.models import Explanation
from tmpi_curation.models.live import Phase
from tmpi_curation.moderation.comments import read_comments, with_unread_comments
from tmpi_curation.scoring.hints import hints_for


def unread_comments(request: HttpRequest, member: Member) -> str:
    activities = with_unread_comments(member)
    return render_panel(request, "peerlight/moderation/unread.html", activities=activities) if activities else ""


def live_now(request: HttpRequest, member: Member) -> str:
    """Someone who has just joined by the projector's code lands on the course's page."""
    live = current_round(member.course_id)
    is_open = live and live.phase != Phase.RESULTS and not live.is_cut_short
    return render_panel(request, "peerlight/live/notice.html", live=live) if is_open else ""


def comments(request: HttpRequest, member: Member, attempt: Attempt) -> str:
    shown = read_comments(attempt)
    return render_panel(request, "peerlight/moderation/comments.html", comments=shown) if shown else ""


def hints(request: HttpRequest, member: Member, attempt: Attempt) -> str:
    worded = hints_for(attempt)
    return render_panel(request, "peerlight/scoring/parts/hints.html", hints=worded) if worded else ""


def reference_text(request: HttpRequest, member: Member) -> str:
    return render_panel(request, "peerlight/scoring/parts/course_settings.html")


def convincing_link(request: HttpRequest, member: Member) -> str:
    return render_panel(request, "peerlight/scoring/parts/report_actions.html")


def briefing_link(request: HttpRequest, member: Member, assignment: Assignment) -> str:
    return render_panel(request, "peerlight/reports/parts/link.html", assignment=assignment)


def question_actions(request: HttpRequest, member: Member, question: Question) -> str:
    return render_panel(request, "peerlight/reports/parts/question_actions.html", question=question)


def editing_while_live(request: HttpRequest, member: Member, question: Question) -> str:
    live = current_round(question.course_id)
    is_live = live and live.phase != Phase.RESULTS and live.activity.question_id == question.pk
    return render_panel(request, "peerlight/live/editing.html") if is_live else ""


def attempt_detail(request: HttpRequest, member: Member, attempt: Attempt) -> str:
    own = Explanation.objects.filter(attempt=attempt).select_related("review").first()
    if own is None:
        return ""
    options = attempt.version_seen.options
    shown = own.review.shown.select_related("explanation") if hasattr(own, "review") else []
    items = [(item, options.get(item.explanation.choice_id or 0)) for item in shown]
    return render_panel(request, "peerlight/peer/parts/attempt_detail.html", own=own, items=items)
