"""Which sentences of a revised text are which sentences of the old one.

Equal wording is never enough, since textbooks repeat themselves. A pairing also needs its surroundings to agree:

1. Anchors are paragraphs that occur once in each text, and such sentences if their surroundings agree.
2. Pairings spread to equal neighbours, first inside paragraphs and then across them.
3. What is left is compared, loosely, only with what is left beside the same neighbours.
4. A repeated sentence is paired if it occurs once in each text between the same two pairings.
"""

import re
import unicodedata
from bisect import bisect_left
from collections import Counter, defaultdict, deque
from collections.abc import Hashable, Iterator, Sequence
from heapq import nlargest
from itertools import groupby, pairwise
from typing import NamedTuple

from rapidfuzz.distance import Indel

from highlights.anchoring.text import Text

UNSPACED = "\u3040-\u30ff\u3400-\u9fff"  # Chinese and Japanese, where each character counts as a word
WORD = re.compile(rf"[^\W{UNSPACED}]+|[^\s!\"'(),\-.:;?\u2010-\u2027]")  # symbols count; punctuation does not
SIMILAR = 0.6  # share of words in common, in order, for a sentence to count as edited rather than replaced
SIMILAR_UNSUPPORTED = 0.8  # the same, where nothing next to the pair agrees
DISTINCTIVE_WORDS = 5  # shorter sentences ("Solution", "Explain.") recur by chance
SHORTLIST = 8  # candidates kept for each sentence
REACH = 40  # sentences either side of its expected place that an edited sentence is looked for


class Link(NamedTuple):
    """Sentences that correspond: one to one, or one to two where a sentence was split or two were joined."""

    old: range
    new: range


def fold(word: str) -> str:
    return unicodedata.normalize("NFKC", word).casefold()


def align(old: Text, new: Text) -> dict[int, Link]:
    """The link of each old sentence that lives on in the new text."""
    aligner = _Aligner(_Side(old), _Side(new))
    aligner.link_unique_paragraphs()
    aligner.link_unique_sentences()
    aligner.spread()
    aligner.link_edited()
    aligner.link_unique_between_links()
    aligner.spread()
    aligner.link_edited()
    return aligner.old.links


class _Side:
    def __init__(self, text: Text) -> None:
        sources = [text.content[start:end] for start, end, _ in text.sentences]
        self.words = [tuple(WORD.findall(fold(source))) or (source,) for source in sources]
        self.paragraph_of = [sentence.paragraph for sentence in text.sentences]
        groups = (list(group) for _, group in groupby(range(len(sources)), self.paragraph_of.__getitem__))
        self.paragraphs = [range(group[0], group[-1] + 1) for group in groups]
        self.paragraph_words = [tuple(self.words[index] for index in paragraph) for paragraph in self.paragraphs]
        self.links: dict[int, Link] = {}

    def is_free(self, index: int) -> bool:
        return 0 <= index < len(self.words) and index not in self.links

    def same_paragraph(self, index: int, other: int) -> bool:
        return 0 <= other < len(self.words) and self.paragraph_of[index] == self.paragraph_of[other]

    def free_run(self, first: int, step: int, limit: int) -> list[int]:
        """Up to `limit` unlinked sentences in a row, from `first` onwards or backwards."""
        run: list[int] = []
        while len(run) < limit and self.is_free(first + step * len(run)):
            run.append(first + step * len(run))
        return run

    def joined_words(self, sentences: range) -> tuple[str, ...]:
        return sum((self.words[index] for index in sentences), ())


