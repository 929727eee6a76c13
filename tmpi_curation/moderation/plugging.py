"""Where moderation attaches to a course."""

from typing import Any

from django.template.loader import render_to_string
from django.utils.translation import gettext_lazy as _

from peerlight.courses.models import Member
from peerlight.courses.plugins import PANELS, PERSONAL_DATA, TABS, Tab
from peerlight.courses.web.access import STAFF
from tmpi_curation.moderation.comments import comments_to, read_comments, with_unread_comments


def comments_panel(context: dict[str, Any]) -> str:
    comments = read_comments(context["attempt"])
    return render_to_string("peerlight/moderation/comments.html", {"comments": comments}) if comments else ""


def unread_panel(context: dict[str, Any]) -> str:
    activities = with_unread_comments(context["request"].peerlight_member)
    return render_to_string("peerlight/moderation/unread.html", {"activities": activities}) if activities else ""


def comments_of(member: Member) -> list[dict[str, Any]]:
    fields = ("teacher_name", "text", "created_at")
    return [{name: getattr(comment, name) for name in fields} for comment in comments_to(member)]


TABS.append(Tab(_("Moderation"), "peerlight:moderation", STAFF, order=50))
PANELS["peer_step"].append(comments_panel)
PANELS["student_course"].append(unread_panel)
PERSONAL_DATA["comments"] = comments_of
PERSONAL_DATA["reports_made"] = lambda member: list(member.flags.values("reason", "outcome", "created_at"))
