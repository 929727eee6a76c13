"""A student's highlights. Every change can be sent again, and has its effect once. No note is lost unseen."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import Any
from uuid import UUID, uuid4

from django.db import transaction
from django.db.models import Count, F, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from highlights.anchoring import Text, reanchor, select
from highlights.kinds import PREDICT_STUDENT, STUDY_READING
from highlights.models import Highlight, Reading
from highlights.models.highlights import MAX_JOINED_NOTES
from peerlight.courses.errors import Refusal
from peerlight.courses.models import Member
from peerlight.courses.writes.basis import Conflict, basis_of, merge, outdated, require_current
from peerlight.jobs.queueing import enqueue

# For one student in one reading, removed ones included.
MAX_HIGHLIGHTS = 5000
BREAK = "\n\n"


def own_highlights(member: Member) -> QuerySet[Highlight]:
    return Highlight.objects.filter(member=member, removed_at=None).order_by("reading_id", "start", "pk")


def note_basis(note: str) -> str:
    return basis_of({"note": note})


def save_highlight(
    member: Member,
    reading: Reading,
    key: UUID,
    *,
    version: int,
    start: int,
    end: int,
    colour: str | None = None,
    note: str | None = None,
    basis: str | None = None,
    seconds_ago: float = 0,
) -> Highlight:
    """A known key changes only the colour and note, and only if they are given.

    A removed highlight stays removed, unless a page that still showed it has written a note on it.
    """
    known = _find(member, reading.pk, key)
    if known and not known.removed_at:
        # A client with no basis that came by an alias believes that it made the highlight, and so saw no note.
        return _change(known, colour, note, basis or (None if known.key == key else note_basis("")))
    if known and (not note or (basis and not outdated(basis, {"note": note}))):
        return known
    if known and not basis:
        raise Refusal(_("It had been removed, so its note was not saved."))
    _check_limit(member, reading)
    highlight = Highlight(member=member, reading=reading, key=uuid4() if known else key, note=note or "")
    highlight.colour = colour or (known or highlight).colour
    highlight.created_at = _moment(seconds_ago, not_before=(known and known.removed_at) or reading.created_at)
    _place(highlight, reading, version, start, end)
    with transaction.atomic():
        # A revision may have come since the caller loaded the reading. The course's lock keeps out any more.
        current = Reading.objects.only("version").get(pk=reading.pk)
        if current.version != reading.version:
            _place(highlight, current, version, start, end)
        if twin := _twin_of(highlight):
            twin.created_at = min(twin.created_at, highlight.created_at)
            highlight = _change(twin, colour, note, note_basis(""))
        else:
            highlight.save()
            _announce(member, reading.pk)
        if highlight.key != key:
            highlight.aliases.get_or_create(key=key)
    return highlight


@transaction.atomic
def remove_highlight(
    member: Member, reading_id: int, key: UUID, basis: str | None = None, seconds_ago: float = 0
) -> None:
    """Raises `Conflict`, and keeps it, if it has a note that the remover has not seen."""
    highlight = _find(member, reading_id, key)
    if not highlight or highlight.removed_at:
        return
    if highlight.note:
        require_current(basis, {}, {"note": highlight.note})
    highlight.removed_at, highlight.note = _moment(seconds_ago, not_before=highlight.created_at), ""
    highlight.save(update_fields=["removed_at", "note"])
    _announce(member, reading_id)


def marked_sentences(highlights: QuerySet[Highlight]) -> defaultdict[int, set[int]]:
    """By member id, the sentences that these highlights of one reading touch now."""
    marked = defaultdict[int, set[int]](set)
    placed: QuerySet[Any] = highlights.filter(removed_at=None, first_sentence__isnull=False)
    for member_id, first, last in placed.values_list("member", "first_sentence", "last_sentence"):
        marked[member_id].update(range(first, last + 1))
    return marked


def count_marks(marked: Iterable[set[int]], sentences: int) -> list[int]:
    """For each sentence, how many students marked it."""
    counts = [0] * sentences
    for positions in marked:
        for position in positions:
            counts[position] += 1
    return counts


def _find(member: Member, reading_id: int, key: UUID) -> Highlight | None:
    """A key that was removed and came back names both rows. This gives the one that stands."""
    named = Highlight.objects.filter(Q(key=key) | Q(aliases__key=key), member=member, reading=reading_id)
    return named.order_by(F("removed_at").desc(nulls_first=True)).first()


def _twin_of(highlight: Highlight) -> Highlight | None:
    """The student's highlight of the very same words."""
    placed = own_highlights(highlight.member).filter(reading=highlight.reading_id, first_sentence__isnull=False)
    return placed.filter(start=highlight.start, end=highlight.end).first() if highlight.is_placed else None


def _change(highlight: Highlight, colour: str | None, note: str | None, basis: str | None) -> Highlight:
    highlight.colour = colour or highlight.colour
    if note is not None:
        try:
            highlight.note = merge(basis, {"note": note}, {"note": highlight.note})["note"]
        except Conflict:
            highlight.note = _both_notes(highlight.note, note, basis)
    highlight.save(update_fields=["colour", "note", "created_at"])
    return highlight


def _both_notes(stored: str, sent: str, basis: str | None) -> str:
    """One after the other, without asking: the tab that sent it may have been closed long ago."""
    paragraphs = stored.split(BREAK)
    # Someone who types on before hearing that two notes were joined is replacing their own part, at the end.
    for at in range(1, len(paragraphs)):
        if not outdated(basis, {"note": BREAK.join(paragraphs[at:])}):
            stored = BREAK.join(paragraphs[:at])
            break
    if not sent or f"{BREAK}{sent}{BREAK}" in f"{BREAK}{stored}{BREAK}":
        return stored
    both = sent if sent.startswith(stored) else stored + BREAK + sent
    if len(both) > MAX_JOINED_NOTES:
        raise Refusal(_("It has another note, and the two together are too long."))
    return both


def _check_limit(member: Member, reading: Reading) -> None:
    keys = member.highlights.filter(reading=reading).aggregate(all=Count("pk", distinct=True) + Count("aliases"))
    if keys["all"] >= MAX_HIGHLIGHTS:
        raise Refusal(
            _("You have reached the limit of %(limit)d highlights in one reading.") % {"limit": MAX_HIGHLIGHTS}
        )


def _moment(seconds_ago: float, *, not_before: datetime) -> datetime:
    """A change that waited offline counts from when it was made. Its age is sent, since a device's clock may be off."""
    return max(timezone.now() - timedelta(seconds=seconds_ago), not_before)


def _place(highlight: Highlight, reading: Reading, version: int, start: int, end: int) -> None:
    seen = _text_of_version(reading, version)
    try:
        highlight.place(seen, select(seen, start, end))
    except ValueError as error:
        raise Refusal(_("That selection is not part of the text.")) from error
    if version != reading.version:
        highlight.place(reading.text, reanchor(seen, reading.text, [highlight.selector])[0])


def _text_of_version(reading: Reading, version: int) -> Text:
    if version == reading.version:
        return reading.text
    if not (earlier := reading.earlier_texts.filter(version=version).first()):
        raise Refusal(_("This reading has no such version. Reload the page."))
    return Text.from_json(earlier.sentences)


def _announce(member: Member, reading_id: int) -> None:
    enqueue(STUDY_READING, reading_id)
    enqueue(PREDICT_STUDENT, member.pk)
