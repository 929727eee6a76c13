"""The fitted part: a linear head for each amount of evidence, all on one scale."""

import hashlib
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from safetensors.numpy import load, save

from peerlight.ml.arrays import Bools, Floats

WEIGHTS_FILE = Path(__file__).with_name("weights.safetensors")
PENALTY, STATE_PENALTY = 30, 10_000
# In deviations. The training texts are short and plain, so a class's can lie far outside them.
FURTHEST = 4


class Head(NamedTuple):
    mean: Floats
    deviation: Floats
    slopes: Floats
    # From the score and the class's level to log-odds: two slopes, then an intercept.
    scale: Floats

    def score(self, features: Floats) -> Floats:
        return _standardised(features, self.mean, self.deviation) @ self.slopes

    def log_odds(self, features: Floats, level: float) -> Floats:
        """`level` is the peers' mean score. It takes out what a long or oddly worded reference does to every text."""
        return self.scale[0] * self.score(features) + self.scale[1] * level + self.scale[2]


class Heads(NamedTuple):
    among_peers: Head
    beside_reference: Head
    read_closely: Head

    def to_bytes(self) -> bytes:
        heads = self._asdict().items()
        return save({f"{name}.{part}": array for name, head in heads for part, array in head._asdict().items()})

    @classmethod
    def from_bytes(cls, content: bytes) -> "Heads":
        arrays = load(content)
        return cls(*(Head(*(arrays[f"{name}.{part}"] for part in Head._fields)) for name in cls._fields))


@cache
def shipped_heads() -> Heads:
    return Heads.from_bytes(WEIGHTS_FILE.read_bytes())


@cache
def shipped_version() -> str:
    return hashlib.sha256(WEIGHTS_FILE.read_bytes()).hexdigest()


def fit_head(
    features: Sequence[Floats], is_sound: Sequence[Bools], levels: Sequence[float] | None = None, states: int = 0
) -> Head:
    """From an array for each question, whose last `states` columns are held in harder.

    Slopes come from differences within a question, so that they learn nothing of which questions are easy.
    """
    from sklearn.linear_model import LogisticRegression

    joined = np.concatenate(features)
    mean, deviation = np.nanmean(joined, axis=0), np.nanstd(joined, axis=0).clip(1e-6)
    standard = [_standardised(rows, mean, deviation) for rows in features]
    inputs = np.concatenate([rows - rows.mean(axis=0) for rows in standard])
    targets = np.concatenate([labels - labels.mean() for labels in is_sound])
    penalties = np.repeat([PENALTY, STATE_PENALTY], [len(mean) - states, states]) * inputs.var(axis=0).clip(1e-6)
    slopes = np.linalg.solve(inputs.T @ inputs + np.diag(penalties), inputs.T @ targets)
    scores = [rows @ slopes for rows in standard]
    level_of = np.repeat(levels or [each.mean() for each in scores], list(map(len, scores)))
    fitted = LogisticRegression().fit(np.column_stack([np.concatenate(scores), level_of]), np.concatenate(is_sound))
    return Head(mean, deviation, slopes, np.append(fitted.coef_, fitted.intercept_))


def _standardised(features: Floats, mean: Floats, deviation: Floats) -> Floats:
    return np.nan_to_num((features - mean) / deviation).clip(-FURTHEST, FURTHEST)
