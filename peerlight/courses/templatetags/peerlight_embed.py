"""Tags that put Peerlight inside a host project's pages, and the one that puts its pages inside the host's frame."""

from typing import Any

from django import template
from django.http import Http404
from django.urls import reverse
from django.utils.safestring import SafeString, mark_safe

from peerlight.courses.availability.visibility import visible_activities, visible_assignments
from peerlight.courses.models import Activity, Assignment, Member
from peerlight.courses.web.access import EVERYONE, STAFF, get_member

register = template.Library()
embed = register.inclusion_tag("peerlight/parts/embed.html", takes_context=True)


@embed
def peerlight_activity(context: template.Context, activity: Activity | int) -> dict[str, object]:
    """A question or a reading. Staff get its preview."""
    found = _activity(context, activity, EVERYONE)
    return {"title": found, "url": found and found.get_absolute_url()}


@embed
def peerlight_report(context: template.Context, activity: Activity | int) -> dict[str, object]:
    """Shows nothing to anyone but the course's staff."""
    found = _activity(context, activity, STAFF)
    url = found and reverse(found.behaviour.report_url_name, args=[found.assignment.course_id, found.pk])
    return {"title": found, "url": url, "is_quiet": True}


@embed
def peerlight_assignment(context: template.Context, assignment: Assignment | int) -> dict[str, object]:
    number = _id_of(assignment)
    member = _viewer(context, Assignment.objects.filter(pk=number).values_list("course", flat=True).first(), EVERYONE)
    found = member and visible_assignments(member).filter(pk=number).first()
    return {"title": found, "url": found and found.get_absolute_url()}


def _id_of(row: Any) -> int:
    """A template gives "" for a value that is missing."""
    return int(getattr(row, "pk", row) or 0)


def _activity(context: template.Context, activity: Activity | int, roles: tuple[str, ...]) -> Activity | None:
    number = _id_of(activity)
    course_id = Activity.objects.filter(pk=number).values_list("assignment__course", flat=True).first()
    member = _viewer(context, course_id, roles)
    return visible_activities(member).filter(pk=number).first() if member else None


def _viewer(context: template.Context, course_id: int | None, roles: tuple[str, ...]) -> Member | None:
    user = context["request"].user
    try:
        return get_member(user, course_id, roles) if course_id and user.is_authenticated else None
    except Http404:
        return None


@register.simple_block_tag
def peerlight_capture(content: str) -> SafeString:
    """A frame gets our page as values and not as blocks, whose names could collide with its own."""
    return mark_safe(content.strip())
