"""Tokens with which a script acts as its owner in the REST API."""

import secrets
from datetime import timedelta
from hashlib import sha256
from typing import Any

from django.conf import settings
from django.contrib.auth import get_backends, load_backend
from django.utils import timezone
from django.utils.translation import gettext as _

from peerlight.courses.errors import Refusal
from peerlight.courses.models import ApiToken

PREFIX = "peerlight_"
MAX_TOKENS = 20
# So that a busy script does not turn each read into a write.
LAST_USE_PRECISION = timedelta(hours=1)


def _digest(secret: str) -> str:
    """A fast hash is enough, since the secret is 256 random bits and not a password."""
    return sha256(secret.encode()).hexdigest()


def create_token(user: Any, backend: str, name: str, days: int) -> str:
    """Returns the secret, which cannot be had again. `backend` is the one that signed the user in."""
    if ApiToken.objects.filter(user=user).count() >= MAX_TOKENS:
        raise Refusal(_("You have %(count)d tokens already. Revoke one first.") % {"count": MAX_TOKENS})
    secret, expires_at = PREFIX + secrets.token_urlsafe(32), timezone.now() + timedelta(days=days)
    ApiToken.objects.create(user=user, name=name, digest=_digest(secret), backend=backend, expires_at=expires_at)
    return secret


def owner_of(secret: str) -> Any:
    """None unless the token is good and its owner could still sign in."""
    token = ApiToken.objects.filter(digest=_digest(secret)).first()
    if token is None or token.has_expired or token.backend not in settings.AUTHENTICATION_BACKENDS:
        return None
    user = load_backend(token.backend).get_user(token.user_id)
    if user is None or not getattr(user, "is_active", True) or _is_refused(user):
        return None
    if token.last_used_at is None or token.last_used_at < timezone.now() - LAST_USE_PRECISION:
        ApiToken.objects.filter(pk=token.pk).update(last_used_at=timezone.now())
    return user


def _is_refused(user: Any) -> bool:
    checks = (getattr(backend, "user_can_authenticate", None) for backend in get_backends())
    return any(check and not check(user) for check in checks)
