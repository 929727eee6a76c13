from django.db import models
from django.urls import reverse
from django.utils import timezone

from peerlight.courses.models import Course


class Comparison(models.Model):
    """A randomised comparison of two selection policies in one course. Each review in it stores its own arm."""

    course = models.ForeignKey(Course, models.CASCADE, related_name="comparisons")
    first_policy = models.CharField(max_length=20)
    second_policy = models.CharField(max_length=20)
    # Decides every toss, so nobody is shown it.
    seed = models.CharField(max_length=40, editable=False)
    started_at = models.DateTimeField(default=timezone.now)
    stopped_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        ordering = ["-pk"]
        constraints = [
            models.UniqueConstraint(
                fields=["course"], condition=models.Q(stopped_at=None), name="peerlight_one_running_comparison"
            )
        ]

    def __str__(self) -> str:
        return f"Comparison {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("peerlight:comparison", args=[self.course_id, self.pk])

    @property
    def policies(self) -> tuple[str, str]:
        return self.first_policy, self.second_policy

    @classmethod
    def running_in(cls, course_id: int) -> "Comparison | None":
        return cls.objects.filter(course=course_id, stopped_at=None).first()
