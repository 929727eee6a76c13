from collections.abc import Iterable
from functools import cached_property
from string import ascii_uppercase
from typing import NamedTuple

from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from peerlight.courses.models.courses import Course


class Marking(models.TextChoices):
    """How the answers to one version count."""

    # Where none of its choices is correct, it is an opinion question.
    BY_KEY = "key", _("By the key")
    # The right answer was added later, so having no correct choice does not make it an opinion question.
    NONE_RIGHT = "none", _("None of its choices is right")
    CREDIT_FOR_ALL = "all", _("Full credit for every answer")


class Key(frozenset[int]):
    """The ids of one version's correct choices. An empty key may still mark answers wrong, so ask `is_graded`."""

    is_graded: bool
    credits_all: bool

    def __new__(cls, choices: Iterable[int] = (), marking: str = Marking.BY_KEY) -> "Key":
        key = super().__new__(cls, choices)
        key.credits_all = marking == Marking.CREDIT_FOR_ALL
        key.is_graded = not key.credits_all and (bool(key) or marking == Marking.NONE_RIGHT)
        return key

    def is_right(self, choice_id: int | None) -> bool | None:
        """None where any answer counts in full: in an opinion question, or with credit for all."""
        return choice_id in self if self.is_graded else None


class Question(models.Model):
    class Bloom(models.IntegerChoices):
        REMEMBER = 1, _("Remember")
        UNDERSTAND = 2, _("Understand")
        APPLY = 3, _("Apply")
        ANALYSE = 4, _("Analyse")
        EVALUATE = 5, _("Evaluate")
        CREATE = 6, _("Create")

    course = models.ForeignKey(Course, models.CASCADE, related_name="questions")
    title = models.CharField(_("title"), max_length=200)
    label = models.CharField(_("private name"), max_length=200, blank=True, help_text=_("Only staff see it."))
    bloom = models.PositiveSmallIntegerField(_("Bloom level"), choices=Bloom, null=True, blank=True)
    # Empty only inside the transaction that makes the question.
    latest = models.OneToOneField("QuestionVersion", models.SET_NULL, null=True, editable=False, related_name="+")
    is_assignable = models.BooleanField(
        default=True, help_text=_("Off where imported votes came without their choices.")
    )
    is_archived = models.BooleanField(default=False)
    is_shared = models.BooleanField(default=False, help_text=_("Other teachers on this site may see and copy it."))
    # Of its content now and when it arrived, so that importing a file again adds nothing, even after edits.
    fingerprint = models.CharField(max_length=32, blank=True, editable=False)
    first_fingerprint = models.CharField(max_length=32, blank=True, editable=False)
    # It may come from a file that an earlier version read less well, so its fingerprint may not be that file's today.
    has_old_reading = models.BooleanField(default=False, editable=False)
    # Without case or accents, which not every database can ignore by itself.
    search_text = models.TextField(blank=True, editable=False)
    created_at = models.DateTimeField(default=timezone.now, editable=False)

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("peerlight:question", args=[self.course_id, self.pk])

    @property
    def version(self) -> "QuestionVersion":
        assert self.latest
        return self.latest

    @cached_property
    def key(self) -> frozenset[int]:
        """The ids of its correct choices, in any version."""
        return frozenset(Choice.objects.filter(question=self.pk, is_correct=True).values_list("pk", flat=True))

    def key_of(self, version: "QuestionVersion") -> Key:
        """What marks the answers to that version, in grades, results and reports alike."""
        return version.key_among(self.key)

    @property
    def current_key(self) -> Key:
        return self.key_of(self.version)


class QuestionTag(models.Model):
    question = models.ForeignKey(Question, models.CASCADE, related_name="tags")
    name = models.CharField(max_length=60, db_index=True)

    class Meta:
        ordering = ["name"]
        constraints = [models.UniqueConstraint(fields=["question", "name"], name="peerlight_tagged_once")]

    def __str__(self) -> str:
        return self.name


class Choice(models.Model):
    """What an answer points at. It keeps its identity while versions reword and reorder it."""

    question = models.ForeignKey(Question, models.CASCADE, related_name="choices")
    is_correct = models.BooleanField(default=False)
    samples = models.JSONField(default=list, blank=True, help_text=_("The teacher's sample explanations."))

    def __str__(self) -> str:
        return f"Choice {self.pk}"


class Option(NamedTuple):
    """A choice as one version shows it. It holds nothing of the key."""

    id: int
    letter: str
    text: str


class QuestionVersion(models.Model):
    """The wording that students saw. Only `marking` ever changes."""

    question = models.ForeignKey(Question, models.CASCADE, related_name="versions")
    number = models.PositiveIntegerField()
    stem = models.TextField()
    wording = models.JSONField(help_text=_("Each choice's id and text, in the order shown."))
    expert_explanation = models.TextField(blank=True)
    # The number of the first version that asked the same thing. Versions of different meanings share no choice.
    meaning = models.PositiveIntegerField(default=1)
    marking = models.CharField(max_length=4, choices=Marking, default=Marking.BY_KEY)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["question", "number"], name="peerlight_version_numbers")]

    def __str__(self) -> str:
        return f"Version {self.number}"

    @cached_property
    def options(self) -> dict[int, Option]:
        """By choice id, in the order shown."""
        lettered = zip(ascii_uppercase, self.wording, strict=False)
        return {choice["id"]: Option(choice["id"], letter, choice["text"]) for letter, choice in lettered}

    @property
    def is_open(self) -> bool:
        """An open question has one choice with no text, so that answers and pools need no second form."""
        return len(self.wording) == 1

    @property
    def option_list(self) -> list[Option]:
        return list(self.options.values())

    def key_among(self, correct_ids: Iterable[int]) -> Key:
        """For those who load many questions' correct choices at once."""
        return Key(self.options.keys() & correct_ids, self.marking)


class QuestionImport(models.Model):
    """An uploaded question bank, from its preview until a few days after it is added."""

    class State(models.TextChoices):
        READING = "reading", _("Reading")
        READY = "ready", _("Ready to add")
        ADDING = "adding", _("Adding")
        ADDED = "added", _("Added")
        FAILED = "failed", _("Failed")

    course = models.ForeignKey(Course, models.CASCADE, related_name="question_imports")
    name = models.CharField(max_length=255)
    # Emptied once it has been read.
    upload = models.BinaryField(default=bytes)
    state = models.CharField(max_length=10, choices=State, default=State.READING)
    format = models.CharField(max_length=100, blank=True)
    error = models.TextField(blank=True)
    questions = models.JSONField(default=list, blank=True, editable=False)
    skipped = models.JSONField(default=list, blank=True)
    warnings = models.JSONField(default=list, blank=True)
    found = models.PositiveIntegerField(default=0)
    new = models.PositiveIntegerField(default=0, help_text=_("Those that the course did not have already."))
    created_at = models.DateTimeField(default=timezone.now, editable=False)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("peerlight:question_import", args=[self.course_id, self.pk])

    @property
    def is_busy(self) -> bool:
        return self.state in (self.State.READING, self.State.ADDING)

    @property
    def already_there(self) -> int:
        return self.found - self.new
