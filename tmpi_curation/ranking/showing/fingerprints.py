"""Telling copies and near-copies apart without keeping the text, so a shortlist holds nobody's words."""

import re
import unicodedata
from functools import lru_cache
from hashlib import blake2b

import numpy as np

BITS = 256
PIECE_LENGTH = 5
MAX_CHARACTERS = 2000
NEAR_COPY_BITS = 52  # reached when about a fifth of the pieces differ; unrelated texts differ in half of the bits

# Operators count, since "a > b" and "a < b" differ in nothing else.
_TOKEN = re.compile(r"\w+|[-+*/=<>^≤≥≠−]")


@lru_cache(maxsize=2048)
def fingerprint(text: str) -> int:
    """SimHash (Charikar 2002): each bit is the majority among the hashes of the text's overlapping pieces.

    Case, spacing and punctuation are ignored.
    """
    folded = unicodedata.normalize("NFKC", text[:MAX_CHARACTERS]).casefold()
    plain = "".join(_TOKEN.findall(folded)) or folded
    pieces = {plain[start : start + PIECE_LENGTH] for start in range(max(len(plain) - PIECE_LENGTH, 0) + 1)}
    hashes = b"".join(blake2b(piece.encode(errors="replace"), digest_size=BITS // 8).digest() for piece in pieces)
    ones = np.unpackbits(np.frombuffer(hashes, np.uint8)).reshape(-1, BITS).sum(axis=0)
    return int.from_bytes(np.packbits(2 * ones > len(pieces)).tobytes())


def is_near_copy(first: int, second: int) -> bool:
    return (first ^ second).bit_count() <= NEAR_COPY_BITS
