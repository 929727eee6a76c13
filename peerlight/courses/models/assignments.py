from collections.abc import Iterable
from datetime import datetime
from functools import cached_property
from typing import NamedTuple

from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models import F, Q
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from peerlight.courses.models.activity_kinds import ACTIVITY_KINDS, ActivityKind
from peerlight.courses.models.courses import MAX_HOURS, Course, Member
from peerlight.courses.models.lookups import one_or_none
from peerlight.courses.models.questions import Choice, Question, QuestionVersion

PERCENT = [MaxValueValidator(100)]


def validate_year(moment: datetime) -> None:
    """A slip such as 9999 or 0027 would overflow once hours are added, or the zone is changed."""
    if not 2000 <= moment.year < 2200:
        raise ValidationError(_("Check the year."))


class Assignment(models.Model):
    class Reveal(models.TextChoices):
        ON_FINISHING = "finishing", _("As soon as the student finishes a question")
        AFTER_DUE = "due", _("Once it has closed")
        NOT_YET = "not-yet", _("Not until I change this setting")

    course = models.ForeignKey(Course, models.CASCADE, related_name="assignments")
    title = models.CharField(_("title"), max_length=200)
    instructions = models.TextField(_("instructions"), blank=True, max_length=10_000)
    is_published = models.BooleanField(_("visible to students"), default=True)
    opens_at = models.DateTimeField(
        _("opens"), null=True, blank=True, validators=[validate_year], help_text=_("Leave empty to open it now.")
    )
    due_at = models.DateTimeField(
        _("due"), null=True, blank=True, validators=[validate_year], help_text=_("Leave empty for no deadline.")
    )
    grace_minutes = models.PositiveSmallIntegerField(
        _("grace period in minutes"), default=10, help_text=_("Work still counts as on time for this long.")
    )
    late_hours = models.PositiveSmallIntegerField(
        _("hours for late work"),
        default=0,
        validators=[MaxValueValidator(MAX_HOURS)],
        help_text=_("After the grace period. 0 accepts no late work."),
    )
    late_penalty = models.PositiveSmallIntegerField(
        _("per cent off for each day late"),
        default=0,
        validators=PERCENT,
        help_text=_("Part of a day counts as a day."),
    )
    weight = models.PositiveSmallIntegerField(
        _("weight in the course grade"),
        default=1,
        validators=[MaxValueValidator(1000)],
        help_text=_("Use 2 to count it twice, or 0 for practice."),
    )
    drop_lowest = models.PositiveSmallIntegerField(
        _("lowest questions to drop"),
        default=0,
        validators=[MaxValueValidator(100)],
        help_text=_("Each student's grade leaves out this many."),
    )
    completion_weight = models.PositiveSmallIntegerField(_("taking part"), default=50, validators=PERCENT)
    first_answer_weight = models.PositiveSmallIntegerField(_("first answer right"), default=0, validators=PERCENT)
    final_answer_weight = models.PositiveSmallIntegerField(_("final answer right"), default=50, validators=PERCENT)
    requires_explanation = models.BooleanField(_("taking part needs an attempt at explaining"), default=True)
    # It is off only because the assignment is older than the setting, so a copy takes the default.
    predates_explanation_rule = models.BooleanField(default=False, db_default=False, editable=False)
    explanations_shown = models.PositiveSmallIntegerField(
        _("peers' explanations to show"), default=6, validators=[MinValueValidator(2), MaxValueValidator(12)]
    )
    asks_confidence = models.BooleanField(_("ask how sure students are of their first answer"), default=False)
    allows_rewriting = models.BooleanField(_("let students rewrite their explanation after the review"), default=False)
    reveal = models.CharField(_("show the correct answer"), max_length=10, choices=Reveal, default=Reveal.ON_FINISHING)
    # Kept when the settings change, since moving a deadline cannot take back a key that the class has seen.
    key_released_at = models.DateTimeField(null=True, editable=False)
    is_archived = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now, editable=False)

    class Meta:
        ordering = [F("due_at").asc(nulls_last=True), "pk"]
        constraints = [
            models.CheckConstraint(
                condition=Q(due_at__gt=F("opens_at")),
                name="peerlight_due_after_opening",
                violation_error_message=_("It must be due after it opens."),
            ),
            models.CheckConstraint(
                condition=Q(completion_weight=100 - F("first_answer_weight") - F("final_answer_weight")),
                name="peerlight_weights_add_up",
                violation_error_message=_("The three parts of the grade must add up to 100."),
            ),
        ]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("peerlight:assignment", args=[self.course_id, self.pk])

    def clean(self) -> None:
        if self.reveal == self.Reveal.AFTER_DUE and not self.due_at:
            raise ValidationError(_("Set a due time, or choose another moment to show the correct answer."))

    @property
    def has_opened(self) -> bool:
        return self.opens_at is None or self.opens_at <= timezone.now()

    def live_activities(self) -> "models.QuerySet[Activity]":
        return self.activities.filter(is_removed=False, kind__in=ACTIVITY_KINDS).select_related("question")


class Extension(models.Model):
    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="extensions")
    member = models.ForeignKey(Member, models.CASCADE, related_name="extensions", verbose_name=_("student"))
    due_at = models.DateTimeField(_("due"))

    class Meta:
        constraints = [models.UniqueConstraint(fields=["assignment", "member"], name="peerlight_one_extension")]

    def __str__(self) -> str:
        return f"{self.member}: {self.assignment}"


class Place(NamedTuple):
    """Within an assignment, as in "2 of 5"."""

    number: int
    total: int


