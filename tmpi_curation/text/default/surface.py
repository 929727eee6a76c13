"""Cheap, nameable measures of how a text is written. They need no encoder and no other text."""

import math
import re
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from peerlight.ml.arrays import Floats
from peerlight.ml.encoder import MAX_CHARACTERS
from tmpi_curation.text.screening.dictionary import word_counts
from tmpi_curation.text.screening.words import LINK, has_maths, split_words, word_set

_MARKS = {
    "commas": re.compile(r","),
    "sentence breaks": re.compile(r"[.!?]\s+\w"),
    "exclamation marks": re.compile(r"!"),
    "question marks": re.compile(r"\?"),
    "runs of punctuation": re.compile(r"[.!?]{2,}"),
    "brackets and quotes": re.compile(r"[(\"“«]"),
    "colons and semicolons": re.compile(r"[:;]"),
    "spacing slips": re.compile(r"\s[,.]|[a-z][,.][a-z]"),
    "numbers": re.compile(r"\d+"),
    "equals signs": re.compile(r"="),
    "shouted words": re.compile(r"\b[A-Z]{4,}\b"),
    "links": LINK,
}
WORD_KINDS = {
    "reasons": word_set("because since therefore thus hence so means due leads causes car parce donc puisque alors"),
    "contrasts": word_set("but however whereas while although unlike instead mais tandis cependant"),
    "conditions": word_set("if when unless would si quand lorsque"),
    "examples": word_set("example instance such exemple"),
    "doubts": word_set("guess guessed guessing maybe idk sure think believe feel probably know pense crois sais"),
    "first person": word_set("i me my im je j moi"),
    "second person": word_set("you your u ur tu vous"),
    "negations": word_set("not no never t cannot dont pas"),
    "conjunctions": word_set("and also et aussi"),
}


def _measure(text: str) -> dict[str, float]:
    text = text.strip()
    words = split_words(text)
    total, distinct = max(len(words), 1), len(set(words))
    spelt = [word for word in words if word.isalpha()]
    frequencies = [math.log(count) for word in spelt if (count := word_counts().get(word))]
    unknown = len(spelt) - len(frequencies)
    return {
        "length": math.log1p(len(text.split())),
        "length, up to 8 words": min(len(words), 8),
        "length, up to 20 words": min(len(words), 20),
        "length, up to 50 words": min(len(words), 50),
        "characters": math.sqrt(len(text)),
        "distinct words": math.log1p(distinct),
        "share of distinct words": distinct / total,
        "word length": min(sum(map(len, words)) / total, 10),
        "long words": math.log1p(sum(len(word) > 6 for word in spelt)),
        "commonness of words": sum(frequencies) / len(frequencies) if frequencies else 15,
        "rare words": math.log1p(sum(frequency < 10 for frequency in frequencies)),
        "unknown words": math.log1p(unknown),
        "share of unknown words": unknown / total,
        "starts with a capital": text[:1].isupper(),
        "ends with a full stop": text.endswith("."),
        "share of capitals": sum(map(str.isupper, text)) / max(len(text), 1),
        "maths": has_maths(text),
        **{name: math.log1p(len(pattern.findall(text))) for name, pattern in _MARKS.items()},
        **{name: math.log1p(sum(word in kind for word in words)) for name, kind in WORD_KINDS.items()},
    }


NAMES = list(_measure(""))


def surface_features(texts: Sequence[str]) -> Floats:
    return np.array([_row(text[:MAX_CHARACTERS]) for text in texts])


# A question's texts are all scored again whenever it gains one, and cross-validation meets each text in every fold.
@lru_cache(maxsize=20_000)
def _row(text: str) -> Floats:
    return np.array(list(_measure(text).values()))
