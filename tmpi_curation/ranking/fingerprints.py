"""Telling copies and near-copies apart without keeping the text, so a shortlist holds nobody's words."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from zlib import crc32

SHINGLE_BYTES = 5
SKETCH_SIZE = 32
MAX_CHARACTERS = 2000
NEAR_COPY = 0.7  # Jaccard similarity; one word changed in fifteen leaves about 0.8

# Operators count, since "a > b" and "a < b" differ in nothing else.
_TOKEN = re.compile(r"\w+|[-+*/=<>^≤≥≠−]")

Fingerprint = Sequence[int]


@lru_cache(maxsize=2048)
def fingerprint(text: str) -> Fingerprint:
    """A hash of the whole text, then the smallest hashes of its pieces. Case, spacing and punctuation are ignored."""
    folded = unicodedata.normalize("NFKC", text[:MAX_CHARACTERS]).casefold()
    plain = ("".join(_TOKEN.findall(folded)) or folded).encode(errors="replace")
    pieces = {crc32(plain[start : start + SHINGLE_BYTES]) for start in range(max(len(plain) - SHINGLE_BYTES, 0) + 1)}
    return (crc32(plain), *sorted(pieces)[:SKETCH_SIZE])


def is_copy(first: Fingerprint, second: Fingerprint) -> bool:
    return first[0] == second[0]


def is_near_copy(first: Fingerprint, second: Fingerprint) -> bool:
    """By the bottom-k estimate of Jaccard similarity: the smallest hashes of the union are a fair sample of it."""
    shared = set(first[1:]).intersection(second[1:])
    if len(shared) < NEAR_COPY * (max(len(first), len(second)) - 1):
        return False
    sample = sorted({*first[1:], *second[1:]})[:SKETCH_SIZE]
    return len(shared.intersection(sample)) >= NEAR_COPY * len(sample)
