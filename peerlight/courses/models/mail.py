from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from peerlight.courses.models.courses import Member


class OutgoingMail(models.Model):
    """One message to one address, so that each is tried again, or given up, by itself."""

    class State(models.TextChoices):
        WAITING = "waiting", _("Waiting")
        SENT = "sent", _("Sent")
        FAILED = "failed", _("Failed")

    # Whom it is for, so that it goes when they are erased.
    member = models.ForeignKey(Member, models.CASCADE, null=True, blank=True, related_name="+")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, blank=True, related_name="+")
    template = models.CharField(max_length=100)
    to = models.TextField()
    subject = models.TextField()
    # Both are emptied once it is sent or given up, since they can hold a link that signs someone in.
    body = models.TextField(blank=True)
    headers = models.JSONField(default=dict, blank=True)
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    tries = models.PositiveSmallIntegerField(default=0)
    error = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    next_try_at = models.DateTimeField(default=timezone.now)
    useless_after = models.DateTimeField()

    class Meta:
        indexes = [models.Index(fields=["state", "next_try_at"], name="peerlight_mail_due")]

    def __str__(self) -> str:
        return f"Mail {self.pk}"