class Activity(models.Model):
    """One thing to do in an assignment. A kind that is not a question links its own content to this row."""

    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="activities")
    kind = models.CharField(max_length=30)
    position = models.PositiveIntegerField()
    question = models.ForeignKey(Question, models.PROTECT, null=True, blank=True, related_name="activities")
    label = models.CharField(max_length=200, blank=True, help_text=_("Its title, where it is not a question."))
    is_removed = models.BooleanField(default=False)
    # Its correct choices when the audit trail last looked, or None if it did not count then.
    audited_key = models.JSONField(null=True, editable=False)
    # Set where a class answers together, so that an edit cannot leave it looking at two wordings.
    pinned_version = models.ForeignKey(QuestionVersion, models.SET_NULL, null=True, editable=False, related_name="+")
    # When its assignment began to hold its key back, if that was not from the assignment's start.
    holds_key_since = models.DateTimeField(null=True, editable=False)

    # The member who loaded it, and their accommodation. `get_activity` fills them.
    reader_id: int | None = None
    extra_hours = 0

    class Meta:
        ordering = ["position", "pk"]
        verbose_name_plural = "activities"
        constraints = [
            models.UniqueConstraint(fields=["assignment", "question"], name="peerlight_question_assigned_once")
        ]

    def __str__(self) -> str:
        return self.question.title if self.question else self.label

    def get_absolute_url(self) -> str:
        return reverse(self.behaviour.page_url_name, args=[self.assignment.course_id, self.pk])

    @cached_property
    def extended_to(self) -> datetime | None:
        """The reader's extension. `visible_activities` loads it along with each row."""
        own = Extension.objects.filter(assignment=self.assignment_id, member=self.reader_id)
        extension = one_or_none(own) if self.reader_id else None
        return extension.due_at if extension else None

    @cached_property
    def place(self) -> Place:
        ids = list(
            Activity.objects.filter(assignment=self.assignment_id, is_removed=False).values_list("pk", flat=True)
        )
        return Place(ids.index(self.pk) + 1, len(ids)) if self.pk in ids else Place(0, 0)

    @property
    def behaviour(self) -> ActivityKind:
        return ACTIVITY_KINDS[self.kind]

    @property
    def is_live(self) -> bool:
        return self.kind in ACTIVITY_KINDS and self.behaviour.is_live

    @property
    def asked(self) -> Question:
        assert self.question
        return self.question

    @property
    def version(self) -> QuestionVersion:
        """The one that a student who has yet to answer gets."""
        return self.pinned_version or self.asked.version


def live_activities(assignments: Iterable[Assignment | int]) -> models.QuerySet[Activity]:
    """Those that count: not removed, and of a kind that is installed."""
    return Activity.objects.filter(assignment__in=assignments, is_removed=False, kind__in=ACTIVITY_KINDS)


class Attempt(models.Model):
    """One student's work on one activity, from the moment that they first see it."""

    class Confidence(models.IntegerChoices):
        GUESSING = 1, _("Guessing")
        FAIRLY_SURE = 2, _("Fairly sure")
        CERTAIN = 3, _("Certain")

    class Credit(models.TextChoices):
        """For explaining, where that has been in question."""

        MISSING = "missing", _("No attempt at explaining")
        REWRITTEN = "rewritten", _("Earned by a rewrite")
        GRANTED = "granted", _("Granted by a teacher")
        WITHHELD = "withheld", _("Withheld by a teacher")

    WITHOUT_CREDIT = (Credit.MISSING, Credit.WITHHELD)

    activity = models.ForeignKey(Activity, models.PROTECT, related_name="attempts")
    member = models.ForeignKey(Member, models.PROTECT, related_name="attempts")
    # The activity's question again, so that a question's recent attempts are one index range.
    question = models.ForeignKey(
        Question, models.PROTECT, null=True, blank=True, related_name="attempts", db_index=False
    )
    version = models.ForeignKey(QuestionVersion, models.PROTECT, null=True, blank=True, related_name="+")
    first_choice = models.ForeignKey(Choice, models.PROTECT, null=True, blank=True, related_name="+")
    final_choice = models.ForeignKey(Choice, models.PROTECT, null=True, blank=True, related_name="+")
    confidence = models.PositiveSmallIntegerField(choices=Confidence, null=True, blank=True)
    draft = models.JSONField(default=dict, blank=True)
    # What the student typed that could not be used, oldest first. Only they see it.
    unsent_texts = models.JSONField(default=list, blank=True, editable=False)
    started_at = models.DateTimeField(default=timezone.now)
    answered_at = models.DateTimeField(null=True, blank=True)
    finished_at = models.DateTimeField(null=True, blank=True)
    is_complete = models.BooleanField(default=False, help_text=_("Every step on offer was done in time."))
    # Closing had marked their first answer before they were given more time.
    had_verdict = models.BooleanField(default=False, db_default=False, editable=False)
    # Stored when a text is sent, so that no later change to the rules or the question moves a grade.
    credit = models.CharField(max_length=10, choices=Credit, blank=True, default="", db_default="", editable=False)
    # Why their latest text was no attempt at explaining, if it was none.
    non_attempt = models.CharField(max_length=30, blank=True, default="", db_default="", editable=False)

    class Meta:
        indexes = [
            models.Index(fields=["activity"], condition=~Q(credit=""), name="peerlight_attempt_credit"),
            models.Index(fields=["question", "finished_at"]),
            # So that counting who has finished never reads the table.
            models.Index(fields=["activity", "finished_at", "member"]),
        ]
        constraints = [models.UniqueConstraint(fields=["activity", "member"], name="peerlight_one_attempt")]

    def __str__(self) -> str:
        return f"Attempt {self.pk}"

    @property
    def version_seen(self) -> QuestionVersion:
        """The activity's, until they answer."""
        return self.version or self.activity.version

    @property
    def lacks_explanation(self) -> bool:
        return self.credit in self.WITHOUT_CREDIT and self.activity.assignment.requires_explanation
