"""Carrying a request out once, however often it arrives. A repeat gets the reply that the first one got."""

import hashlib
import json
import time
from base64 import urlsafe_b64encode
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import timedelta

from cryptography.fernet import Fernet
from django.db import DatabaseError, IntegrityError, transaction
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext, gettext_lazy

from peerlight.courses.errors import Refusal
from peerlight.courses.models import Receipt
from peerlight.jobs.kinds import JobKind
from peerlight.jobs.models import Job

TOKEN_FIELD = "csrfmiddlewaretoken"
FORM_TYPES = ("multipart/form-data", "application/x-www-form-urlencoded")
KEPT_FOR = timedelta(days=1)
BACK_WITHIN = timedelta(minutes=10)
# A request with no reply by then died with its process.
PRESUMED_DEAD = timedelta(minutes=5)
PATIENCE_SECONDS = 20
POLL_SECONDS = 0.1

FORGET_RECEIPTS = JobKind(
    "receipts", gettext_lazy("Forget old requests"), f"{__name__}.forget_old", every_seconds=6 * 3600
)


class KeyReused(Refusal):
    pass


@dataclass(frozen=True)
class Sending:
    """One request. Those with the same `ticket` are the same request, and should have the same `content`."""

    scope: str
    ticket: str
    content: str

    @classmethod
    def of_form(cls, request: HttpRequest, who: str, scope: str) -> "Sending":
        """Django masks the CSRF token afresh for each page, so it tells one showing of a form from the next."""
        content = _content_of(request, who)
        return cls(scope, f"{content} {request.POST[TOKEN_FIELD]}", content)

    @classmethod
    def of_call(cls, request: HttpRequest, who: str, key: str) -> "Sending":
        return cls(who, f"{who} {key}", _content_of(request, who))

    @property
    def receipts(self) -> QuerySet[Receipt]:
        return Receipt.objects.filter(key=_digest("key", self.ticket))

    def keep(self, response: HttpResponse, *, led_away: bool = False) -> None:
        """Encrypted, since a reply can hold a new token, or the words of someone who is then erased."""
        head = json.dumps([response.status_code, dict(response.headers)]).encode()
        self.receipts.update(reply=self._seal(led_away).encrypt(head + b"\n" + response.content), led_away=led_away)

    def reply_in(self, receipt: Receipt) -> HttpResponse:
        head, _, body = self._seal(receipt.led_away).decrypt(bytes(receipt.reply or b"")).partition(b"\n")
        status, headers = json.loads(head)
        return HttpResponse(body, status=status, headers=headers)

    def reply_before_going_back(self) -> HttpResponse | None:
        """Where the last thing done here had the same content, and left the page of its form."""
        last = Receipt.objects.filter(scope=self.scope).exclude(reply=None).order_by("pk").last()
        is_recent = last and last.led_away and last.created_at > timezone.now() - BACK_WITHIN
        return self.reply_in(last) if last and is_recent and last.content == _digest("content", self.content) else None

    def _seal(self, led_away: bool) -> Fernet:
        secret = self.content if led_away else f"{self.ticket} {self.content}"
        return Fernet(urlsafe_b64encode(bytes.fromhex(_digest("seal", secret))))


@contextmanager
def first_time(sending: Sending) -> Iterator[HttpResponse | None]:
    """Gives the earlier reply, or None if the block is to do the work. Unless it then keeps a reply, nothing counts."""
    if earlier := _claim(sending):
        yield sending.reply_in(earlier)
        return
    try:
        yield None
    finally:
        # A transaction that has failed takes the claim with it.
        with suppress(DatabaseError):
            sending.receipts.filter(reply=None).delete()


def forget_old(job: Job) -> None:
    Receipt.objects.filter(created_at__lt=timezone.now() - KEPT_FOR).delete()


def _claim(sending: Sending) -> Receipt | None:
    """Under a course's lock the first request has ended by now. Elsewhere it may still be at work."""
    key, content = _digest("key", sending.ticket), _digest("content", sending.content)
    for _ in range(round(PATIENCE_SECONDS / POLL_SECONDS)):
        earlier = sending.receipts.first()
        if earlier is None:
            with suppress(IntegrityError), transaction.atomic():
                Receipt.objects.create(key=key, content=content, scope=sending.scope)
                return None
        elif earlier.content != content:
            raise KeyReused(gettext("This Idempotency-Key has been used for a different request."))
        elif earlier.reply is not None:
            return earlier
        elif earlier.created_at < timezone.now() - PRESUMED_DEAD:
            Receipt.objects.filter(pk=earlier.pk, reply=None).delete()
        else:
            time.sleep(POLL_SECONDS)
    raise Refusal(gettext("You have sent this already, and it is still being worked on."))


def _content_of(request: HttpRequest, who: str) -> str:
    digest = hashlib.sha256(json.dumps([who, request.method, request.get_full_path()]).encode())
    if request.method == "POST" and request.content_type in FORM_TYPES:
        digest.update(json.dumps(sorted(pair for pair in request.POST.lists() if pair[0] != TOKEN_FIELD)).encode())
        for field, files in request.FILES.lists():
            for file in files:
                digest.update(json.dumps([field, file.name, file.size]).encode())
                for chunk in file.chunks():
                    digest.update(chunk)
                file.seek(0)
    else:
        digest.update(request.body)
    return digest.hexdigest()


def _digest(purpose: str, text: str) -> str:
    return salted_hmac(f"peerlight.receipts.{purpose}", text, algorithm="sha256").hexdigest()
