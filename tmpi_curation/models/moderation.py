from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from peerlight.courses.models import Member
from tmpi_curation.models.records import Explanation

MAX_COMMENT = 2000


class Flag(models.Model):
    """A student's report of an explanation that they were shown."""

    class Reason(models.TextChoices):
        OFFENSIVE = "offensive", _("It is offensive")
        IDENTIFYING = "identifying", _("It identifies someone")
        NOT_AN_EXPLANATION = "off-task", _("It is not an explanation")

    class Outcome(models.TextChoices):
        UPHELD = "upheld", _("Upheld")
        DISMISSED = "dismissed", _("Dismissed")

    explanation = models.ForeignKey(Explanation, models.CASCADE, related_name="flags")
    reporter = models.ForeignKey(Member, models.CASCADE, related_name="flags")
    reason = models.CharField(max_length=12, choices=Reason)
    outcome = models.CharField(max_length=10, choices=Outcome, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["explanation", "reporter"], name="peerlight_one_report_each")]

    def __str__(self) -> str:
        return self.get_reason_display()


class Comment(models.Model):
    """From a teacher to an explanation's author, and nobody else."""

    explanation = models.ForeignKey(Explanation, models.CASCADE, related_name="comments")
    teacher_name = models.CharField(max_length=200)
    text = models.TextField(max_length=MAX_COMMENT)
    is_read = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"Comment {self.pk}"
