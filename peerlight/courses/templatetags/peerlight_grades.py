from datetime import datetime
from typing import Any

from django import template
from django.urls import NoReverseMatch, reverse
from django.utils.formats import date_format, number_format
from django.utils.html import format_html
from django.utils.translation import gettext as _

from peerlight.courses.availability.held_keys import Hold, hold_on
from peerlight.courses.grading.cells import grade_cell
from peerlight.courses.models import Assignment, Attempt, AuditEntry, Course, Member
from peerlight.courses.templatetags.peerlight import when

register = template.Library()
register.inclusion_tag("peerlight/grading/cell.html")(grade_cell)


@register.simple_tag
def student_link(student: Member) -> str:
    """To the student's history where a feature offers one, and otherwise to their page under People."""
    try:
        url = reverse("peerlight:student_history", args=[student.course_id, student.pk])
    except NoReverseMatch:
        url = student.get_absolute_url()
    return format_html('<a href="{}">{}</a>', url, student.name)


@register.simple_tag
def key_hold(attempt: Attempt) -> Hold | None:
    return hold_on(attempt)


@register.filter(expects_localtime=True)
def to_the_second(moment: datetime) -> str:
    # Translators: a Django date format.
    return date_format(moment, _("D j M Y, H:i:s T"))


@register.filter
def audit_subject(entry: AuditEntry) -> str:
    if entry.kind != AuditEntry.Kind.SETTING:
        return entry.subject
    if entry.subject == "is_archived":
        return _("removed")
    field: Any = (Assignment if entry.assignment_id else Course)._meta.get_field(entry.subject)
    return str(field.verbose_name)


@register.simple_tag
def audit_value(entry: AuditEntry, value: Any) -> str:
    setting = entry.subject if entry.kind == AuditEntry.Kind.SETTING else ""
    if entry.kind == AuditEntry.Kind.KEY and not value:
        return _("none of the choices that they were offered")
    if value is None or value == "":
        return _("none")
    if isinstance(value, bool):
        return _("yes") if value else _("no")
    if entry.kind == AuditEntry.Kind.EXTENSION or setting.endswith("_at"):
        return when(datetime.fromisoformat(value))
    if setting == "reveal":
        return str(Assignment.Reveal(value).label)
    if isinstance(value, float):
        return _("%(percent)s%%") % {"percent": number_format(f"{value:g}")}
    return str(value)
