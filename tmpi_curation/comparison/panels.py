from django.http import HttpRequest

from peerlight.courses.models import Attempt, Member
from peerlight.courses.slots import render_panel
from tmpi_curation.comparison.arms import notice_for


def notice(request: HttpRequest, member: Member, attempt: Attempt) -> str:
    words = notice_for(attempt)
    return render_panel(request, "peerlight/comparison/parts/notice.html", notice=words) if words else ""


def in_settings(request: HttpRequest, member: Member) -> str:
    return render_panel(request, "peerlight/comparison/parts/course_settings.html", is_running=member.course.runs_study)
