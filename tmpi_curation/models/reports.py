"""What the jobs work out for the reports, and who has asked for a briefing by mail. No row holds a student's words."""

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from peerlight.courses.models import Assignment, Course, Member, Question, QuestionVersion
from peerlight.courses.questions.editions import Edition
from tmpi_curation.insight.habits import Kind

HABIT_TITLES = {
    Kind.STOPPED.value: _("Have stopped"),
    Kind.RUSHES.value: _("Rush"),
    Kind.OVERCONFIDENT.value: _("Are confidently wrong"),
    Kind.STICKS.value: _("Always stick"),
    Kind.SWITCHES.value: _("Nearly always switch"),
}


class CourseFigures(models.Model):
    course = models.OneToOneField(Course, models.CASCADE, primary_key=True, related_name="figures")
    as_of = models.DateTimeField()
    is_stale = models.BooleanField(default=False, help_text=_("A key, an assignment or the class has changed since."))
    next_count_at = models.DateTimeField(
        help_text=_("The longer a course takes to count, the less often it is counted.")
    )
    weeks = models.JSONField(default=list, help_text=_("The work done in each week, by section."))

    class Meta:
        verbose_name_plural = "course figures"

    def __str__(self) -> str:
        return str(self.course)


class QuestionFigures(models.Model):
    """Of the latest edition that anyone has finished, wherever it was asked."""

    question = models.OneToOneField(Question, models.CASCADE, primary_key=True, related_name="figures")
    version = models.ForeignKey(QuestionVersion, models.CASCADE, related_name="+")
    first_meetings = models.JSONField(help_text=_("How many gave each pair of answers, counting each student once."))
    key = models.JSONField(help_text=_("The key under which the next two were worked out."))
    discrimination = models.FloatField(null=True, blank=True)
    rival = models.BigIntegerField(null=True, blank=True, help_text=_("A wrong choice that stronger students prefer."))

    class Meta:
        verbose_name_plural = "question figures"

    def __str__(self) -> str:
        return str(self.question)

    def hold_for(self, edition: Edition) -> bool:
        """Not if they are of another edition, or were worked out under another key."""
        return edition.includes(self.version_id) and edition.key == set(self.key)


class Reasoning(models.Model):
    class State(models.TextChoices):
        GROUPED = "grouped", _("Grouped")
        WAITING = "waiting", _("Waiting for the encoder")
        OFF = "off", _("The text models are off")
        UNAVAILABLE = "unavailable", _("The encoder could not be loaded")

    question = models.OneToOneField(Question, models.CASCADE, primary_key=True, related_name="reasoning")
    state = models.CharField(max_length=12, choices=State)
    as_of = models.DateTimeField()
    pool_as_of = models.DateTimeField(null=True, blank=True, help_text=_("It is stale once the pool's time differs."))
    lines = models.JSONField(help_text=_("By asking: each line's choice and size, and the ids to quote."))
    movers = models.JSONField(help_text=_("By asking: the explanations that most often changed minds."))
    misled_in = models.JSONField(default=list, help_text=_("The askings in which one stands out for misleading."))
    members = models.JSONField(help_text=_("The ids of all the explanations in each line."))

    def __str__(self) -> str:
        return str(self.question)


class StudentFigures(models.Model):
    member = models.OneToOneField(Member, models.CASCADE, primary_key=True, related_name="figures")
    finished = models.PositiveIntegerField(help_text=_("Questions and readings."))
    marked = models.PositiveIntegerField(help_text=_("Those that have a right answer."))
    first_right = models.PositiveIntegerField()
    final_right = models.PositiveIntegerField()
    last_finished_at = models.DateTimeField()

    class Meta:
        verbose_name_plural = "student figures"

    def __str__(self) -> str:
        return str(self.member)


class Habit(models.Model):
    member = models.ForeignKey(Member, models.CASCADE, related_name="habits", db_index=False)
    kind = models.CharField(max_length=15, choices=HABIT_TITLES)
    times = models.PositiveIntegerField()
    out_of = models.PositiveIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["member", "kind"], name="peerlight_habit_once")]

    def __str__(self) -> str:
        return f"{self.member}: {self.kind}"


class BriefingSubscription(models.Model):
    member = models.OneToOneField(Member, models.CASCADE, primary_key=True, related_name="briefing_subscription")
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return str(self.member)


class BriefingMailing(models.Model):
    """Written before the message is sent, so that no two workers send it."""

    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="briefing_mailings", db_index=False)
    member = models.ForeignKey(Member, models.CASCADE, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["assignment", "member"], name="peerlight_briefed_once")]

    def __str__(self) -> str:
        return f"{self.member}: {self.assignment}"


class CourseReports(Course):
    """The way from the Django admin to each course's reports."""

    class Meta:
        proxy = True
        default_permissions = ["view"]
        verbose_name = _("course's reports")
        verbose_name_plural = _("reports")
