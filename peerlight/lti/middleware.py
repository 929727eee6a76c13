"""Serves a course's ordinary pages under a visit's URL, with the visit in place of the site's cookies."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import deepcopy
from typing import Any

from django.conf import settings
from django.contrib.messages.storage.session import SessionStorage
from django.contrib.sessions.backends.signed_cookies import SessionStore
from django.http import Http404, HttpRequest, HttpResponseBase, HttpResponseRedirect
from django.middleware.csrf import CSRF_SESSION_KEY
from django.shortcuts import redirect
from django.urls import get_script_prefix
from django.utils import translation

from peerlight.courses.web.access import BARE_FRAME, Visitor
from peerlight.courses.web.script_prefix import script_prefix
from peerlight.lti.launches import visits
from peerlight.lti.launches.pages import visit_ended
from peerlight.lti.models import Visit


class VisitMiddleware:
    """List it after Django's session, CSRF, authentication and message middleware."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response

    def __call__(self, request: visits.VisitRequest) -> HttpResponseBase:
        match = visits.PATH.fullmatch(request.path_info)
        if match is None:
            return self.get_response(request)
        request.peerlight_frame = BARE_FRAME
        response: HttpResponseBase
        if visit := visits.find(request, match["key"]):
            request.path_info = match["rest"]
            language = visit.data.get(visits.LANGUAGE) or translation.get_language()
            with _under_prefix(request, match["prefix"]), _as_visitor(request, visit), translation.override(language):
                response = self.get_response(request)
            response.setdefault("Content-Language", language)
        else:
            response = visit_ended(request)
        visits.allow_framing(response)
        return response

    def process_view(self, request: Any, view: object, args: object, kwargs: dict[str, Any]) -> HttpResponseBase | None:
        """A visit reaches its own course and nothing else on the site."""
        visit: Visit | None = getattr(request, "peerlight_visit", None)
        if visit is None:
            return None
        course, match = visit.person.member.course, request.resolver_match
        if match.view_name == "peerlight:home":
            return redirect(course)
        if match.app_name != "peerlight" or "course_id" not in kwargs:
            return HttpResponseRedirect(request.build_absolute_uri(request.get_full_path()))
        if kwargs["course_id"] != course.pk:
            raise Http404
        return None


@contextmanager
def _under_prefix(request: Any, prefix: str) -> Iterator[None]:
    """Every URL that is reversed meanwhile stays within the visit."""
    build = request.build_absolute_uri
    # An absolute address is one to pass on, so it must not hold the key.
    request.build_absolute_uri = lambda location=None: build(location).replace(prefix, "", 1)
    with script_prefix(get_script_prefix().rstrip("/") + prefix):
        yield


@contextmanager
def _as_visitor(request: Any, visit: Visit) -> Iterator[None]:
    """Whoever is signed in to the site in this browser is neither used nor disturbed."""
    site_state = {name: getattr(request, name) for name in ("session", "user", "_messages")}
    request.peerlight_visit, request.user = visit, Visitor(visit.person.member)
    request.session = SessionStore()
    request.session.update(deepcopy(visit.data))
    request._messages = SessionStorage(request)
    request.COOKIES[settings.CSRF_COOKIE_NAME] = request.META["CSRF_COOKIE"] = visit.data[CSRF_SESSION_KEY]
    try:
        yield
        request._messages.update(None)
        if (data := dict(request.session.items())) != visit.data:
            Visit.objects.filter(pk=visit.pk).update(data=data)
    finally:
        vars(request).update(site_state)
        request.META["CSRF_COOKIE_NEEDS_UPDATE"] = False
