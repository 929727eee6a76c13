"""Lexical features, which need nothing but the text."""

import math
from collections import Counter
from functools import lru_cache

from tmpi_curation.text.paper.availability import Group
from tmpi_curation.text.paper.counts import REMEMBERED_TEXTS, Counts
from tmpi_curation.text.screening.words import find_equations, split_words


@lru_cache(maxsize=REMEMBERED_TEXTS)
def lexical_features(text: str) -> Counts:
    words = split_words(text)
    counts = Counter(words)
    # Raw counts would measure length, which the paper keeps from these models, and crowd out the other features.
    norm = math.hypot(*counts.values())
    return Counts.of(
        Group.LEXICAL,
        {
            "type-token ratio": len(counts) / max(len(words), 1),
            "equations": len(find_equations(text)),
            **{f'word "{word}"': count / norm for word, count in counts.items()},
        },
    )
