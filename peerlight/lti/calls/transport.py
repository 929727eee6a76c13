"""Every request to an LMS goes through here: bounded in time and size, and never redirected."""

import json
import time
from dataclasses import dataclass
from functools import cache
from http.cookiejar import DefaultCookiePolicy
from typing import Any

import httpx
from django.utils.translation import gettext as _

from peerlight.conf import options
from peerlight.lti.errors import ServiceError
from peerlight.lti.messages.claims import storable
from peerlight.lti.models.platforms import MAX_URL

TIMEOUT_SECONDS = 10.0
MAX_BYTES = 20 * 2**20
MAX_RETRY_SECONDS = 3600
LOOPBACK = ("localhost", "127.0.0.1", "::1")


@dataclass(frozen=True)
class Answer:
    body: bytes
    next_url: str

    def json(self) -> object:
        try:
            return json.loads(self.body)
        except (ValueError, RecursionError) as error:
            raise ServiceError(_("The LMS's answer was not JSON.")) from error


def is_secure(url: str) -> bool:
    """HTTPS. A site that is itself not public may also talk to an LMS on the same machine."""
    try:
        parsed = httpx.URL(url)
        host = parsed.host
    except (httpx.InvalidURL, UnicodeError):
        return False
    is_trial = parsed.scheme == "http" and host in LOOPBACK and not options.URL.startswith("https:")
    return len(url) <= MAX_URL and bool(host) and (parsed.scheme == "https" or is_trial)


def origin_of(url: str) -> str:
    parsed = httpx.URL(url)
    return f"{parsed.scheme}://{parsed.netloc.decode()}"


@cache
def _client() -> httpx.Client:
    client = httpx.Client(headers={"User-Agent": "Peerlight (LTI 1.3)", "Accept": "application/json"})
    # It serves every registration, so one's cookies must not travel with another's requests.
    client.cookies.jar.set_policy(DefaultCookiePolicy(allowed_domains=[]))
    return client


def call(method: str, url: str, **arguments: Any) -> Answer:
    if not is_secure(url):
        raise ServiceError(_("“%(url)s” is not an https address.") % {"url": url[:200]}, httpx.codes.BAD_REQUEST)
    try:
        with _client().stream(method, url, timeout=TIMEOUT_SECONDS, **arguments) as response:
            body = _read(response)
    except httpx.HTTPError as error:
        values = {"origin": origin_of(url), "reason": type(error).__name__}
        raise ServiceError(_("%(origin)s did not answer (%(reason)s).") % values) from error
    if not response.is_success:
        wait = response.headers.get("Retry-After", "")
        said = " ".join(storable(body[:200].decode(errors="replace")).split())
        raise ServiceError(
            (_("The LMS answered %(status)d. %(text)s") % {"status": response.status_code, "text": said}).strip(),
            response.status_code,
            min(float(wait), MAX_RETRY_SECONDS) if wait.isdecimal() else 0,
        )
    return Answer(body, response.links.get("next", {}).get("url", ""))


def _read(response: httpx.Response) -> bytes:
    body, deadline = bytearray(), time.monotonic() + 3 * TIMEOUT_SECONDS
    for chunk in response.iter_bytes():
        body += chunk
        if len(body) > MAX_BYTES or time.monotonic() > deadline:
            raise ServiceError(_("The LMS's answer was too long."))
    return bytes(body)
