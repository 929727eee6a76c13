from django.http import HttpRequest

from peerlight.courses.models import Attempt, Member
from peerlight.courses.slots import render_panel
from tmpi_curation.moderation.comments import read_comments, with_unread_comments


def unread_comments(request: HttpRequest, member: Member) -> str:
    activities = with_unread_comments(member)
    return render_panel(request, "peerlight/moderation/unread.html", activities=activities) if activities else ""


def comments(request: HttpRequest, member: Member, attempt: Attempt) -> str:
    shown = read_comments(attempt)
    return render_panel(request, "peerlight/moderation/comments.html", comments=shown) if shown else ""
