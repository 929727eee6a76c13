"""How the most convincing third of explanations differ from the least convincing third, across many questions."""

from collections.abc import Iterable, Sequence
from statistics import NormalDist
from typing import TypedDict

import numpy as np

from peerlight.formats.numbers import whole_percent
from peerlight.ml.arrays import Floats
from peerlight.ml.metrics import ranks
from tmpi_curation.text.hints import CHANCE, HintCode, Profile, give_hints

HABITS = [code for code in HintCode if code not in (HintCode.KEY_TERMS, HintCode.SAY_MORE)]
SMALLEST_GROUP = 6
FEWEST_AT_EACH_END = 20


class Trait(TypedDict):
    """`most` and `least` are median words for SAY_MORE, and otherwise the percentage that show the habit."""

    code: str
    most: int
    least: int
    is_clear: bool


class Findings(TypedDict):
    compared: int
    traits: list[Trait]


def find_traits(groups: Iterable[tuple[Sequence[str], Floats]]) -> Findings | None:
    """Texts are compared only within a group, such as one question's right answers. None where there are too few."""
    most, least, variance = [], [], np.zeros(1 + len(HABITS))
    gap = variance.copy()
    for texts, scores in groups:
        order, third = np.argsort(scores), len(texts) // 3
        # Where a tie reaches from end to end, the votes have not told the two ends apart.
        if len(texts) < SMALLEST_GROUP or scores[order[-third]] - scores[order[third - 1]] < 1e-6:
            continue
        ends = np.array([_measure(texts[row]) for row in (*order[-third:], *order[:third])], dtype=float)
        most.append(ends[:third].copy())
        least.append(ends[third:].copy())
        # A permutation test, stratified by group. Ranks keep one very long text from deciding it.
        ends[:, 0] = ranks(ends[:, 0]) / len(ends)
        gap += ends[:third].sum(axis=0) - ends[third:].sum(axis=0)
        variance += len(ends) * ends.var(axis=0, ddof=1)
    if sum(map(len, most)) < FEWEST_AT_EACH_END:
        return None
    strength = np.abs(gap) / np.sqrt(np.maximum(variance, 1e-12))
    bar = NormalDist().inv_cdf(1 - CHANCE / 2 / len(strength))
    top, bottom = _summarise(np.vstack(most)), _summarise(np.vstack(least))
    codes = [HintCode.SAY_MORE, *HABITS]
    traits = [
        Trait(code=codes[n], most=top[n], least=bottom[n], is_clear=bool(strength[n] > bar and top[n] != bottom[n]))
        for n in np.argsort(-strength)
    ]
    return Findings(compared=2 * sum(map(len, most)), traits=traits)


def _measure(text: str) -> list[int]:
    """Its length, then whether it has each habit, by the test that decides a student's hint."""
    lacks = (give_hints(Profile(convincing=1, habits={habit: 1}, terms=[], words=0), text) for habit in HABITS)
    return [len(text.split()), *(not hints for hints in lacks)]


def _summarise(measures: Floats) -> list[int]:
    return [round(np.median(measures[:, 0])), *(whole_percent(share) for share in measures[:, 1:].mean(axis=0))]
