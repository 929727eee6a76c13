"""Where the sentences of one paragraph begin and end."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

import sentencex

# sentencex takes any lone letter before a full stop for an initial. In science it is mostly a unit or a symbol.
UNIT_OR_SYMBOL_END = re.compile(
    r"(?:\d\s?[°º]?[A-Za-z]{1,3}|[/·⋅][A-Za-z]{1,3}\d?|[a-z] [a-uw-z]|[a-z][A-Z])\.(?= [A-Z](?:[a-z]| [a-z]))"
    r"|[a-z] [A-Z]\.(?= (?:A|An|The|This|That|These|Those|It|Its|In|If|We|You|They|There|What|When|How|Thus)\b[^.])"
)
LABEL = re.compile(r"(?:(?:Figure|Fig\.|Table|Example|Step) )?\(?(?:\d+(?:\.\d+)*|[A-Za-z]|[ivx]+)[.)]\s*")
WORD_CHARACTER = re.compile(r"[\w\U000F0000-\U000FFFFD]")
MID_SENTENCE = re.compile(r"[A-Za-z\d,:;]\s*$")
WINDOW = 4000  # sentencex slows down on very long paragraphs, so they go to it in parts


def sentence_ranges(paragraph: str, known_ends: Iterable[int], language: str) -> list[tuple[int, int]]:
    """The (start, end) of each sentence, without the white space between them."""
    cuts = {0, len(paragraph), *known_ends, *_library_cuts(paragraph, language)}
    cuts.update(match.end() for match in UNIT_OR_SYMBOL_END.finditer(paragraph))
    ranges: list[tuple[int, int]] = []
    for start, end in pairwise(sorted(cuts)):
        part = paragraph[start:end]
        if part.isspace():
            continue
        start, end = end - len(part.lstrip()), start + len(part.rstrip())
        # Neither stray punctuation nor a number such as "2." is a sentence of its own.
        if ranges and (not WORD_CHARACTER.search(part) or LABEL.fullmatch(paragraph, *ranges[-1])):
            start = ranges.pop()[0]
        ranges.append((start, end))
    return ranges


def _library_cuts(paragraph: str, language: str) -> Iterator[int]:
    position = 0
    while position < len(paragraph):
        found = sentencex.get_sentence_boundaries(language, paragraph[position : position + WINDOW])
        cuts = [position + sentence["start_index"] for sentence in found[1:]]
        # It also cuts before each "(b)" of a list that runs inside one sentence.
        yield from (cut for cut in cuts if not MID_SENTENCE.search(paragraph, max(0, cut - 4), cut))
        # The window's last sentence may be cut short, so the next window begins with it.
        is_last = position + WINDOW >= len(paragraph)
        position = cuts[-1] if cuts and cuts[-1] > position and not is_last else position + WINDOW
