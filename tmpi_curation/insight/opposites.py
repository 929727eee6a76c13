"""Parts a line of reasoning whose texts deny each other. To the encoder, "a gap" and "no gap" are nearly one text.

Words propose a dispute, and the entailment model confirms it. Asked alone, that model takes rewordings for denials.
"""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from peerlight.ml.arrays import Bools, Ints, Vectors
from peerlight.ml.entailment import Entailment

_TOKEN = re.compile(r"n['’]t\b|\w+?(?=n['’]t\b)|\w+|[,.;:!?]")
_DENIAL = re.compile(r"no|not|never|without|cannot|n['’]t|(is|are|does|do|wo|ca)nt|neither|nor|pas|aucune?|sans|jamais")
_CLAUSE_END = re.compile(r"[,.;:!?]|and|but|so|because|since|if|when|which|that|et|mais|donc|parce|si")
_SKIPPED = re.compile(r"an?|the|any|is|are|be|been|have|has|there|it|by|to|in|of|de?|une?|l[ea]?|les|y")
# How many words a denial reaches.
REACH = 2
# Each is one claim, made and denied.
_OPPOSITES = [
    ("increase increases increased increasing rise rises", "decrease decreases decreased decreasing fall falls drops"),
    ("more greater larger bigger higher stronger", "less fewer smaller lower weaker"),
    ("faster quicker", "slower"),
    ("closed", "open"),
    ("connected", "disconnected separated"),
    ("same equal", "different unequal"),
    ("attract attracts attracted", "repel repels repelled"),
    ("gain gains gained absorbs absorbed", "lose loses lost releases released"),
]
_CLAIM_OF = {
    word: (pair[0].split()[0], side == 0) for pair in _OPPOSITES for side in (0, 1) for word in pair[side].split()
}
DISPUTES_TRIED, PAIRS_TRIED = 3, 3
DENIES_AT = 0.9
# With no model to ask, the two sides must come this close in meaning.
NEARLY_ONE_TEXT = 0.8
# Of the texts that do not name what is disputed, the model places this many, and likeness the rest.
MOST_PLACED = 20


def opposed_to_the_rest(texts: Sequence[str], meanings: Vectors, entailment: Entailment | None) -> Bools:
    """One side of the line's largest dispute. All False where it has none."""
    stances = list(map(stances_of, texts))
    counts = Counter(stance for own in stances for stance in own.items())
    smaller_side = {claim: min(counts[claim, True], counts[claim, False]) for claim, _ in counts}
    for claim in sorted(smaller_side, key=lambda claim: -smaller_side[claim])[:DISPUTES_TRIED]:
        if smaller_side[claim] < 2:
            break
        makers, deniers = (np.flatnonzero([own.get(claim) is side for own in stances]) for side in (True, False))
        if pair := _confirmed(texts, meanings, makers, deniers, entailment):
            is_opposed = meanings @ (meanings[deniers].mean(axis=0) - meanings[makers].mean(axis=0)) > 0
            silent = np.flatnonzero([claim not in own for own in stances])[:MOST_PLACED]
            if entailment:
                made, denied = (entailment.read([(texts[row], side) for row in silent]).denies for side in pair)
                is_opposed[silent] = np.where(abs(made - denied) > 0.5, made > denied, is_opposed[silent])
            is_opposed[makers], is_opposed[deniers] = False, True
            return is_opposed
    return np.zeros(len(texts), dtype=bool)


def stances_of(text: str) -> dict[str, bool]:
    """Each word's stem, and whether the text asserts it. One that it both asserts and denies is left out."""
    found, reach = set(), 0
    for word in _TOKEN.findall(text.casefold()):
        if _DENIAL.fullmatch(word):
            reach = REACH
        elif _CLAUSE_END.fullmatch(word):
            reach = 0
        elif not _SKIPPED.fullmatch(word):
            claim, is_made = _CLAIM_OF.get(word) or (word.removesuffix("s")[:6], True)
            found.add((claim, is_made != (reach > 0)))
            reach -= 1
    return {claim: is_made for claim, is_made in sorted(found) if (claim, not is_made) not in found}


def _confirmed(
    texts: Sequence[str], meanings: Vectors, makers: Ints, deniers: Ints, entailment: Entailment | None
) -> tuple[str, str] | None:
    """A text from each side, if the closest few such pairs deny each other. The earliest keep the cache useful."""
    makers, deniers = makers[:MOST_PLACED], deniers[:MOST_PLACED]
    likeness = meanings[makers] @ meanings[deniers].T
    closest = np.argsort(-likeness.max(axis=0), kind="stable")[:PAIRS_TRIED]
    pairs = [(texts[makers[likeness[:, column].argmax()]], texts[deniers[column]]) for column in closest]
    if entailment:
        both_ways = entailment.read([*pairs, *((second, first) for first, second in pairs)]).denies
        holds = both_ways.reshape(2, -1).min(axis=0) > DENIES_AT
    else:
        holds = likeness.max(axis=0)[closest] > NEARLY_ONE_TEXT
    return pairs[holds.argmax()] if holds.mean() > 0.5 else None
