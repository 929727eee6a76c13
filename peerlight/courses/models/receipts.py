from django.db import models
from django.utils import timezone


class Receipt(models.Model):
    """That a request was carried out, with its reply. Only the same request can open the reply; see `repeats`."""

    key = models.CharField(max_length=64, unique=True)
    content = models.CharField(max_length=64)
    # A course or, outside one, a person.
    scope = models.CharField(max_length=100, db_index=True)
    # None while the request is at work.
    reply = models.BinaryField(null=True)
    # It left the page of its form, which the Back button then loads anew.
    led_away = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.scope
