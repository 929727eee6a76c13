from datetime import datetime
from typing import Any

from django import template
from django.urls import NoReverseMatch, reverse
from django.utils.formats import date_format, number_format
from django.utils.html import format_html
from django.utils.translation import gettext as _

from peerlight.courses.assignments.deadlines import Window
from peerlight.courses.assignments.held_keys import Hold, hold_on
from peerlight.courses.grading.gradebook import Line
from peerlight.courses.grading.grades import Grade
from peerlight.courses.models import Assignment, Attempt, AuditEntry, Course, Member
from peerlight.courses.templatetags.peerlight import when
from peerlight.formats.numbers import whole_percent

register = template.Library()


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


@register.inclusion_tag("peerlight/grades/cell.html")
def grade_cell(line: Line, grade: Grade, window: Window) -> dict[str, Any]:
    return {
        "percent": whole_percent(grade.percent, 100) if grade.is_worth_showing(window) else None,
        "is_unfinished": grade.finished < grade.size and not grade.is_adjusted and not window.has_closed,
        "is_excused": grade.is_excused,
        "is_overridden": grade.override is not None,
        "is_dropped": window.assignment.pk in line.total.dropped,
        "is_late": grade.is_late,
        "follows_key": grade.follows_key,
    }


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
