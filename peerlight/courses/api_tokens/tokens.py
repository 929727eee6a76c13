"""Tokens with which a script acts as its owner in the REST API."""

import secrets
from datetime import timedelta
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _

from peerlight.courses.errors import Refusal
from peerlight.courses.models import ApiToken
from peerlight.courses.web.authentication import token_digest

PREFIX = "peerlight_"
MAX_TOKENS = 20


def create_token(user: Any, backend: str, name: str, days: int) -> str:
    """Returns the secret, which cannot be had again. `backend` is the one that signed the user in."""
    if ApiToken.objects.filter(user=user).count() >= MAX_TOKENS:
        raise Refusal(_("You have %(count)d tokens already. Revoke one first.") % {"count": MAX_TOKENS})
    secret, expires_at = PREFIX + secrets.token_urlsafe(32), timezone.now() + timedelta(days=days)
    ApiToken.objects.create(user=user, name=name, digest=token_digest(secret), backend=backend, expires_at=expires_at)
    return secret
