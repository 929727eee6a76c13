from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from peerlight.courses.availability.deadlines import Window
from peerlight.courses.models import Activity, Course


class Phase(models.TextChoices):
    ANSWER = "answer", _("Answering")
    REVIEW = "review", _("Reviewing")
    RESULTS = "results", _("Results")


class LiveRound(models.Model):
    """A live activity that the teacher has opened. Its phase only moves forward."""

    activity = models.OneToOneField(Activity, models.CASCADE, related_name="live_round")
    course = models.ForeignKey(Course, models.CASCADE, related_name="live_rounds")
    phase = models.CharField(max_length=10, choices=Phase, default=Phase.ANSWER)
    is_unplanned = models.BooleanField(default=False, help_text=_("Asked on the spot, in an assignment for the day."))
    changed_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["course"], condition=~models.Q(phase="results"), name="peerlight_one_live_question"
            )
        ]

    def __str__(self) -> str:
        return f"{self.activity_id}: {self.phase}"

    @property
    def is_cut_short(self) -> bool:
        """Its assignment closed before the teacher had revealed the results."""
        return self.phase != Phase.RESULTS and Window(self.activity.assignment).has_closed

    @property
    def state(self) -> str:
        return f"{self.activity_id}:{'closed' if self.is_cut_short else self.phase}"