class _Aligner:
    def __init__(self, old: _Side, new: _Side) -> None:
        self.old, self.new = old, new

    def link_unique_paragraphs(self) -> None:
        for old, new in _unique_pairs(self.old.paragraph_words, self.new.paragraph_words):
            for pair in zip(self.old.paragraphs[old], self.new.paragraphs[new], strict=True):
                self._link(_one_to_one(*pair))

    def link_unique_sentences(self) -> None:
        pairs = _unique_pairs(self.old.words, self.new.words)
        in_order = _longest_increasing(pairs)
        shared = Counter((self.old.paragraph_of[old], self.new.paragraph_of[new]) for old, new in pairs)
        for old, new in pairs:
            if not (self.old.is_free(old) and self.new.is_free(new)):
                continue
            stayed = (old, new) in in_order and len(self.old.words[old]) >= DISTINCTIVE_WORDS
            moved_with_others = shared[self.old.paragraph_of[old], self.new.paragraph_of[new]] > 1
            if stayed or moved_with_others or self._neighbour_is_similar(old, new):
                self._link(_one_to_one(old, new))

    def link_unique_between_links(self) -> None:
        unmoved = _longest_increasing(sorted({(link.old.start, link.new.start) for link in self.old.links.values()}))
        bounds = [(-1, -1), *sorted(unmoved), (len(self.old.words), len(self.new.words))] if unmoved else []
        for (old_start, new_start), (old_stop, new_stop) in pairwise(bounds):
            old = list(filter(self.old.is_free, range(old_start + 1, old_stop)))
            new = list(filter(self.new.is_free, range(new_start + 1, new_stop)))
            pairs = _unique_pairs([self.old.words[index] for index in old], [self.new.words[index] for index in new])
            for old_place, new_place in _longest_increasing(pairs):
                self._link(_one_to_one(old[old_place], new[new_place]))

    def spread(self) -> None:
        self._spread(across_paragraphs=False)
        self._spread(across_paragraphs=True)

    def link_edited(self) -> None:
        """Take the likeliest pairings first. A doubtful one waits until a sentence next to it has been paired."""
        scored = sorted(self._candidates(), key=lambda candidate: candidate[:2], reverse=True)
        waiting: dict[tuple[int, int], list[tuple[float, Link]]] = defaultdict(list)
        for similarity, _, link in scored:
            queue = deque([(similarity, link)])
            while queue:
                score, candidate = queue.popleft()
                if not (all(map(self.old.is_free, candidate.old)) and all(map(self.new.is_free, candidate.new))):
                    continue
                before = (candidate.old.start, candidate.new.start)
                after = (candidate.old.stop, candidate.new.stop)
                if self._is_convincing(score, candidate):
                    self._link(candidate)
                    queue.extend(waiting.pop(before, []) + waiting.pop(after, []))
                else:
                    waiting[before].append((score, candidate))
                    waiting[after].append((score, candidate))

    def _link(self, link: Link) -> None:
        self.old.links.update(dict.fromkeys(link.old, link))
        self.new.links.update(dict.fromkeys(link.new, link))

    def _neighbour_is_similar(self, old: int, new: int) -> bool:
        return any(
            self.old.same_paragraph(old, old + step)
            and self.new.same_paragraph(new, new + step)
            and Indel.normalized_similarity(self.old.words[old + step], self.new.words[new + step]) >= SIMILAR
            for step in (-1, 1)
        )

    def _spread(self, *, across_paragraphs: bool) -> None:
        # Forwards from the start and backwards from the end too. Breadth first, so the nearest anchor decides.
        frontier = deque([(0, 0, 1), (len(self.old.words) - 1, len(self.new.words) - 1, -1)] * across_paragraphs)
        links = [link for _, link in sorted(self.old.links.items())]
        # A repeated heading belongs to what follows it, so the step backwards goes first.
        frontier.extendleft((link.old.stop, link.new.stop, 1) for link in links)
        frontier.extendleft((link.old.start - 1, link.new.start - 1, -1) for link in links)
        while frontier:
            old, new, step = frontier.popleft()
            if not (self.old.is_free(old) and self.new.is_free(new) and self.old.words[old] == self.new.words[new]):
                continue
            inside = self.old.same_paragraph(old, old - step) and self.new.same_paragraph(new, new - step)
            if inside or (across_paragraphs and self._paragraphs_are_equal(old, new)):
                self._link(_one_to_one(old, new))
                frontier.append((old + step, new + step, step))

    def _paragraphs_are_equal(self, old: int, new: int) -> bool:
        old_words = self.old.paragraph_words[self.old.paragraph_of[old]]
        return old_words == self.new.paragraph_words[self.new.paragraph_of[new]]

    def _candidates(self) -> Iterator[tuple[float, int, Link]]:
        """(similarity, nearness, link) for unlinked sentences that follow, or precede, the same linked sentence."""
        for is_free, group in groupby(range(len(self.old.words)), self.old.is_free):
            if not is_free:
                continue
            gap = list(group)
            before, after = self.old.links.get(gap[0] - 1), self.old.links.get(gap[-1] + 1)
            limit = len(gap) + REACH
            following = self.new.free_run(before.new.stop if before else 0, 1, limit)
            preceding = self.new.free_run((after.new.start if after else len(self.new.words)) - 1, -1, limit)
            for from_start, old in enumerate(gap):
                distances: dict[int, int] = {}
                for run, expected in ((following, from_start), (preceding, len(gap) - 1 - from_start)):
                    for place in range(max(0, expected - REACH), min(len(run), expected + REACH + 1)):
                        distances[run[place]] = min(abs(place - expected), distances.get(run[place], REACH))
                home = self._linked_paragraphs(old)
                found = (
                    (similarity, REACH * (self.new.paragraph_of[new] in home) - distance, link)
                    for new, distance in distances.items()
                    for similarity, link in self._shapes(old, new)
                )
                yield from nlargest(SHORTLIST, found, key=lambda candidate: candidate[:2])

    def _shapes(self, old: int, new: int) -> Iterator[tuple[float, Link]]:
        """The ways in which two sentences may correspond: as they are, or with a neighbour joined to one of them."""
        similarity = Indel.normalized_similarity(self.old.words[old], self.new.words[new])
        if similarity >= SIMILAR:
            yield similarity, _one_to_one(old, new)
        if not SIMILAR * 0.75 <= similarity < 1:
            return
        shapes = []
        for step in (-1, 1):
            if self.old.is_free(old + step) and self.old.same_paragraph(old, old + step):
                shapes.append(Link(range(min(old, old + step), max(old, old + step) + 1), range(new, new + 1)))
            if self.new.is_free(new + step) and self.new.same_paragraph(new, new + step):
                shapes.append(Link(range(old, old + 1), range(min(new, new + step), max(new, new + step) + 1)))
        for link in shapes:
            joined = Indel.normalized_similarity(self.old.joined_words(link.old), self.new.joined_words(link.new))
            if joined >= max(SIMILAR_UNSUPPORTED, similarity + 0.05):
                yield joined, link

    def _is_convincing(self, similarity: float, link: Link) -> bool:
        if similarity >= SIMILAR_UNSUPPORTED and len(self.old.joined_words(link.old)) >= DISTINCTIVE_WORDS:
            return True
        before, after = self.old.links.get(link.old.start - 1), self.old.links.get(link.old.stop)
        follows = before.new.stop == link.new.start if before else link.old.start == link.new.start == 0
        at_ends = (link.old.stop, link.new.stop) == (len(self.old.words), len(self.new.words))
        precedes = after.new.start == link.new.stop if after else at_ends
        return follows or precedes or self.new.paragraph_of[link.new.start] in self._linked_paragraphs(link.old.start)

    def _linked_paragraphs(self, old: int) -> set[int]:
        """The new paragraphs that the other sentences of this one's paragraph have gone to."""
        paragraph = self.old.paragraphs[self.old.paragraph_of[old]]
        nearby = range(max(paragraph.start, old - REACH), min(paragraph.stop, old + REACH))
        return {self.new.paragraph_of[link.new.start] for link in filter(None, map(self.old.links.get, nearby))}


def _one_to_one(old: int, new: int) -> Link:
    return Link(range(old, old + 1), range(new, new + 1))


def _unique_pairs(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[tuple[int, int]]:
    """The positions of the items that occur exactly once on each side, in the old order."""
    old_counts, new_counts = Counter(old), Counter(new)
    places = {item: index for index, item in enumerate(new) if new_counts[item] == 1}
    return [(index, places[item]) for index, item in enumerate(old) if old_counts[item] == 1 and item in places]


def _longest_increasing(pairs: list[tuple[int, int]]) -> set[tuple[int, int]]:
    """The most pairs that keep their order (patience sorting). The others have moved."""
    tops: list[int] = []
    lengths = []
    for _, new in pairs:
        pile = bisect_left(tops, new)
        tops[pile : pile + 1] = [new]
        lengths.append(pile + 1)
    kept, wanted = set(), len(tops)
    for pair, length in zip(reversed(pairs), reversed(lengths), strict=True):
        if length == wanted:
            kept.add(pair)
            wanted -= 1
    return kept
