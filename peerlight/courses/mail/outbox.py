"""Writing mail. It is queued with the change that calls for it, and a worker delivers it."""

from collections.abc import Mapping
from datetime import datetime, timedelta

from django.contrib.auth.base_user import AbstractBaseUser
from django.template.loader import render_to_string
from django.utils import timezone

from peerlight.conf import options
from peerlight.courses.mail.delivery import DELIVER_MAIL
from peerlight.courses.models import Member, OutgoingMail
from peerlight.jobs.queueing import enqueue

TRIED_FOR = timedelta(days=2)


def is_set_up() -> bool:
    return bool(options.SENDS_MAIL and options.URL)


def absolute(path: str) -> str:
    return options.URL.rstrip("/") + path


def account_email(user: AbstractBaseUser | None) -> str:
    """What its owner typed, which proves nothing."""
    return str(getattr(user, user.get_email_field_name(), "") or "").lower() if user else ""


def send(
    to: str,
    subject: str,
    template: str,
    context: Mapping[str, object],
    *,
    recipient: Member | AbstractBaseUser,
    useless_after: datetime | None = None,
    headers: dict[str, str] | None = None,
) -> None:
    OutgoingMail.objects.create(
        **{"member" if isinstance(recipient, Member) else "user": recipient},
        template=template,
        to=to,
        subject=" ".join(subject.split()),
        body=render_to_string(template, context),
        headers=headers or {},
        useless_after=useless_after or timezone.now() + TRIED_FOR,
    )
    enqueue(DELIVER_MAIL)
