from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from highlights.anchoring.text import Text
from highlights.models.highlights import Highlight
from highlights.models.readings import Reading

# What a revision keeps of its reading, and restoring puts back.
KEPT_FIELDS = ("title", "chapter", "licence", "file_name", "source", "html", "sentences", "pages", "words")


class ReadingRevision(models.Model):
    """A reading as it was until its text was replaced."""

    reading = models.ForeignKey(Reading, models.CASCADE, related_name="revisions")
    title = models.CharField(max_length=200)
    chapter = models.CharField(max_length=200, blank=True)
    licence = models.TextField(blank=True)
    file_name = models.CharField(max_length=255, blank=True)
    source = models.TextField()
    html = models.TextField()
    sentences = models.JSONField()
    pages = models.JSONField(default=list, blank=True)
    words = models.PositiveIntegerField()
    replaced_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.title

    @property
    def text(self) -> Text:
        return Text.from_json(self.sentences)


class EarlierPlace(models.Model):
    """Where a highlight was in a revision, kept only if the next text changed or removed its words."""

    revision = models.ForeignKey(ReadingRevision, models.CASCADE, related_name="places")
    highlight = models.ForeignKey(Highlight, models.CASCADE, related_name="earlier_places")
    start = models.PositiveIntegerField(help_text=_("In the text of that revision."))
    end = models.PositiveIntegerField()

    def __str__(self) -> str:
        return f"Earlier place of highlight {self.highlight_id}"
