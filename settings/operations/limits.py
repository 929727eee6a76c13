"""How much and how often anyone may send. Each process counts for itself, so a request gains no query."""

import time
from collections import Counter
from collections.abc import Callable, Hashable
from http import HTTPStatus
from ipaddress import ip_address

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.utils.translation import gettext as _

from peerlight.formats.documents.limits import FILE_BYTES, MEGABYTE

# A lecture hall signs in from one address within a minute, and a launch from an LMS takes two writes.
PEOPLE_AT_ONE_ADDRESS = 10


def client_address(request: HttpRequest) -> str:
    """As our own proxies report it. Whatever stands further left in the header, the client could have written."""
    hops = [*request.headers.get("X-Forwarded-For", "").split(","), request.META.get("REMOTE_ADDR", "")]
    try:
        return str(ip_address(hops[-1 - settings.PEERLIGHT_PROXIES].strip()))
    except (IndexError, ValueError):
        return str(hops[-1])


class WriteLimits:
    """List it after the middleware that tells who someone is."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response, self.minute, self.writes = get_response, 0, Counter[Hashable]()

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        if request.method in ("GET", "HEAD", "OPTIONS"):
            return self.get_response(request)
        return self._too_large(request) or self._too_often(request) or self.get_response(request)

    def _too_large(self, request: HttpRequest) -> HttpResponse | None:
        limit, length = settings.DATA_UPLOAD_MAX_MEMORY_SIZE, request.headers.get("Content-Length", "")
        # The API reads no body until it has checked the token.
        if request.content_type == "multipart/form-data" and (request.user.is_authenticated or _is_api(request)):
            limit += FILE_BYTES
        if not length.isdecimal() or int(length) <= limit:
            return None
        message = _("That is over the limit of %(size)d MB for one request.") % {"size": limit // MEGABYTE}
        return _refusal(request, message, HTTPStatus.REQUEST_ENTITY_TOO_LARGE)

    def _too_often(self, request: HttpRequest) -> HttpResponse | None:
        minute, second = divmod(int(time.time()), 60)
        if minute != self.minute:
            self.minute, self.writes = minute, Counter()
        for writer, shares in _writers(request):
            self.writes[writer] += 1
            if self.writes[writer] > shares * settings.PEERLIGHT_WRITES_PER_MINUTE:
                message = _("That was too many changes at once, so this one was not saved. Try again in a minute.")
                response = _refusal(request, message, HTTPStatus.TOO_MANY_REQUESTS)
                response["Retry-After"] = 60 - second
                return response
        return None


def _writers(request: HttpRequest) -> list[tuple[Hashable, int]]:
    """Whose allowances a write comes out of, and how many people's worth each is. The view loads the user anyway."""
    if visit := getattr(request, "peerlight_visit", None):
        return [(("member", visit.person_id), 1)]
    if request.user.is_authenticated:
        return [(("user", request.user.pk), 1)]
    address = (client_address(request), PEOPLE_AT_ONE_ADDRESS)
    token = request.headers.get("Authorization", "").split()[-1:]
    return [(("token", hash(token[0])), 1), address] if token else [address]


def _is_api(request: HttpRequest) -> bool:
    return request.path_info.startswith("/api/")


def _refusal(request: HttpRequest, message: str, status: int) -> HttpResponse:
    if _is_api(request):
        return JsonResponse({"detail": message}, status=status)
    return HttpResponse(message, "text/plain; charset=utf-8", status)
