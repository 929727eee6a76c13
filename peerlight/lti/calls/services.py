"""Calling an LMS's grade and roster services with an access token."""

import hashlib
from collections.abc import Iterator
from http import HTTPStatus

from django.core.cache import cache
from django.utils.translation import gettext as _

from peerlight.lti.calls import transport
from peerlight.lti.errors import ServiceError
from peerlight.lti.messages import keys
from peerlight.lti.messages.claims import Fields
from peerlight.lti.models import Platform

MAX_PAGES = 500
TOKEN_MARGIN_SECONDS = 60


def call(
    platform: Platform, scope: str, method: str, url: str, media_type: str, body: object = None
) -> transport.Answer:
    # Keyed by the registration, since schools can share a token URL.
    identity = " ".join([platform.slug, platform.client_id, platform.token_url, scope])
    cache_key = f"peerlight-lti-{hashlib.sha256(identity.encode()).hexdigest()}"

    def send(token: str) -> transport.Answer:
        headers = {"Authorization": f"Bearer {token}", "Accept" if body is None else "Content-Type": media_type}
        return transport.call(method, url, headers=headers, json=body)

    if token := cache.get(cache_key):
        try:
            return send(token)
        except ServiceError as error:
            if error.status != HTTPStatus.UNAUTHORIZED:
                raise
    token, seconds = _new_token(platform, scope)
    cache.set(cache_key, token, seconds - TOKEN_MARGIN_SECONDS)
    return send(token)


def pages(platform: Platform, scope: str, url: str, media_type: str) -> Iterator[object]:
    origin = url
    for _page in range(MAX_PAGES):
        answer = call(platform, scope, "GET", url, media_type)
        yield answer.json()
        if not (url := answer.next_url):
            return
        if not transport.is_secure(url) or transport.origin_of(url) != transport.origin_of(origin):
            raise ServiceError(_("The LMS's next page is on another site."), HTTPStatus.BAD_REQUEST)
    raise ServiceError(
        _("The LMS's list has more than %(limit)d pages.") % {"limit": MAX_PAGES}, HTTPStatus.BAD_REQUEST
    )


def _new_token(platform: Platform, scope: str) -> tuple[str, int]:
    client = platform.client_id
    form = {
        "grant_type": "client_credentials",
        "client_assertion_type": "urn:ietf:params:oauth:client-assertion-type:jwt-bearer",
        "client_assertion": keys.sign(
            {"iss": client, "sub": client, "aud": platform.token_audience or platform.token_url}
        ),
        "scope": scope,
    }
    try:
        granted = Fields(transport.call("POST", platform.token_url, data=form).json())
    except ServiceError as error:
        # Without its status, since it says nothing about the score or page that was to be sent or fetched.
        detail = _("The LMS gave no access token. %(reason)s") % {"reason": error}
        raise ServiceError(detail, retry_seconds=error.retry_seconds) from error
    token, seconds = granted.text("access_token"), granted.text("expires_in")
    if not token or not token.isascii():
        raise ServiceError(_("The LMS's answer holds no access token."))
    return token, int(seconds) if seconds.isdecimal() else 300
