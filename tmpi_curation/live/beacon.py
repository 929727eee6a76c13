"""The one line that every waiting phone asks for each second: which question is live, and in which phase."""

from collections.abc import Callable
from contextlib import suppress

from django.core import signing
from django.core.cache import cache
from django.http import Http404, HttpRequest, HttpResponse
from django.urls import reverse

from peerlight.courses.web.access import public_path
from tmpi_curation.live.rounds import current_round

# A cache that counts in whole seconds keeps nothing this short, and each poll then reads the database.
KEPT_SECONDS = 0.2
SALT = "peerlight.live"


def beacon_url(course_id: int) -> str:
    return reverse("peerlight:live_beacon", args=[signing.Signer(salt=SALT, sep=".").sign(str(course_id))])


def beacon_path(request: HttpRequest, course_id: int) -> str:
    """Outside an LMS's visit, which would cost each poll a query."""
    return public_path(request, beacon_url(course_id))


def state_of(course_id: int) -> str:
    live = current_round(course_id)
    return live.state if live else "none"


def beacon(request: HttpRequest, token: str) -> HttpResponse:
    """A signed address stands in for the session, and all who ask at one moment share a read."""
    try:
        course_id = int(signing.Signer(salt=SALT, sep=".").unsign(token))
    except signing.BadSignature as error:
        raise Http404 from error
    state = cache.get_or_set(f"peerlight-live-{token}", lambda: state_of(course_id), KEPT_SECONDS)
    return HttpResponse(state, "text/plain", headers={"Cache-Control": "no-store"})


def beacon_first(get_response: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    """Optional middleware. A whole class asks for the beacon each second, and it needs no session, language or page."""
    prefix = reverse("peerlight:live_beacon", args=["x"]).removesuffix("x")

    def respond(request: HttpRequest) -> HttpResponse:
        if request.path.startswith(prefix):
            with suppress(Http404):
                return beacon(request, request.path.removeprefix(prefix))
        return get_response(request)

    return respond
