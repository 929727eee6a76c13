"""Moving a class's highlights to a revised text. The slow part takes no lock, so students work on meanwhile."""

from collections import defaultdict
from typing import NamedTuple

from django.db.models import F, QuerySet

from highlights.anchoring import Revision, Selector, Text, select
from highlights.models import EarlierPlace, Highlight, Reading, ReadingRevision
from highlights.models.highlights import Place

BATCH = 900


class Shift(NamedTuple):
    """Most highlights keep their words and surroundings, and move by as much as their neighbours do."""

    characters: int
    sentences: int


class Relocation:
    """Make it before the transaction, and apply it once the course is held.

    Only a revision changes a highlight's place, so what was worked out holds for as long as `stored.version` does.
    """

    def __init__(self, stored: Reading, new: Text, restored: ReadingRevision | None = None) -> None:
        self.stored, self.new = stored, new
        self._revision = Revision(stored.text, new)
        # By id. A rewritten highlight is ready to be stored, and None is for one whose text has gone.
        self._moves: dict[int, Shift | Highlight | None] = {}
        # Where those were whose words the new text changes or removes.
        self._disturbed: dict[int, Place] = {}
        self._returning = _places_in(restored) if restored else {}
        self._work_out(stored.highlights.all())

    def apply(self, kept: ReadingRevision) -> None:
        """Takes in the highlights made since, and brings back none that was erased since."""
        present = list(self.stored.highlights.values_list("pk", flat=True))
        for late in _batches([pk for pk in present if pk not in self._moves]):
            self._work_out(late)
        disturbed = ((pk, self._disturbed[pk]) for pk in present if pk in self._disturbed)
        places = [EarlierPlace(revision=kept, highlight_id=pk, start=at.start, end=at.end) for pk, at in disturbed]
        EarlierPlace.objects.bulk_create(places, BATCH)
        rewritten, shifted = [], defaultdict(list)
        for pk in present:
            if isinstance(move := self._moves[pk], Highlight):
                rewritten.append(move)
            elif move != Shift(0, 0):
                shifted[move].append(pk)
        for shift, ids in shifted.items():
            for highlights in _batches(ids):
                highlights.update(**_shifted_by(shift) if shift else {"first_sentence": None, "last_sentence": None})
        # An upsert, since `bulk_update` takes many times as long on a large class's rows.
        Highlight.objects.bulk_create(
            rewritten, BATCH, update_conflicts=True, unique_fields=["id"], update_fields=Place._fields
        )

    def _work_out(self, highlights: QuerySet[Highlight]) -> None:
        known: dict[Place, Shift | Place | None] = {}
        for pk, member_id, key, *columns in highlights.values_list("pk", "member", "key", *Place._fields).iterator():
            if (old := Place(*columns)) not in known:
                known[old] = self._follow(old)
            move = self._returning.get(pk) or known[old]
            if old.first_sentence is not None and (
                move is None or (isinstance(move, Place) and move.quote != old.quote)
            ):
                self._disturbed[pk] = old
            if isinstance(move, Place):
                row = Highlight(pk, member_id=member_id, reading_id=self.stored.pk, key=key, **move._asdict())
                self._moves[pk] = row
            else:
                self._moves[pk] = move

    def _follow(self, old: Place) -> Shift | Place | None:
        selector = self._revision.follow(Selector(old.start, old.end, old.quote, old.prefix, old.suffix))
        if selector is None:
            return None
        new = Place.of(self.new, selector)
        if old.first_sentence is None or old.last_sentence is None:
            return new
        shift = Shift(new.start - old.start, (new.first_sentence or 0) - old.first_sentence)
        keeps_its_words = (old.quote, old.prefix, old.suffix, old.words) == (
            new.quote,
            new.prefix,
            new.suffix,
            new.words,
        )
        return shift if keeps_its_words and new.last_sentence == old.last_sentence + shift.sentences else new


def _places_in(restored: ReadingRevision) -> dict[int, Place]:
    """For each highlight that a revision since has disturbed, its place in this text, from before the first did."""
    text, places = restored.text, {}
    since = ReadingRevision.objects.filter(reading=restored.reading_id, pk__gte=restored.pk)
    for revision in since.filter(pk__in=EarlierPlace.objects.values("revision")).only("sentences").order_by("pk"):
        then = revision.text
        way_back = None if then == text else Revision(then, text)
        for pk, start, end in revision.places.values_list("highlight", "start", "end"):
            selector = select(then, start, end)
            if pk not in places and (found := way_back.follow(selector) if way_back else selector):
                places[pk] = Place.of(text, found)
    return places


def _shifted_by(shift: Shift) -> dict[str, object]:
    return {
        "start": F("start") + shift.characters,
        "end": F("end") + shift.characters,
        "first_sentence": F("first_sentence") + shift.sentences,
        "last_sentence": F("last_sentence") + shift.sentences,
    }


def _batches(ids: list[int]) -> list[QuerySet[Highlight]]:
    return [Highlight.objects.filter(pk__in=ids[start : start + BATCH]) for start in range(0, len(ids), BATCH)]
