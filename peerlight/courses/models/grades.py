from django.core.serializers.json import DjangoJSONEncoder
from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from peerlight.courses.models.assignments import Assignment
from peerlight.courses.models.courses import Course, Member

MAX_REASON = 500


class Adjustment(models.Model):
    """A teacher's decision that replaces one student's grade on one assignment."""

    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="adjustments")
    member = models.ForeignKey(Member, models.CASCADE, related_name="adjustments", verbose_name=_("student"))
    percent = models.FloatField(null=True, blank=True)
    is_excused = models.BooleanField(default=False)
    reason = models.CharField(_("reason"), max_length=MAX_REASON)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["assignment", "member"], name="peerlight_one_adjustment"),
            models.CheckConstraint(
                condition=Q(is_excused=True, percent__isnull=True)
                | Q(is_excused=False, percent__isnull=False, percent__range=(0, 100)),
                name="peerlight_excused_or_overridden",
            ),
        ]

    def __str__(self) -> str:
        return f"{self.member}: {self.assignment}"


class AuditEntry(models.Model):
    """One change that bears on grades, and who made it."""

    class Kind(models.TextChoices):
        KEY = "key", _("Corrected the key")
        CREDIT = "credit", _("Changed whether every answer gets full credit")
        ADDED = "added", _("Added to the assignment")
        DROPPED = "dropped", _("Dropped from the assignment")
        SETTING = "setting", _("Changed a setting")
        EXTENSION = "extension", _("Changed an extension")
        ACCOMMODATION = "accommodation", _("Changed the extra hours on every deadline")
        OVERRIDE = "override", _("Overrode the grade")
        EXCUSED = "excused", _("Excused the student")
        RESTORED = "restored", _("Went back to the calculated grade")
        GRANTED = "granted", _("Granted the credit for taking part")
        WITHHELD = "withheld", _("Withheld the credit for taking part")
        UPGRADE = "upgrade", _("Regraded by an upgrade of Peerlight")
        STUDY_STARTED = "study-started", _("Started a comparison")
        STUDY_STOPPED = "study-stopped", _("Stopped a comparison")
        MATCHED = "matched", _("Matched an account with a place on the roster")
        MERGED = "merged", _("Merged two places of one student")
        EMAIL = "email", _("Changed the email that they sign in with")
        PASSWORD_LINK = "password-link", _("Made a link to reset the password")

    course = models.ForeignKey(Course, models.CASCADE, related_name="audit_entries")
    assignment = models.ForeignKey(Assignment, models.CASCADE, null=True, blank=True, related_name="+")
    member = models.ForeignKey(Member, models.CASCADE, null=True, blank=True, related_name="audit_entries")
    kind = models.CharField(max_length=20, choices=Kind)
    subject = models.CharField(max_length=200, blank=True, help_text=_("An activity's title, or a setting's name."))
    before = models.JSONField(null=True, blank=True, encoder=DjangoJSONEncoder)
    after = models.JSONField(null=True, blank=True, encoder=DjangoJSONEncoder)
    reason = models.CharField(max_length=MAX_REASON, blank=True)
    # A site admin has a name here but no member, and a command has neither.
    actor = models.ForeignKey(Member, models.SET_NULL, null=True, blank=True, related_name="+")
    actor_name = models.CharField(max_length=200, blank=True)
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-pk"]
        verbose_name_plural = "audit entries"

    def __str__(self) -> str:
        return self.get_kind_display()


class Reminder(models.Model):
    """A reminder that has gone out. A new due time earns a new one."""

    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="reminders")
    member = models.ForeignKey(Member, models.CASCADE, related_name="reminders")
    due_at = models.DateTimeField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["assignment", "member", "due_at"], name="peerlight_one_reminder")
        ]

    def __str__(self) -> str:
        return f"{self.member}: {self.assignment}"
