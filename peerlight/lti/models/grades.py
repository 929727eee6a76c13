from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from peerlight.courses.models import Assignment
from peerlight.lti.models.courses import LmsCourse, LmsMember
from peerlight.lti.models.platforms import MAX_URL


class Column(models.Model):
    """A line item in the LMS's gradebook."""

    lms_course = models.ForeignKey(LmsCourse, models.CASCADE, related_name="columns")
    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="lms_columns")
    url = models.CharField(max_length=MAX_URL)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["lms_course", "url"], name="peerlight_one_column")]

    def __str__(self) -> str:
        return str(self.assignment)


class Score(models.Model):
    """The outbox: a student's newest score for a column, and how far it has got."""

    class State(models.TextChoices):
        FAILED = "failed", _("Failed")
        WAITING = "waiting", _("Waiting")
        HELD = "held", _("Held until the answers are shown")
        EXCUSED = "excused", _("Excused; mark that in the LMS")
        SENT = "sent", _("Sent")

    column = models.ForeignKey(Column, models.CASCADE, related_name="scores")
    person = models.ForeignKey(LmsMember, models.CASCADE, related_name="scores")
    percent = models.FloatField(null=True, blank=True)
    is_finished = models.BooleanField(default=False)
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    # Never changed, or Canvas would count each new score as another submission.
    submitted_at = models.DateTimeField(default=timezone.now)
    stamped_at = models.DateTimeField(null=True, blank=True, help_text=_("The timestamp of the latest try."))
    send_after = models.DateTimeField(default=timezone.now)
    tries = models.PositiveIntegerField(default=0)
    error = models.CharField(max_length=500, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["column", "person"], name="peerlight_one_score")]

    def __str__(self) -> str:
        return f"Score {self.pk}"
