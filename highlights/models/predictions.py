from typing import TypedDict

from django.db import models
from django.utils.translation import gettext_lazy as _

from highlights.models.readings import Reading
from peerlight.courses.models import Course, Member, Question
from peerlight.jobs.models import StoredModel


class StoredPassage(TypedDict):
    sentence: int
    # Of the question, from 0 to 1.
    share: float
    html: str
    # The position and HTML of it and its neighbours, so that it reads well and does not single out an answer.
    context: list[tuple[int, str]]
    marked_by: int


class QuestionLink(models.Model):
    """The section that a question belongs to. The worker fills in the rest, and an edit to either empties it."""

    question = models.OneToOneField(Question, models.CASCADE, related_name="reading_link")
    reading = models.ForeignKey(Reading, models.CASCADE, related_name="links")
    match = models.JSONField(null=True, blank=True, help_text=_("Its match score with each sentence."))
    passages: "models.JSONField[list[StoredPassage], list[StoredPassage]]" = models.JSONField(
        default=list, blank=True, help_text=_("The sentences that bear on it, best first.")
    )
    highlighters = models.PositiveIntegerField(default=0, help_text=_("Students who marked anything in the reading."))

    def __str__(self) -> str:
        return f"Question {self.question_id} on reading {self.reading_id}"

    @property
    def shares(self) -> dict[int, float]:
        return {passage["sentence"]: passage["share"] for passage in self.passages}


class Forecast(models.Model):
    """One student's chances on a reading's questions. Derived, and never shown to students."""

    member = models.ForeignKey(Member, models.CASCADE, related_name="forecasts", db_index=False)
    reading = models.ForeignKey(Reading, models.CASCADE, related_name="forecasts")
    chances = models.JSONField(help_text=_("By question id: the chance of a right answer, and its 90 per cent range."))
    model = models.ForeignKey(StoredModel, models.SET_NULL, null=True, blank=True, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["member", "reading"], name="peerlight_one_forecast")]

    def __str__(self) -> str:
        return f"Forecast {self.pk}"


class Analysis(models.Model):
    """What the worker last found out about a course."""

    course = models.OneToOneField(Course, models.CASCADE, related_name="reading_analysis")
    evaluation = models.JSONField(default=dict, blank=True)
    evaluated_at = models.DateTimeField(null=True, blank=True)
    encoder_failed_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        verbose_name_plural = "analyses"

    def __str__(self) -> str:
        return f"Analysis of course {self.course_id}"
