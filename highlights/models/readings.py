from functools import cached_property
from typing import NotRequired, TypedDict
from uuid import uuid4

from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from highlights.anchoring.text import Text
from peerlight.courses.models import Activity, Course, Member

# Left out of lists, which would otherwise load a whole book.
LONG_FIELDS = ("source", "html", "sentences", "pages")


class StoredPage(TypedDict):
    """A page of a PDF. Its files are named after their content and never change, so versions and copies share them."""

    number: int  # in the file
    width: float
    height: float
    image: str
    words: str
    start: int  # its words lie within this range of the text
    end: int


class Reading(models.Model):
    """One section of text. Highlights count their positions in its current version."""

    course = models.ForeignKey(Course, models.CASCADE, related_name="readings")
    title = models.CharField(_("title"), max_length=200)
    chapter = models.CharField(_("chapter"), max_length=200, blank=True)
    licence = models.TextField(_("licence notice"), blank=True)
    file_name = models.CharField(max_length=255, blank=True, help_text=_("Of the file that it last came from."))
    source = models.TextField(help_text=_("What the teacher edits. It can hold answers, so students never get it."))
    html = models.TextField(help_text=_("Sanitised, with a span around each sentence."))
    sentences = models.JSONField(help_text=_("The text that positions are counted in, and its sentence boundaries."))
    pages: "models.JSONField[list[StoredPage], list[StoredPage]]" = models.JSONField(
        default=list, blank=True, help_text=_("Of a PDF, with their words placed in this version of the text.")
    )
    words = models.PositiveIntegerField(default=0)
    version = models.PositiveIntegerField(default=1)
    is_open = models.BooleanField(_("students can read it without an assignment"), default=False)
    is_archived = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now, editable=False)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("peerlight:reading", args=[self.course_id, self.pk])

    @cached_property
    def text(self) -> Text:
        return Text.from_json(self.sentences)

    @property
    def editable(self) -> dict[str, str | bool]:
        """What a teacher writes, by the names that the editor and the API give it."""
        fields = ("title", "chapter", "licence", "is_open")
        return {name: getattr(self, name) for name in fields} | {"text": self.source}

    @property
    def is_imported(self) -> bool:
        """Then its source is HTML that no teacher wrote."""
        return self.source.startswith("<body>")

    @property
    def minutes(self) -> int:
        return max(1, round(self.words / 200))


class EarlierText(models.Model):
    """Kept so that a highlight sent from a page that was open during a revision can still be placed."""

    reading = models.ForeignKey(Reading, models.CASCADE, related_name="earlier_texts")
    version = models.PositiveIntegerField()
    sentences = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["reading", "version"], name="peerlight_reading_versions")]

    def __str__(self) -> str:
        return f"Version {self.version}"


class AssignedReading(models.Model):
    activity = models.OneToOneField(Activity, models.CASCADE, related_name="assigned_reading")
    reading = models.ForeignKey(Reading, models.CASCADE, related_name="assigned")

    def __str__(self) -> str:
        return f"Reading {self.reading_id} as activity {self.activity_id}"


class Opening(models.Model):
    """When a student first opened a reading."""

    member = models.ForeignKey(Member, models.CASCADE, related_name="reading_openings", db_index=False)
    reading = models.ForeignKey(Reading, models.CASCADE, related_name="openings")
    opened_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["member", "reading"], name="peerlight_one_opening")]

    def __str__(self) -> str:
        return f"Opening {self.pk}"


def upload_path(upload: "Upload", name: str) -> str:
    return f"peerlight/courses/{upload.course_id}/uploads/{uuid4().hex}"


class OutlineSection(TypedDict):
    title: str
    chapter: str
    words: int
    questions: int
    pages: str
    has_namesake: bool
    is_same_file: NotRequired[bool]  # as its namesake came from


class Upload(models.Model):
    """A file on its way to becoming readings. The file itself is deleted once it has."""

    class State(models.TextChoices):
        WORKING = "working", _("Importing")
        CHOOSING = "choosing", _("Waiting for you to choose sections")
        DONE = "done", _("Done")
        FAILED = "failed", _("Failed")

    course = models.ForeignKey(Course, models.CASCADE, related_name="reading_uploads")
    name = models.CharField(max_length=255)
    file = models.FileField(upload_to=upload_path, max_length=200, blank=True)
    revises = models.ForeignKey(Reading, models.CASCADE, null=True, blank=True, related_name="+")
    basis = models.TextField(blank=True, help_text=_("Of the text that it is to replace."))
    state = models.CharField(max_length=10, choices=State, default=State.WORKING)
    outline: "models.JSONField[list[OutlineSection], list[OutlineSection]]" = models.JSONField(
        default=list, blank=True, help_text=_("The sections found in it.")
    )
    chosen = models.JSONField(default=list, blank=True, help_text=_("Positions in the outline."))
    revises_namesakes = models.BooleanField(default=False)
    reading_ids = models.JSONField(default=list, blank=True, help_text=_("One for each chosen section done so far."))
    pdf_survey = models.JSONField(null=True, blank=True, help_text=_("What there is to choose from in a PDF."))
    pdf_choice = models.JSONField(null=True, blank=True, help_text=_("Empty until the teacher has been asked."))
    notes = models.JSONField(default=list, blank=True)
    error = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now, editable=False)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("peerlight:reading_upload", args=[self.course_id, self.pk])
