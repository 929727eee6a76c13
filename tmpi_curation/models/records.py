"""What people wrote and chose. None of it can be worked out again, so nothing deletes it by the way."""

from django.db import models
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from peerlight.courses.models import Attempt, Choice, Member, Question
from peerlight.courses.models.courses import counted
from tmpi_curation.models.comparisons import Comparison

MAX_EXPLANATION = 5000


def from_the_class(path: str = "author") -> Q:
    """Leaves out the work of those who left, and of test students. Samples and imports have no author.

    A copy from an earlier term follows its author's consent, and not their enrolment in that term.
    """
    is_carried = Q(**{f"{path.removesuffix('author')}origin": Explanation.Origin.EARLIER})
    return Q(**{path: None}) | (counted(path) & ~is_carried) | (is_carried & Q(**{f"{path}__allows_reuse": True}))


def showable(path: str = "") -> Q:
    """The one rule for what a peer may see, as a condition on the explanation at the end of `path`."""
    prefix = f"{path}__" if path else ""

    def where(**conditions: object) -> Q:
        return Q(**{prefix + name: value for name, value in conditions.items()})

    passing = [Explanation.Verdict.PASSED, Explanation.Verdict.PROVISIONAL]
    screened = where(decision="", is_set_aside=False, verdict__in=passing)
    overruled = where(decision__in=[Explanation.Decision.APPROVED, Explanation.Decision.PINNED])
    return where(is_shared=True) & from_the_class(f"{prefix}author") & (screened | overruled)


def unseen() -> Q:
    """An explanation that no review has held. A standing cannot tell, since it counts only those that led to a vote."""
    return Q(~Exists(Shown.objects.filter(explanation=OuterRef("pk"))))


class Explanation(models.Model):
    class Origin(models.TextChoices):
        STUDENT = "student", _("Student")
        SAMPLE = "sample", _("Sample")
        IMPORTED = "imported", _("Imported")
        EARLIER = "earlier", _("From an earlier term")
        # What is left after erasure, so that other students' reviews still add up.
        ERASED = "erased", _("Erased")

    class Verdict(models.TextChoices):
        PENDING = "pending", _("Not screened yet")
        PROVISIONAL = "provisional", _("Passed the quick checks")
        PASSED = "passed", _("Passed")
        WITHHELD = "withheld", _("Withheld")

    class Decision(models.TextChoices):
        HIDDEN = "hidden", _("Hidden")
        APPROVED = "approved", _("Approved")
        PINNED = "pinned", _("Pinned")
        # Several students' reports stand in for a teacher until one has looked.
        PAUSED = "paused", _("Paused after reports")

    question = models.ForeignKey(Question, models.PROTECT, related_name="explanations")
    # Empty only for imported texts that do not say which answer they back.
    choice = models.ForeignKey(Choice, models.PROTECT, null=True, blank=True, related_name="+")
    attempt = models.OneToOneField(Attempt, models.PROTECT, null=True, blank=True, related_name="explanation")
    author = models.ForeignKey(Member, models.PROTECT, null=True, blank=True, related_name="explanations")
    origin = models.CharField(max_length=10, choices=Origin, default=Origin.STUDENT)
    copied_from = models.ForeignKey(
        "self", models.SET_NULL, null=True, blank=True, editable=False, related_name="copies"
    )
    text = models.TextField(blank=True)
    rewritten_text = models.TextField(blank=True, help_text=_("Written after the review. Peers never see it."))
    is_shared = models.BooleanField(default=True, help_text=_("Its author lets classmates see it, anonymously."))
    verdict = models.CharField(max_length=12, choices=Verdict, default=Verdict.PENDING)
    withheld_for = models.CharField(max_length=30, blank=True)
    is_set_aside = models.BooleanField(default=False, help_text=_("It credibly pulls students from right to wrong."))
    decision = models.CharField(
        max_length=10, choices=Decision, blank=True, help_text=_("A teacher's, which overrules the rest.")
    )
    imported_id = models.TextField(blank=True)
    reference_score = models.FloatField(
        null=True, blank=True, help_text=_("An outside judgement that came with an import.")
    )
    created_at = models.DateTimeField(default=timezone.now)

    # Present where a query annotates it with `showable()`.
    is_showable: bool

    class Meta:
        # These let a review find a question's few samples and unscreened texts without reading the class's.
        indexes = [
            models.Index(fields=["question", "origin"], name="peerlight_explanation_origin"),
            models.Index(fields=["question", "verdict", "created_at"], name="peerlight_explanation_verdict"),
            # And these let the moderation queue find its few in a whole course.
            models.Index(fields=["question"], condition=Q(is_set_aside=True), name="peerlight_explanation_aside"),
            models.Index(fields=["question"], condition=Q(decision="hidden"), name="peerlight_explanation_hidden"),
        ]

    def __str__(self) -> str:
        return f"Explanation {self.pk}"


