"""Mail sent by jobs, which have no request to take the site's address from."""

import logging
from smtplib import SMTPRecipientsRefused
from typing import Any

from django.core.mail import EmailMessage
from django.template.loader import render_to_string

from peerlight.conf import options

logger = logging.getLogger(__name__)


def is_set_up() -> bool:
    return bool(options.SENDS_MAIL and options.URL)


def absolute(path: str) -> str:
    return options.URL.rstrip("/") + path


def account_email(user: Any) -> str:
    """What its owner typed, which proves nothing."""
    return str(getattr(user, user.get_email_field_name(), "") or "").lower() if user else ""


def send(connection: Any, to: str, subject: str, template: str, context: dict[str, Any], **headers: str) -> None:
    """One bad address must not hold up the rest. Any other fault fails the job, which is then tried again."""
    body = render_to_string(template, context)
    try:
        EmailMessage(" ".join(subject.split()), body, to=[to], connection=connection, headers=headers).send()
    except (SMTPRecipientsRefused, ValueError):
        logger.warning("An address was refused, and its message was skipped.")
