"""The one line that every waiting phone asks for each second: which question is live, and in which phase."""

import time
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache

from django.core import signing
from django.http import Http404, HttpRequest, HttpResponse
from django.urls import reverse

from peerlight.courses.web.access import public_path
from tmpi_curation.live.rounds import current_round

READS_PER_SECOND = 5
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
    """A signed address stands in for the session, and a process shares one read among all who ask at that moment."""
    try:
        course_id = int(signing.Signer(salt=SALT, sep=".").unsign(token))
    except signing.BadSignature as error:
        raise Http404 from error
    state = _recent_state(course_id, int(time.monotonic() * READS_PER_SECOND))
    return HttpResponse(state, "text/plain", headers={"Cache-Control": "no-store"})


@lru_cache(maxsize=256)
def _recent_state(course_id: int, moment: int) -> str:
    return state_of(course_id)


def beacon_first(get_response: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    """Optional middleware. A whole class asks for the beacon each second, and it needs no session, language or page."""
    prefix = reverse("peerlight:live_beacon", args=["x"]).removesuffix("x")

    def respond(request: HttpRequest) -> HttpResponse:
        if request.path.startswith(prefix):
            with suppress(Http404):
                return beacon(request, request.path.removeprefix(prefix))
        return get_response(request)

    return respond
