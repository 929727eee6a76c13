"""Syntactic features, from spaCy's tags and dependency parse."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from tmpi_curation.text.paper.availability import Group
from tmpi_curation.text.paper.counts import REMEMBERED_TEXTS, Counts
from tmpi_curation.text.screening.words import find_equations, phrases

MAX_CHARACTERS = 10_000
# The parser scatters "F = m*a" over several tokens, so it reads this proper noun instead.
EQUATION = "Equatia"


class Parser:
    """Parses each text once. Raises OSError where the pipeline is absent."""

    def __init__(self, name: str) -> None:
        import spacy

        self._pipeline = spacy.load(name, exclude=["ner", "lemmatizer"])
        self._known: dict[str, Counts] = {}

    def features(self, texts: Sequence[str]) -> list[Counts]:
        if len(self._known) > REMEMBERED_TEXTS:
            self._known = {text: self._known[text] for text in texts if text in self._known}
        new = [text for text in dict.fromkeys(texts) if text not in self._known]
        documents = self._pipeline.pipe(map(_prepare, new), batch_size=64)
        self._known.update(zip(new, map(_describe, documents), strict=True))
        return [self._known[text] for text in texts]


load_parser = lru_cache(maxsize=2)(Parser)


def _prepare(text: str) -> str:
    text = " ".join(text[:MAX_CHARACTERS].split())
    for match in reversed(find_equations(text)):
        text = text[: match.start()] + EQUATION + text[match.end() :]
    return text


def _describe(document: Any) -> Counts:
    tags = [token.pos_ for token in document]
    values: dict[str, float] = {
        f"tags {' '.join(run)}": count / (len(tags) - length + 1)
        for length in (1, 2, 3)
        for run, count in Counter(phrases(tags, length)).items()
    }
    # A token's norm spells out the "ca" of "can't" and the "'ll" of "it'll".
    modals = Counter(token.norm_ for token in document if token.tag_ == "MD")
    values |= {f'modal "{modal}"': count for modal, count in modals.items()}
    values["modal verbs"] = modals.total()
    heights = [_height(sentence.root) for sentence in document.sents]
    values["parse-tree height"] = sum(heights) / max(len(heights), 1)
    values["equations as subject"] = sum(
        token.text == EQUATION and token.dep_.startswith("nsubj") for token in document
    )
    return Counts.of(Group.SYNTAX, values)


def _height(root: Any) -> int:
    height, level = 0, [root]
    while level:
        height, level = height + 1, [child for token in level for child in token.children]
    return height