class Review(models.Model):
    """What was drawn for one answer, and the vote on it. `chosen` is `own` for "I stick to my own"."""

    own = models.OneToOneField(Explanation, models.PROTECT, related_name="review")
    chosen = models.ForeignKey(Explanation, models.PROTECT, null=True, blank=True, related_name="+")
    drawn_at = models.DateTimeField(default=timezone.now)
    redrawn_at = models.DateTimeField(null=True, blank=True, help_text=_("When a second set replaced the first."))
    voted_at = models.DateTimeField(null=True, blank=True)
    comparison = models.ForeignKey(
        Comparison, models.RESTRICT, null=True, blank=True, related_name="reviews", db_index=False
    )
    arm = models.CharField(
        max_length=20, blank=True, db_default="", default="", help_text=_("The policy that its comparison gave it.")
    )
    # An imported review has no attempt to take these from.
    imported_voter = models.TextField(blank=True)
    imported_transition = models.CharField(max_length=2, blank=True)

    class Meta:
        indexes = [
            models.Index(fields=["comparison"], condition=Q(comparison__isnull=False), name="peerlight_review_compared")
        ]

    def __str__(self) -> str:
        return f"Review {self.pk}"

    @property
    def seconds_reviewing(self) -> float | None:
        return (self.voted_at - self.drawn_at).total_seconds() if self.voted_at else None


class Shown(models.Model):
    review = models.ForeignKey(Review, models.CASCADE, related_name="shown", db_index=False)
    explanation = models.ForeignKey(Explanation, models.PROTECT, related_name="showings")
    # A second set's positions follow the first's, so that an older tab cannot vote for a text that it never showed.
    position = models.PositiveSmallIntegerField()
    is_in_second_set = models.BooleanField(default=False, db_default=False)
    reason = models.CharField(max_length=20, blank=True, help_text=_("Why it was picked."))
    backs_first_answer = models.BooleanField()
    was_withdrawn = models.BooleanField(
        default=False, help_text=_("Hidden, unshared or reported before the vote, so it did not lose.")
    )

    # Present where a query annotates it with `showable("explanation")`.
    is_showable: bool

    class Meta:
        ordering = ["position"]
        verbose_name_plural = "shown"
        constraints = [
            models.UniqueConstraint(fields=["review", "position"], name="peerlight_one_per_position"),
            models.UniqueConstraint(fields=["review", "explanation"], name="peerlight_shown_once"),
        ]

    def __str__(self) -> str:
        return f"{self.review}, position {self.position}"

    @property
    def is_offered(self) -> bool:
        return self.is_showable and not self.was_withdrawn


class ImportedPair(models.Model):
    """A vote from a set that kept only its winner and loser. The site's own pairs are derived from reviews."""

    winner = models.ForeignKey(Explanation, models.PROTECT, related_name="+")
    loser = models.ForeignKey(Explanation, models.PROTECT, related_name="+")
    voter = models.TextField(blank=True)
    transition = models.CharField(max_length=2, blank=True)

    def __str__(self) -> str:
        return f"{self.winner_id} over {self.loser_id}"
