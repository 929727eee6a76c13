"""What the text models work out, and how they are getting on. Apart from the settings, losing it loses nothing."""

from django.core.validators import MaxValueValidator
from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from peerlight.courses.models import Course, Question
from tmpi_curation.models.records import Explanation, from_the_class
from tmpi_curation.text.model import DEFAULT_BERT, DEFAULT_STYLE_ENCODER

MOST_FINE_TUNING_MINUTES = 8 * 60


def scorable() -> Q:
    passed = Q(verdict__in=[Explanation.Verdict.PASSED, Explanation.Verdict.PROVISIONAL])
    return (passed | Q(decision__in=[Explanation.Decision.APPROVED, Explanation.Decision.PINNED])) & ~Q(text="")


def learnable() -> Q:
    """The one rule for what a model, a hint or a course's summary may learn from."""
    shared = Q(is_shared=True, verdict=Explanation.Verdict.PASSED) & from_the_class()
    return shared & ~Q(decision=Explanation.Decision.HIDDEN) & ~Q(text="")


class TextScore(models.Model):
    """The ranking's prior, from a model that was not trained on the question. It never affects a grade."""

    explanation = models.OneToOneField(Explanation, models.CASCADE, primary_key=True, related_name="text_score")
    value = models.FloatField(help_text=_("In standard deviations within its question."))
    version = models.CharField(max_length=30, help_text=_("The model that made it."))
    scored_with = models.PositiveIntegerField(help_text=_("How many of the question's texts were scored together."))

    def __str__(self) -> str:
        return f"Text score of {self.explanation_id}"


class Soundness(models.Model):
    """How well an explanation of a right answer agrees with what is known. It never affects a grade.

    That a row exists tells the key, so nothing that a student sees may read it while the key is held.
    """

    explanation = models.OneToOneField(Explanation, models.CASCADE, primary_key=True, related_name="soundness")
    value = models.FloatField(help_text=_("The chance that it is sound, from 0 to 1."))
    basis = models.CharField(max_length=64, help_text=_("A digest of the model, and of what it was compared with."))

    class Meta:
        verbose_name_plural = "soundness"

    def __str__(self) -> str:
        return f"Soundness of {self.explanation_id}"


class Inference(models.Model):
    """What the entailment model made of two texts, so that it reads them once. It holds their hash and no words."""

    question = models.ForeignKey(Question, models.CASCADE, related_name="+", db_index=False)
    model = models.CharField(max_length=300)
    digest = models.CharField(max_length=64)
    vector = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["question", "digest", "model"], name="peerlight_inferred_once")]

    def __str__(self) -> str:
        return self.digest


class HintProfile(models.Model):
    """What a question's convincing explanations have in common."""

    question = models.OneToOneField(Question, models.CASCADE, primary_key=True, related_name="hint_profile")
    profile = models.JSONField(null=True, blank=True)
    votes = models.PositiveIntegerField(help_text=_("How many votes it rests on."))

    def __str__(self) -> str:
        return str(self.question)


class CourseTraits(models.Model):
    """How a course's most convincing explanations differ from its least convincing."""

    course = models.OneToOneField(Course, models.CASCADE, primary_key=True, related_name="traits")
    findings = models.JSONField(null=True, blank=True)
    found_at = models.DateTimeField(auto_now=True)

    class Meta:
        verbose_name_plural = "course traits"

    def __str__(self) -> str:
        return str(self.course)


class TrainingSettings(models.Model):
    """One row for the whole site."""

    fine_tuning_minutes = models.PositiveSmallIntegerField(
        _("Minutes of fine-tuning for each discipline, each night"),
        default=10,
        validators=[MaxValueValidator(MOST_FINE_TUNING_MINUTES)],
        help_text=_("With 0, BERT is left out and never downloaded. The other candidates need no budget."),
    )
    bert = models.CharField(
        _("Model to fine-tune"),
        max_length=300,
        default=DEFAULT_BERT,
        help_text=_("A BERT or RoBERTa model on the Hugging Face hub, or a folder that the workers can read."),
    )
    style_encoder = models.CharField(
        _("Style encoder"),
        max_length=300,
        blank=True,
        default=DEFAULT_STYLE_ENCODER,
        help_text=_("A second model that the default candidate reads, by name or folder. Leave it empty for none."),
    )

    class Meta:
        verbose_name_plural = "training settings"

    def __str__(self) -> str:
        return "Training settings"

    @classmethod
    def current(cls) -> "TrainingSettings":
        """With the defaults, and unsaved, until an admin has chosen."""
        return cls.objects.first() or cls(pk=1)


class Retraining(models.Model):
    """A discipline's latest retraining."""

    class Outcome(models.TextChoices):
        TOO_LITTLE = "too-little", _("Too little data")
        KEPT = "kept", _("Kept the model in use")
        PROMOTED = "promoted", _("Promoted a new model")

    discipline = models.CharField(max_length=30, choices=Course.Discipline, primary_key=True)
    outcome = models.CharField(max_length=12, choices=Outcome)
    figures = models.JSONField(default=dict, blank=True)
    digest = models.CharField(
        max_length=64, blank=True, help_text=_("Of all that it read, so that a repeat is skipped.")
    )
    ran_at = models.DateTimeField(auto_now=True)

    def __str__(self) -> str:
        return self.get_discipline_display()


class ModelState(models.Model):
    """How the latest attempt to download or load a model went. The workers share it, so that none retries early."""

    class State(models.TextChoices):
        LOADING = "loading", _("Loading")
        READY = "ready", _("Ready")
        FAILED = "failed", _("Unavailable")

    name = models.CharField(max_length=300, primary_key=True)
    state = models.CharField(max_length=10, choices=State, default=State.LOADING)
    bytes_fetched = models.PositiveBigIntegerField(default=0)
    error = models.TextField(blank=True)
    failures = models.PositiveIntegerField(default=0)
    retry_at = models.DateTimeField(default=timezone.now)
    changed_at = models.DateTimeField(auto_now=True)

    def __str__(self) -> str:
        return self.name
