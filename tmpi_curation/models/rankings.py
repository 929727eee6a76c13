"""What the jobs work out from the records. Apart from a course's two settings, losing it loses nothing."""

from django.db import models
from django.db.models import F
from django.utils.translation import gettext_lazy as _

from peerlight.courses.models import Activity, Course, Member, Question
from tmpi_curation.models.records import Explanation
from tmpi_curation.ranking.methods import DEFAULT_METHOD
from tmpi_curation.ranking.showing.shortlist import DEFAULT_POLICY, Shortlist


class CourseRanking(models.Model):
    course = models.OneToOneField(Course, models.CASCADE, primary_key=True, related_name="ranking")
    method = models.CharField(max_length=20, default=DEFAULT_METHOD)
    policy = models.CharField(max_length=20, default=DEFAULT_POLICY)
    effects = models.JSONField(null=True, blank=True, help_text=_("The voting biases learned across the course."))
    validity = models.JSONField(null=True, blank=True)
    fitted_at = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return str(self.course)

    @classmethod
    def of(cls, course_id: int) -> "CourseRanking":
        """With the defaults, and unsaved, until something has been chosen or learned."""
        return cls.objects.filter(course_id=course_id).first() or cls(course_id=course_id)


class Pool(models.Model):
    """All that a review needs of a question's explanations, at a size that does not grow with the class."""

    question = models.OneToOneField(Question, models.CASCADE, primary_key=True, related_name="pool")
    shortlist: "models.JSONField[Shortlist, Shortlist]" = models.JSONField()
    imported_groups = models.JSONField(default=list, blank=True, help_text=_("How imported voters moved."))
    as_of = models.DateTimeField()
    method = models.CharField(max_length=20, help_text=_("What made the scores."))

    def __str__(self) -> str:
        return str(self.question)


class AskingCount(models.Model):
    """Spares a page from reading the whole class. Without it, the attempts are counted."""

    activity = models.OneToOneField(Activity, models.CASCADE, primary_key=True, related_name="+")
    groups = models.JSONField(help_text=_("How the class moved, up to the time below."))
    as_of = models.DateTimeField()

    def __str__(self) -> str:
        return str(self.activity)


class Standing(models.Model):
    explanation = models.OneToOneField(Explanation, models.CASCADE, primary_key=True, related_name="standing")
    score = models.FloatField()
    sd = models.FloatField(null=True, blank=True)
    times_shown = models.PositiveIntegerField()
    times_chosen = models.PositiveIntegerField()
    # For a wrong answer's explanation these count students whose first answer was right, and the reverse.
    shown_to_other_side = models.PositiveIntegerField()
    won_over = models.PositiveIntegerField()

    def __str__(self) -> str:
        return f"Standing of {self.explanation_id}"


class Reliability(models.Model):
    """How far a student's votes agree with the class's, from 0 to 1. It never affects a grade."""

    member = models.OneToOneField(Member, models.CASCADE, primary_key=True, related_name="reliability")
    agreement = models.FloatField(help_text=_("CrowdBT's estimate. Under one half is a contrary voter."))
    care = models.FloatField(help_text=_("The choice model's estimate of the share of their votes made with care."))
    votes = models.PositiveIntegerField()

    class Meta:
        verbose_name_plural = "reliabilities"

    def __str__(self) -> str:
        return str(self.member)


BEST_FIRST = [
    F("standing__score").desc(nulls_last=True),
    F("standing__times_chosen").desc(nulls_last=True),
    F("pk").asc(),
]
