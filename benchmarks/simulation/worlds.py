"""The worlds in which a policy is judged. Each differs from the calibrated one in one way."""

from dataclasses import replace

import numpy as np

from peerlight.ml.arrays import Floats
from tmpi_curation.ranking.simulation import CALIBRATED
from tmpi_curation.ranking.votes import Pairs, Reviews, Votes

SMALL_CLASS = replace(CALIBRATED, students=40, refit_every=4)
ALL_AT_ONCE = replace(CALIBRATED, all_at_once=True, refit_every=CALIBRATED.students)
WRONG_KEY = replace(CALIBRATED, key=1)
WORLDS = {
    "Calibrated": CALIBRATED,
    "40 students": SMALL_CLASS,
    "Everyone at once": ALL_AT_ONCE,
    "No recognition": replace(CALIBRATED, recognition=0.0, recognition_if_right=0.0),
    "A persuasive misconception": replace(CALIBRATED, misconception_bonus=0.7, planted=((5, 1, 4.0),)),
    "A majority that is wrong": replace(CALIBRATED, choice_shares=(0.30, 0.55, 0.15)),
    "40% careless voters": replace(CALIBRATED, careless_share=0.4),
    "A wrong key": WRONG_KEY,
    "Two choices": replace(CALIBRATED, choice_shares=(0.6, 0.4)),
    "Four choices": replace(CALIBRATED, choice_shares=(0.55, 0.23, 0.14, 0.08)),
}


def draw_pairs(topics: int, per_topic: int, pairs: int, voters: int, rng: np.random.Generator) -> tuple[Votes, Floats]:
    """Bare pairs that follow Bradley-Terry, and the true scores. Earlier explanations are compared more often."""
    quality = rng.standard_normal(topics * per_topic)
    start = per_topic * np.sort(rng.integers(topics, size=pairs))
    first = (per_topic * rng.random(pairs) ** 2).astype(np.int64)
    first, second = start + first, start + (first + rng.integers(1, per_topic, size=pairs)) % per_topic
    first_wins = quality[first] - quality[second] > rng.logistic(size=pairs)
    voter = rng.integers(voters, size=pairs) if voters else None
    drawn = Pairs.build(np.where(first_wins, first, second), np.where(first_wins, second, first), voter)
    return Votes(np.arange(len(quality)) // per_topic, drawn, Reviews.build([])), quality
