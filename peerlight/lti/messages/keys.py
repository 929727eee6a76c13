"""Our signing keys. A new key is published before it signs, and an old one after, since LMSs cache the set."""

import base64
import secrets
import time
from contextlib import suppress
from datetime import timedelta
from functools import lru_cache
from typing import Any

import jwt
from cryptography.fernet import Fernet, InvalidToken
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.crypto import salted_hmac
from jwt.algorithms import RSAAlgorithm

from peerlight.lti.models import SigningKey

NOTICE = timedelta(days=1)
OVERLAP = timedelta(days=7)
# Moodle refuses a token from even a second in its future.
BACKDATING_SECONDS = 30
TOKEN_LIFE_SECONDS = 300


def published_keys() -> QuerySet[SigningKey]:
    return SigningKey.objects.exclude(published_until__lt=timezone.now()).order_by("-signs_from")


def key_set() -> dict[str, object]:
    _current()
    return {"keys": [key.public_jwk | {"kid": key.kid, "alg": "RS256", "use": "sig"} for key in published_keys()]}


def sign(claims: dict[str, object]) -> str:
    kid, private = _current()
    now = int(time.time())
    stamps = {"iat": now - BACKDATING_SECONDS, "exp": now + TOKEN_LIFE_SECONDS, "jti": secrets.token_urlsafe()}
    return jwt.encode(claims | stamps, private, "RS256", {"kid": kid})


def rotate(*, at_once: bool = False) -> SigningKey:
    """`at_once` is for a key that may have leaked: the old ones are withdrawn without notice."""
    private, now = rsa.generate_private_key(65537, 2048), timezone.now()
    with transaction.atomic():
        if at_once:
            SigningKey.objects.all().delete()
        SigningKey.objects.filter(published_until__lt=now).delete()
        SigningKey.objects.filter(published_until=None).update(published_until=now + NOTICE + OVERLAP)
        return _store(private, timedelta() if at_once else NOTICE)


def _current() -> tuple[str, Any]:
    for key in published_keys().filter(signs_from__lte=timezone.now()):
        # A key sealed under an earlier SECRET_KEY is lost, and a new one takes over.
        with suppress(InvalidToken):
            return key.kid, _load(_seal().decrypt(key.sealed))
    private = rsa.generate_private_key(65537, 2048)
    return _store(private, timedelta()).kid, private


def _store(private: rsa.RSAPrivateKey, delay: timedelta) -> SigningKey:
    der = private.private_bytes(
        serialization.Encoding.DER, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    public = RSAAlgorithm.to_jwk(private.public_key(), as_dict=True)
    return SigningKey.objects.create(
        public_jwk={name: public[name] for name in ("kty", "n", "e")},
        sealed=_seal().encrypt(der).decode(),
        signs_from=timezone.now() + delay,
    )


def _seal() -> Fernet:
    return Fernet(base64.urlsafe_b64encode(salted_hmac("peerlight.lti.keys", "", algorithm="sha256").digest()))


@lru_cache(4)
def _load(der: bytes) -> Any:
    """Checking an RSA key takes far longer than signing with it."""
    return serialization.load_der_private_key(der, None)
