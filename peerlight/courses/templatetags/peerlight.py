from datetime import datetime, timedelta
from typing import Any

from django import template
from django.conf import settings
from django.contrib.auth.views import redirect_to_login
from django.template.loader import render_to_string
from django.urls import get_script_prefix, reverse
from django.utils import formats, timezone
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext as _

from peerlight.courses import slots
from peerlight.courses.availability.deadlines import is_late, window_of
from peerlight.courses.models import Attempt
from peerlight.courses.plugins import features
from peerlight.courses.questions.images import render_with_images
from peerlight.formats.markup import render_plain
from peerlight.formats.numbers import whole_percent

register = template.Library()
register.filter("markdown", render_with_images)


@register.filter
def plain(text: str) -> SafeString:
    """A student's text."""
    return mark_safe(render_plain(text))


@register.filter
def when(moment: datetime) -> SafeString:
    local = timezone.localtime(moment)
    # Translators: a Django date format.
    pattern = _("D j M, H:i T") if local.year == timezone.now().year else _("j M Y, H:i T")
    return format_html('<time datetime="{}">{}</time>', local.isoformat(), formats.date_format(local, pattern))


@register.filter
def duration(length: timedelta | float | None) -> str:
    if length is None:
        return ""
    seconds = length.total_seconds() if isinstance(length, timedelta) else length
    if seconds < 90:
        return _("%s s") % formats.number_format(round(seconds, 1 if seconds < 10 else None))
    return _("%d min") % round(seconds / 60)


@register.simple_tag
def percent(part: float, whole: float = 1) -> int:
    """`{% percent 5 8 %}` and `{% percent 0.625 as name %}` both give 63."""
    return whole_percent(part or 0, whole)


@register.simple_tag(takes_context=True)
def course_url(context: template.Context, name: str, *args: object) -> str:
    """A Peerlight URL within the current course."""
    return reverse(
        name if ":" in name else f"peerlight:{name}", args=[context["request"].peerlight_member.course_id, *args]
    )


@register.simple_tag(takes_context=True)
def sign_in_url(context: template.Context) -> str:
    return redirect_to_login(context["request"].get_full_path(), settings.LOGIN_URL).url


@register.inclusion_tag("peerlight/parts/tabs.html", takes_context=True)
def peerlight_tabs(context: template.Context, path_info: str, role: str = "") -> dict[str, object]:
    """The current course's tabs for that role or, with none, the site admin's."""
    if role:
        tabs = [tab for feature in features() for tab in feature.tabs if role in tab.roles]
    else:
        tabs = [tab for feature in features() for tab in feature.site_tabs]
    arguments = [context["request"].peerlight_member.course_id] if role else []
    links = [(tab.title, reverse(tab.url_name, args=arguments)) for tab in sorted(tabs, key=lambda tab: tab.order)]
    path = get_script_prefix() + path_info.removeprefix("/")
    current = max((url for _title, url in links if path.startswith(url)), key=len, default="")
    return {"links": links, "current": current}


@register.simple_tag(takes_context=True)
def peerlight_panels(context: template.Context, slot: str, *subject: object) -> SafeString:
    """What the features show in the slot of that name in slots.py."""
    request = context["request"]
    return mark_safe("".join(getattr(slots, slot).send(request, request.peerlight_member, *subject)))


@register.inclusion_tag("peerlight/parts/link.html", takes_context=True)
def copyable_link(context: template.Context, target: Any, label: str) -> dict[str, object]:
    return {"url": context["request"].build_absolute_uri(target.get_absolute_url()), "label": label}


@register.simple_tag
def late_notice(attempt: Attempt | None) -> str:
    if not attempt or attempt.finished_at or not is_late(attempt.activity):
        return ""
    return render_to_string("peerlight/parts/late.html", {"window": window_of(attempt.activity)})
