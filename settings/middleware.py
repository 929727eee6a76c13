from collections.abc import Callable
from contextlib import suppress

from django.http import Http404, HttpRequest, HttpResponse
from django.urls import reverse

from tmpi_curation.live.beacon import beacon

# Style attributes size the bars of charts and space equations. Nothing else inline is allowed.
POLICY = "default-src 'self'; img-src 'self' data:; style-src-attr 'unsafe-inline'; object-src 'none'; base-uri 'none'"


def content_security_policy(
    get_response: Callable[[HttpRequest], HttpResponse],
) -> Callable[[HttpRequest], HttpResponse]:
    def respond(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response.setdefault("Content-Security-Policy", POLICY)
        return response

    return respond


def live_beacon_first(get_response: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    """A whole class asks for the beacon each second, and it needs no session, language or page."""
    prefix = reverse("peerlight:live_beacon", args=["x"]).removesuffix("x")

    def respond(request: HttpRequest) -> HttpResponse:
        if request.path.startswith(prefix):
            with suppress(Http404):
                return beacon(request, request.path.removeprefix(prefix))
        return get_response(request)

    return respond
