"""Handing queued mail to the mail server. One message's fault never holds up another."""

from contextlib import closing
from datetime import timedelta
from email.policy import Policy
from smtplib import SMTPDataError, SMTPRecipientsRefused
from typing import Self

from django.core import mail
from django.core.mail.backends.base import BaseEmailBackend
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext_lazy, ngettext

from peerlight.courses.models import OutgoingMail
from peerlight.jobs.kinds import JobKind
from peerlight.jobs.models import Job

DELIVER_MAIL = JobKind(
    "deliver_mail", gettext_lazy("Deliver mail"), "peerlight.courses.mail.delivery.deliver", every_seconds=120
)


State = OutgoingMail.State

# Greylisting asks for a few minutes. The last wait repeats.
RETRY_MINUTES = (2, 5, 15, 30, 60)
KEPT = {State.SENT: timedelta(days=1), State.FAILED: timedelta(days=30)}
# A run stays well inside its time limit, and the next one follows by the clock.
LONGEST_RUN = timedelta(minutes=5)


def undelivered() -> QuerySet[OutgoingMail]:
    """What has gone wrong at least once, and has not been sent since."""
    return OutgoingMail.objects.exclude(state=State.SENT).exclude(error="").order_by("-pk")


def deliver(job: Job) -> None:
    started, sent = timezone.now(), 0
    _tidy()
    waiting = OutgoingMail.objects.filter(state=State.WAITING, next_try_at__lte=started)
    # The most urgent first, so that a password link does not wait behind a class's personal links.
    due = list(waiting.order_by("useless_after", "pk").values_list("pk", flat=True))
    with closing(_default_server()) as server:
        for done, pk in enumerate(due):
            if timezone.now() > started + LONGEST_RUN:
                break
            if done % 100 == 0:
                job.report(done / len(due))
            try:
                server.open()
            except OSError as error:
                for message in waiting.all():
                    _note_failure(message, error)
                break
            sent += sum(_send(server, message) for message in waiting.filter(pk=pk))
    job.report(1, ngettext("Sent %d message", "Sent %d messages", sent) % sent)


def _default_server() -> BaseEmailBackend:
    """`mailers` came with Django 6.1, and follows either MAILERS or the EMAIL_ settings."""
    return mail.mailers.default if hasattr(mail, "mailers") else mail.get_connection()


class _OneLine(str):
    """A header to send as it is. From Django 6.0 a long address would be encoded, and no mail program would follow it.

    The email package leaves the folding to a value that has a `name` and a `fold`.
    """

    name: str

    @classmethod
    def of(cls, name: str, value: str) -> Self:
        header = cls(" ".join(value.split()))
        header.name = name
        return header

    def fold(self, *, policy: Policy) -> str:
        return f"{self.name}: {self}{policy.linesep}"


def _send(server: BaseEmailBackend, message: OutgoingMail) -> bool:
    headers: dict[str, str] = {name: _OneLine.of(name, value) for name, value in message.headers.items()}
    try:
        server.send_messages([mail.EmailMessage(message.subject, message.body, to=[message.to], headers=headers)])
    except (OSError, ValueError) as error:
        _note_failure(message, error)
        # The server may have hung up.
        server.close()
        return False
    _settle(OutgoingMail.objects.filter(pk=message.pk), State.SENT)
    return True


def _note_failure(message: OutgoingMail, error: Exception) -> None:
    wait = timedelta(minutes=RETRY_MINUTES[min(message.tries, len(RETRY_MINUTES) - 1)])
    row = OutgoingMail.objects.filter(pk=message.pk)
    row.update(tries=message.tries + 1, next_try_at=timezone.now() + wait, error=f"{type(error).__name__}: {error}")
    if _is_lasting(error):
        _settle(row, State.FAILED)


def _is_lasting(error: Exception) -> bool:
    """A refused sender or password is the site's fault, which an admin can mend while the message waits."""
    if isinstance(error, SMTPRecipientsRefused):
        return all(code >= 500 for code, _reply in error.recipients.values())
    if isinstance(error, SMTPDataError):
        return error.smtp_code >= 500
    # Django raises ValueError for an address that is no address. A bad certificate is both kinds of error.
    return not isinstance(error, OSError)


def _settle(messages: QuerySet[OutgoingMail], state: str) -> None:
    messages.update(state=state, body="", headers={})


def _tidy() -> None:
    now = timezone.now()
    too_late = OutgoingMail.objects.filter(state=State.WAITING, useless_after__lt=now)
    too_late.filter(error="").update(error="No worker took it in time.")
    _settle(too_late, State.FAILED)
    for state, kept in KEPT.items():
        OutgoingMail.objects.filter(state=state, created_at__lt=now - kept).delete()
