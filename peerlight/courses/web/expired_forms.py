"""Gives back what was typed into a form that never reached its view, because a sign-in or a page had expired."""

import re
from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import HttpRequest, HttpResponse, HttpResponseBase, QueryDict
from django.shortcuts import render
from django.utils.cache import add_never_cache_headers
from django.views import csrf

# The fields that hold writing. A list of those to show, so that a password can never be among them.
WRITING = re.compile(r"(.+[-_])?(text|stem|explanation|instructions|reason|note|source|body)")
# A form with this field is held in the session, for the page that asks by the field's value.
HELD_FOR = "held_for"
MOST_HELD = 100_000
_HELD = "peerlight_held_form"


def typed_texts(request: HttpRequest) -> list[str]:
    """Only from a form on our own page, so that another site cannot put its words on ours."""
    if request.method != "POST" or "text/html" not in request.headers.get("Accept", ""):
        return []
    own_origin = f"{request.scheme}://{request.get_host()}"
    if request.headers.get("Sec-Fetch-Site") != "same-origin" and request.headers.get("Origin") != own_origin:
        return []
    return [text for name, text in request.POST.items() if WRITING.fullmatch(name) and str(text).strip()]  # type: ignore[misc]


def giving_back_when_signed_out(view: Callable[..., HttpResponseBase]) -> Callable[..., HttpResponseBase]:
    @wraps(view)
    def checked(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        if not request.user.is_authenticated and typed_texts(request):
            return _not_sent(request)
        return view(request, *args, **kwargs)

    return checked


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    """For CSRF_FAILURE_VIEW. Signing in again, in any tab, outdates every form that is open."""
    return _not_sent(request) if typed_texts(request) else csrf.csrf_failure(request, reason)


def take_held_form(request: HttpRequest, held_for: str) -> QueryDict | None:
    """`held_for` must belong to one person, since someone else may be the next to sign in."""
    held = request.session.get(_HELD)
    if held is None or (form := QueryDict(held)).get(HELD_FOR) != held_for:
        return None
    del request.session[_HELD]
    return form


def _not_sent(request: HttpRequest) -> HttpResponse:
    form = request.POST.copy()
    form.pop("csrfmiddlewaretoken", None)
    # Before the session is written to, since finding a sign-in outdated empties it.
    context = {"typed": typed_texts(request), "is_signed_in": request.user.is_authenticated}
    if HELD_FOR in form and len(held := form.urlencode()) <= MOST_HELD:
        request.session[_HELD], context["is_held"] = held, True
    response = render(request, "peerlight/not_sent.html", context, status=403)
    response["X-Frame-Options"] = "SAMEORIGIN"
    add_never_cache_headers(response)
    return response
