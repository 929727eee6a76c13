from datetime import timedelta
from hashlib import sha256

from django.conf import settings
from django.contrib.auth import get_backends, load_backend
from django.contrib.auth.base_user import AbstractBaseUser
from django.utils import timezone
from django.utils.translation import gettext as _
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework import authentication, exceptions

from peerlight.courses.models import ApiToken

# So that a busy script does not turn each read into a write.
LAST_USE_PRECISION = timedelta(hours=1)


class TokenAuthentication(authentication.TokenAuthentication):
    keyword = "Bearer"

    def authenticate_credentials(self, key: str) -> tuple[AbstractBaseUser, None]:
        if (user := owner_of(key)) is None:
            raise exceptions.AuthenticationFailed(_("This token is wrong, has expired or was revoked."))
        return user, None


class TokenScheme(OpenApiAuthenticationExtension):
    target_class = TokenAuthentication
    name = "peerlightToken"

    def get_security_definition(self, auto_schema: object) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer", "description": "Make one at account/tokens/."}


def token_digest(secret: str) -> str:
    """A fast hash is enough, since the secret is 256 random bits and not a password."""
    return sha256(secret.encode()).hexdigest()


def owner_of(secret: str) -> AbstractBaseUser | None:
    """None unless the token is good and its owner could still sign in."""
    token = ApiToken.objects.filter(digest=token_digest(secret)).first()
    if token is None or token.has_expired or token.backend not in settings.AUTHENTICATION_BACKENDS:
        return None
    user = load_backend(token.backend).get_user(token.user_id)
    if user is None or not getattr(user, "is_active", True) or _is_refused(user):
        return None
    if token.last_used_at is None or token.last_used_at < timezone.now() - LAST_USE_PRECISION:
        ApiToken.objects.filter(pk=token.pk).update(last_used_at=timezone.now())
    return user


def _is_refused(user: AbstractBaseUser) -> bool:
    checks = (getattr(backend, "user_can_authenticate", None) for backend in get_backends())
    return any(check and not check(user) for check in checks)
