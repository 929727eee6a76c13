"""Carry highlights from a text to its revision."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from rapidfuzz.distance import Indel

from highlights.anchoring.alignment import WORD, Link, align, fold
from highlights.anchoring.selectors import Selector, find_in_context, select
from highlights.anchoring.text import PRIVATE_USE_START, Text

KEPT_SHARE = 0.5  # of a highlighted phrase, for it to be the same phrase after an edit


class _Piece(NamedTuple):
    """Where a part of a highlight has gone."""

    start: int
    end: int
    is_whole_sentence: bool = False


def reanchor(old: Text, new: Text, selectors: Iterable[Selector]) -> list[Selector | None]:
    """Each highlight's selector in the new text, or None where it is unplaced.

    The texts are aligned once, so a highlight costs a few look-ups. Pass the highlights that earlier revisions left
    unplaced too: they return if their quote is back with its context.
    """
    revision = Revision(old, new)
    given = list(selectors)
    placed = {selector: revision.follow(selector) for selector in set(given)}
    return [placed[selector] for selector in given]


class Revision:
    """Two texts, aligned once."""

    def __init__(self, old: Text, new: Text) -> None:
        self._respelt = _respelt_equations(old, new)
        self.old, self.new = replace(old, content=old.content.translate(self._respelt)), new
        self.links = align(self.old, new)
        self.word_pairs: dict[Link, list[tuple[int, int, int, int]]] = {}

    def follow(self, selector: Selector) -> Selector | None:
        quoted = {name: getattr(selector, name).translate(self._respelt) for name in ("prefix", "quote", "suffix")}
        selector = replace(selector, **quoted)
        before = selector.start - len(selector.prefix)
        if not self.old.content.startswith(selector.prefix + selector.quote + selector.suffix, before):
            return find_in_context(self.new, selector)
        length = selector.end - selector.start
        runs = _runs(self._pieces(selector.start, selector.end), longest_gap=length)
        best = max(runs, key=_length, default=[])
        if not any(piece.is_whole_sentence for piece in best) and _length(best) < KEPT_SHARE * length:
            return None
        return select(self.new, best[0].start, best[-1].end)

    def _pieces(self, start: int, end: int) -> Iterator[_Piece]:
        for link in dict.fromkeys(filter(None, map(self.links.get, self.old.touched(start, end)))):
            (old_start, old_end), (new_start, new_end) = _span(self.old, link.old), _span(self.new, link.new)
            left, right = max(start, old_start), min(end, old_end)
            if (left, right) == (old_start, old_end):
                yield _Piece(new_start, new_end, is_whole_sentence=True)
            elif self.old.content[old_start:old_end] == self.new.content[new_start:new_end]:
                yield _Piece(left + new_start - old_start, right + new_start - old_start)
            elif piece := self._edited_piece(link, left, right):
                yield piece

    def _edited_piece(self, link: Link, start: int, end: int) -> _Piece | None:
        """From the first to the last of the highlighted words that are still there, if enough of them are."""
        if link not in self.word_pairs:
            self.word_pairs[link] = self._pair_words(link)
        kept = [pair for pair in self.word_pairs[link] if pair[0] < end and pair[1] > start]
        if not kept or len(kept) < KEPT_SHARE * len(WORD.findall(self.old.content, start, end)):
            return None
        (first_old, _, first_new, _), (_, last_old, _, last_new) = kept[0], kept[-1]
        # An end inside a word, or on the punctuation beside it, stays there if those characters are unchanged.
        left, right = first_new + start - first_old, last_new + end - last_old
        if left < 0 or self.new.content[left : max(left, first_new)] != self.old.content[start : max(start, first_old)]:
            left = first_new
        if self.new.content[min(right, last_new) : right] != self.old.content[min(end, last_old) : end]:
            right = last_new
        return _Piece(left, right) if self.new.content[left:right].strip() else None

    def _pair_words(self, link: Link) -> list[tuple[int, int, int, int]]:
        """(old start, old end, new start, new end) for each word that the edit kept."""
        old = list(WORD.finditer(self.old.content, *_span(self.old, link.old)))
        new = list(WORD.finditer(self.new.content, *_span(self.new, link.new)))
        edits = Indel.opcodes([fold(word[0]) for word in old], [fold(word[0]) for word in new])
        return [
            (*old[block.a + step].span(), *new[block.b + step].span())
            for block in edits.as_matching_blocks()
            for step in range(block.size)
        ]


def _respelt_equations(old: Text, new: Text) -> dict[int, str]:
    """The new character of each equation that differs only in brackets or signs, as one from an earlier release may."""

    def only_in(text: Text, other: Text) -> dict[str, list[str]]:
        found: defaultdict[str, dict[str, None]] = defaultdict(dict)
        shared = {other.content[offset] for offset, _ in other.spellings}
        for offset, spelling in text.spellings:
            if ord(character := text.content[offset]) >= PRIVATE_USE_START and character not in shared:
                found["".join(filter(str.isalnum, unicodedata.normalize("NFKD", spelling)))][character] = None
        return {symbols: list(characters) for symbols, characters in found.items()}

    arrived = only_in(new, old)
    return {
        ord(before): after
        for symbols, gone in only_in(old, new).items()
        if len(gone) == len(arrived.get(symbols, ()))
        for before, after in zip(gone, arrived[symbols], strict=True)
    }


def _span(text: Text, sentences: range) -> tuple[int, int]:
    return text.sentences[sentences[0]].start, text.sentences[sentences[-1]].end


def _runs(pieces: Iterable[_Piece], longest_gap: int) -> list[list[_Piece]]:
    """Pieces that are still together. A highlight takes in a short insertion, but does not stretch over a long one."""
    runs: list[list[_Piece]] = []
    for piece in sorted(pieces):
        if runs and piece.start - runs[-1][-1].end <= longest_gap:
            runs[-1].append(piece)
        else:
            runs.append([piece])
    return runs


def _length(pieces: list[_Piece]) -> int:
    return sum(piece.end - piece.start for piece in pieces)
