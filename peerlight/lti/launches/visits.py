"""Staying signed in after a launch, inside a frame on another site.

A visit's key is in its URLs, and a partitioned cookie says who launched last in this browser. A request needs both.
So a copied link is of no use to anyone else, and on a shared computer the next person's launch ends the last one's
visits.
"""

import hashlib
import re
import secrets
from contextlib import suppress
from datetime import datetime, timedelta
from typing import Any

from django.core.signing import BadSignature, TimestampSigner
from django.http import HttpRequest, HttpResponse, HttpResponseBase, HttpResponseRedirect
from django.middleware.csrf import CSRF_SESSION_KEY
from django.urls import get_script_prefix, reverse
from django.utils import timezone, translation

from peerlight.courses.web.access import PeerlightRequest
from peerlight.lti.models import LmsMember, Visit

LIFE = timedelta(hours=12)
LIFE_WITHOUT_COOKIE = timedelta(hours=3)
# The whole of the site's own path follows the key, since the part up to it becomes Django's script prefix.
PATH = re.compile(r"(?P<prefix>.*?/lti/visit/(?P<key>[0-9a-f]{32}))(?P<rest>/.*)", re.DOTALL)
# A key of a visit's data.
LANGUAGE = "language"


class VisitRequest(PeerlightRequest):
    """A type only. A request outside a visit lacks the attribute."""

    peerlight_visit: Visit


def set_frame_cookie(response: HttpResponseBase, name: str, value: str, **options: Any) -> None:
    """The one kind of cookie that a frame keeps when third-party cookies are blocked."""
    response.set_cookie(name, value, secure=True, httponly=True, **options)
    # Neither Django 5.2 nor Python before 3.14 knows the attribute.
    response.cookies[name]["samesite"] = "None; Partitioned"


def allow_framing(response: HttpResponseBase) -> None:
    """By any site: an LMS's address cannot be told from its issuer, and nobody else knows a visit's URL."""
    response.xframe_options_exempt = True  # type: ignore[attr-defined]
    response.headers.pop("X-Frame-Options")
    # An LMS that opened us in a window expects to hear back from it.
    response["Cross-Origin-Opener-Policy"] = "unsafe-none"
    response["Referrer-Policy"] = "same-origin"


def comes_from_our_page(request: HttpRequest) -> bool:
    return request.headers.get("Sec-Fetch-Site") == "same-origin"


def begin(
    person: LmsMember,
    path: str,
    locale: str,
    data: dict[str, object],
    *,
    has_cookie: bool,
    until: datetime | None = None,
) -> HttpResponse:
    """Leads to `path` within a new visit."""
    key, now = secrets.token_hex(16), timezone.now()
    with suppress(LookupError):
        data = data | {LANGUAGE: translation.get_supported_language_variant(translation.to_language(locale[:35]))}
    Visit.objects.filter(expires_at__lt=now).delete()
    Visit.objects.create(
        key_digest=_digest(key),
        person=person,
        has_cookie=has_cookie,
        data=data | {CSRF_SESSION_KEY: secrets.token_hex(16)},
        expires_at=until or now + (LIFE if has_cookie else LIFE_WITHOUT_COOKIE),
    )
    inner = path.removeprefix(get_script_prefix())
    response = HttpResponseRedirect(f"{reverse('peerlight:home')}lti/visit/{key}/{inner}")
    name, value = _cookie_of(person)
    set_frame_cookie(response, name, TimestampSigner(salt=name).sign(value))
    return response


def find(request: HttpRequest, key: str) -> Visit | None:
    visits = Visit.objects.filter(
        expires_at__gt=timezone.now(), person__member__is_active=True, person__lms_course__platform__is_enabled=True
    )
    visit = (
        visits.select_related("person__member__course", "person__lms_course").filter(key_digest=_digest(key)).first()
    )
    if visit is None:
        return None
    if not visit.has_cookie:
        # The key alone must do, so it works only from page to page, and not once pasted or linked from elsewhere.
        return visit if comes_from_our_page(request) else None
    name, value = _cookie_of(visit.person)
    try:
        return visit if TimestampSigner(salt=name).unsign(request.COOKIES.get(name, ""), LIFE) == value else None
    except BadSignature:
        return None


def _cookie_of(person: LmsMember) -> tuple[str, str]:
    """The same for all of a person's launches, so that two embeds cannot overwrite each other's."""
    return f"peerlight_lti_{person.lms_course.platform_id}", _digest(person.subject)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()
