"""The two changes. Each prepares its text unlocked, so it starts again if another teacher saved meanwhile."""

from contextlib import suppress
from difflib import SequenceMatcher
from typing import NamedTuple

from django.http import Http404
from django.utils.translation import gettext as _

from highlights.models import Reading, ReadingRevision
from highlights.models.revisions import KEPT_FIELDS
from highlights.readings.importing import as_source
from highlights.readings.library import saving_text
from highlights.readings.passages import Passage, Passages
from peerlight.courses.errors import Refusal
from peerlight.courses.writes.basis import Conflict, basis_of, require_current


class Difference(NamedTuple):
    then: str
    now: str


def get_passage(passages: Passages, number: int, basis: str = "") -> Passage:
    if passage := passages.find(number, basis):
        return passage
    if basis:
        raise Refusal(_("That passage has been removed in the meantime."))
    raise Http404


def edit_passage(reading_id: int, number: int, text: str, basis: str = "") -> int:
    """Returns the passage's number, which another edit may have changed."""
    while True:
        reading = Reading.objects.get(pk=reading_id)
        if not reading.is_imported:
            raise Refusal(_("This reading was typed or pasted. Edit it as a whole."))
        loaded, passages = basis_of(reading.editable), Passages(reading)
        passage = get_passage(passages, number, basis)
        if passage.text == text.replace("\r\n", "\n").strip():
            return passage.number
        html = passages.edited(passage, text, basis)
        reading.source = as_source(html)
        with suppress(Conflict), saving_text(reading, html, loaded):
            return passage.number


def restore(revision: ReadingRevision, basis: str = "") -> Reading:
    """The present text becomes a revision in its turn. Raises `Conflict` if it is not the one of `basis`."""
    while True:
        reading = Reading.objects.get(pk=revision.reading_id)
        loaded = basis_of(reading.editable)
        if reading.source != revision.source:
            require_current(basis, {}, {"text": reading.source})
        for name in KEPT_FIELDS:
            setattr(reading, name, getattr(revision, name))
        with suppress(Conflict), saving_text(reading, None, loaded, restored=revision):
            return reading


def differences(revision: ReadingRevision, reading: Reading) -> list[Difference]:
    then, now = revision.text.readable_sentences(), reading.text.readable_sentences()
    return [
        Difference(" ".join(then[start:end]), " ".join(now[new_start:new_end]))
        for kind, start, end, new_start, new_end in SequenceMatcher(None, then, now).get_opcodes()
        if kind != "equal"
    ]
