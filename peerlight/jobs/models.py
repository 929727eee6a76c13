from collections.abc import Sequence
from datetime import timedelta

from django.apps import apps
from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import get_language
from django.utils.translation import gettext_lazy as _

from peerlight.jobs.kinds import KINDS

MODELS_FOLDER = "peerlight/models"


class Superseded(BaseException):
    """The job was given up for dead, and another run has taken its place. No job should catch this."""


def current_language() -> str:
    return get_language() or settings.LANGUAGE_CODE


class JobManager(models.Manager["Job"]):
    def unfinished(self) -> models.QuerySet["Job"]:
        return self.filter(state__in=[Job.State.QUEUED, Job.State.RUNNING])


class Job(models.Model):
    class State(models.TextChoices):
        QUEUED = "queued", _("Waiting")
        RUNNING = "running", _("Running")
        DONE = "done", _("Done")
        FAILED = "failed", _("Failed")

    kind = models.CharField(max_length=50)
    scope = models.CharField(max_length=150, blank=True, help_text=_("What it works on, such as a course's id."))
    state = models.CharField(max_length=10, choices=State, default=State.QUEUED)
    # Set only while the job waits, so that repeated requests land on one row.
    queue_key = models.CharField(max_length=220, null=True, unique=True, editable=False)  # noqa: DJ001
    # That of the request that asked for it, and so of whatever it has to say.
    language = models.CharField(max_length=35, default=current_language, editable=False)
    attempt = models.PositiveSmallIntegerField(default=1)
    may_skip = models.BooleanField(default=False, help_text=_("Nobody asked for it, so it runs only after a change."))
    inputs_digest = models.CharField(max_length=64, blank=True, editable=False)
    progress = models.FloatField(default=0)
    message = models.CharField(max_length=300, blank=True)
    error = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now, db_index=True)
    run_after = models.DateTimeField(default=timezone.now)
    started_at = models.DateTimeField(null=True, blank=True)
    heartbeat_at = models.DateTimeField(null=True, blank=True, db_index=True)
    finished_at = models.DateTimeField(null=True, blank=True)

    objects = JobManager()

    class Meta:
        indexes = [models.Index(fields=["state", "run_after"]), models.Index(fields=["kind", "scope"])]
        constraints = [
            models.UniqueConstraint(
                fields=["kind", "scope"], condition=models.Q(state="running"), name="peerlight_one_run_per_scope"
            )
        ]

    def __str__(self) -> str:
        return f"{self.title} {self.scope}"

    @property
    def title(self) -> str:
        return str(KINDS[self.kind].title) if self.kind in KINDS else self.kind

    @property
    def duration(self) -> timedelta | None:
        return (self.finished_at or timezone.now()) - self.started_at if self.started_at else None

    @property
    def error_summary(self) -> str:
        return self.error.strip().rpartition("\n")[2]

    def report(self, progress: float, message: str = "") -> None:
        """Progress runs from 0 to 1."""
        self.progress, self.message = progress, message[:300]
        row = Job.objects.filter(pk=self.pk).exclude(state=Job.State.FAILED)
        if not row.update(progress=self.progress, message=self.message):
            raise Superseded


def subjects_of(jobs: Sequence[Job]) -> list[str]:
    """What each works on, by name. An id that names nothing reads as empty."""
    keys = [(KINDS[job.kind].works_on if job.kind in KINDS else "", job.scope.partition(":")[0]) for job in jobs]
    names = {
        (label, str(row.pk)): str(row)
        for label in {label for label, _id in keys} - {""}
        for row in apps.get_model(label).objects.filter(pk__in=[id for each, id in keys if each == label])
    }
    return [names.get((label, id), "" if id.isdecimal() else id) for label, id in keys]


class StoredModel(models.Model):
    """One version of a trained model. The row is written after its file, so a half-written one is never seen."""

    kind = models.CharField(max_length=50)
    scope = models.CharField(max_length=150, blank=True)
    name = models.CharField(max_length=100, blank=True)
    file = models.FileField(upload_to=MODELS_FOLDER, max_length=200)
    figures = models.JSONField(default=dict, blank=True)
    is_active = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["kind", "scope"], condition=models.Q(is_active=True), name="peerlight_one_active_model"
            )
        ]

    def __str__(self) -> str:
        return f"{self.kind} {self.scope} #{self.pk}"

    def read(self) -> bytes:
        with self.file.open("rb") as file:
            return bytes(file.read())


class Embedding(models.Model):
    """A text's vectors, so that it is embedded once. It holds the text's hash and not its words."""

    encoder = models.CharField(max_length=300)
    digest = models.CharField(max_length=64)
    vector = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["digest", "encoder"], name="peerlight_embedded_once")]

    def __str__(self) -> str:
        return self.digest
