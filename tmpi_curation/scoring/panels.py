from django.http import HttpRequest

from peerlight.courses.models import Attempt, Member
from peerlight.courses.slots import render_panel
from tmpi_curation.scoring.hints import hints_for


def hints(request: HttpRequest, member: Member, attempt: Attempt) -> str:
    worded = hints_for(attempt)
    return render_panel(request, "peerlight/scoring/parts/hints.html", hints=worded) if worded else ""


def reference_text(request: HttpRequest, member: Member) -> str:
    return render_panel(request, "peerlight/scoring/parts/course_settings.html")


def convincing_link(request: HttpRequest, member: Member) -> str:
    return render_panel(request, "peerlight/scoring/parts/report_actions.html")
