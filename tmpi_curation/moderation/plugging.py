"""Where moderation attaches to a course."""

from typing import Any

from django.db.models import QuerySet
from django.template.loader import render_to_string
from django.utils.translation import gettext_lazy as _

from peerlight.courses.access import STAFF
from peerlight.courses.extensions import PANELS, PERSONAL_DATA, TABS, Tab
from peerlight.courses.models import Member
from peerlight.prepared import prepared
from tmpi_curation.moderation.models import Comment


def comments_to(member: Member) -> QuerySet[Comment]:
    return Comment.objects.filter(explanation__author=member)


@prepared
def _comments_on(explanation_id: int) -> QuerySet[Comment]:
    return Comment.objects.filter(explanation=explanation_id)


def comments_panel(context: dict[str, Any]) -> str:
    comments = _comments_on(context["result"].own.pk)
    if unread := [comment.pk for comment in comments if not comment.is_read]:
        Comment.objects.filter(pk__in=unread).update(is_read=True)
    return render_to_string("peerlight/moderation/comments.html", {"comments": comments}) if comments else ""


def unread_panel(context: dict[str, Any]) -> str:
    unread = comments_to(context["request"].peerlight_member).filter(
        is_read=False, explanation__attempt__finished_at__isnull=False
    )
    activities = {
        comment.explanation.attempt.activity
        for comment in unread.select_related(
            "explanation__attempt__activity__assignment", "explanation__attempt__activity__question"
        )
        if comment.explanation.attempt
    }
    return render_to_string(
        "peerlight/moderation/unread.html", {"activities": [each for each in activities if not each.is_removed]}
    )


TABS.append(Tab(_("Moderation"), "peerlight:moderation", STAFF, order=50))
PANELS["own_explanation"].append(comments_panel)
PANELS["student_course"].append(unread_panel)
PERSONAL_DATA["comments"] = lambda member: list(comments_to(member).values("teacher_name", "text", "created_at"))
PERSONAL_DATA["reports_made"] = lambda member: list(member.flags.values("reason", "outcome", "created_at"))
