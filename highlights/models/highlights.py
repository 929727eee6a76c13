from typing import NamedTuple, Self

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from highlights.anchoring.selectors import Selector
from highlights.anchoring.text import Text
from highlights.models.readings import Reading
from peerlight.courses.models import Member

MAX_NOTE = 2000
# Notes that were written in several tabs are all kept, so together they can be longer.
MAX_JOINED_NOTES = 5 * MAX_NOTE


class Place(NamedTuple):
    """The fields of a highlight that a revision can change."""

    start: int
    end: int
    quote: str
    prefix: str
    suffix: str
    words: str
    first_sentence: int | None
    last_sentence: int | None

    @classmethod
    def of(cls, text: Text, at: Selector) -> Self:
        words, touched = text.readable(at.start, at.end), text.touched(at.start, at.end)
        return cls(at.start, at.end, at.quote, at.prefix, at.suffix, words, touched[0], touched[-1])


class Highlight(models.Model):
    """A removed one stays as a row without its note, since a prediction uses what was marked at the time."""

    class Colour(models.TextChoices):
        YELLOW = "yellow", _("Yellow")
        GREEN = "green", _("Green")
        BLUE = "blue", _("Blue")
        PINK = "pink", _("Pink")

    member = models.ForeignKey(Member, models.CASCADE, related_name="highlights", db_index=False)
    reading = models.ForeignKey(Reading, models.CASCADE, related_name="highlights")
    key = models.UUIDField(help_text=_("Chosen by the browser, so that a repeated save makes one highlight."))
    start = models.PositiveIntegerField()
    end = models.PositiveIntegerField()
    quote = models.TextField()
    prefix = models.TextField(blank=True)
    suffix = models.TextField(blank=True)
    words = models.TextField(help_text=_("The quote as people read it, with its equations written out."))
    # Both are empty while the highlight has no place in the current text.
    first_sentence = models.PositiveIntegerField(null=True, blank=True)
    last_sentence = models.PositiveIntegerField(null=True, blank=True)
    colour = models.CharField(max_length=10, choices=Colour, default=Colour.YELLOW)
    note = models.TextField(blank=True, max_length=MAX_NOTE)
    created_at = models.DateTimeField(default=timezone.now)
    removed_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["member", "reading", "key"], name="peerlight_highlight_keys")]

    def __str__(self) -> str:
        return f"Highlight {self.pk}"

    @property
    def is_placed(self) -> bool:
        return self.first_sentence is not None

    @property
    def selector(self) -> Selector:
        return Selector(self.start, self.end, self.quote, self.prefix, self.suffix)

    def place(self, text: Text, selector: Selector | None) -> None:
        """With None it keeps its quote and context, so that a later revision can bring it back."""
        if selector is None:
            self.first_sentence = self.last_sentence = None
            return
        for name, value in Place.of(text, selector)._asdict().items():
            setattr(self, name, value)


class HighlightAlias(models.Model):
    """The key under which another tab or device made the same highlight, and by which it still changes it."""

    highlight = models.ForeignKey(Highlight, models.CASCADE, related_name="aliases", db_index=False)
    key = models.UUIDField()

    class Meta:
        verbose_name_plural = "highlight aliases"
        constraints = [models.UniqueConstraint(fields=["highlight", "key"], name="peerlight_highlight_aliases")]

    def __str__(self) -> str:
        return f"Alias of highlight {self.highlight_id}"
