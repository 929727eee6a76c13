"""A default model for each kind of writing, and a gate that tells which kind a question's answers are.

What convinces in a physics class is not what convinces in a debate, and one model fitted to both serves neither well.
"""

from collections.abc import Mapping
from dataclasses import replace
from typing import Self

import numpy as np
from safetensors.numpy import load, save

from peerlight.ml.arrays import Floats, Ints, Vectors
from tmpi_curation.text.corpus import Corpus, Labels
from tmpi_curation.text.default.features import Features
from tmpi_curation.text.default.model import DefaultModel
from tmpi_curation.text.model import TextModel

# The model of all kinds together always has this say, for the sake of writing that is like none of them.
POOLED_SHARE = 0.25
# The gate starts as if it had seen this many answers of the first kind.
IMAGINED_ANSWERS = 2


class Starter(TextModel):
    """A topic's `group` is its kind. The first kind is assumed until a question's answers say otherwise."""

    name = "starter"
    pooled: DefaultModel
    experts: list[DefaultModel]
    gate: Floats  # a row for each kind: slopes, then an intercept

    def fit(self, corpus: Corpus, labels: Labels) -> Self:
        groups = [topic.group for topic in corpus.topics]
        kinds = list(dict.fromkeys(groups))
        kind_of = np.array([kinds.index(group) for group in groups])[corpus.topic_of]
        # One small encoder is enough for a first day, and keeps `rank` and `score_texts` quick.
        light = replace(self.resources, style_encoder="")
        self.pooled = DefaultModel(light).fit(corpus, labels)
        self.experts = [
            DefaultModel(light).fit(corpus.subset(kind_of == kind), labels.subset(kind_of == kind))
            for kind in range(len(kinds))
        ]
        self.gate = _fit_gate(self._gate_inputs(self.pooled.features(corpus)), kind_of)
        return self

    def predict(self, corpus: Corpus) -> Floats:
        if not len(corpus):
            return np.empty(0)
        features = self.pooled.features(corpus)
        by_expert = np.column_stack([expert.score(features) for expert in self.experts])
        mixed = (by_expert * self.shares(features)[corpus.topic_of]).sum(axis=1)
        return POOLED_SHARE * self.pooled.score(features) + (1 - POOLED_SHARE) * mixed

    def shares(self, features: Features) -> Floats:
        """How far each topic (a row) is of each kind (a column)."""
        logits = self._gate_inputs(features) @ self.gate[:, :-1].T + self.gate[:, -1]
        chances = np.exp(logits - np.logaddexp.reduce(logits, axis=1, keepdims=True))
        counts = np.array([chances[rows].sum(axis=0) for rows in features.topic_rows])
        counts[:, 0] += IMAGINED_ANSWERS
        return counts / counts.sum(axis=1, keepdims=True)

    def _gate_inputs(self, features: Features) -> Vectors:
        return features.standardised(features.values - self.pooled.scaling.mean, self.pooled.scaling)

    def dump(self) -> dict[str, bytes]:
        parts = enumerate([self.pooled, *self.experts])
        files = {f"{number}/{name}": content for number, part in parts for name, content in part.dump().items()}
        return files | {"gate.safetensors": save({"gate": np.ascontiguousarray(self.gate)})}

    def restore(self, files: Mapping[str, bytes]) -> None:
        self.gate = load(files["gate.safetensors"])["gate"]
        self.pooled, *self.experts = parts = [DefaultModel(self.resources) for _ in range(1 + len(self.gate))]
        for number, part in enumerate(parts):
            prefix = f"{number}/"
            part.restore({name.removeprefix(prefix): files[name] for name in files if name.startswith(prefix)})


def _fit_gate(inputs: Vectors, kind_of: Ints) -> Floats:
    from sklearn.linear_model import LogisticRegression

    if not kind_of.any():
        return np.zeros((1, inputs.shape[1] + 1))
    fitted = LogisticRegression(class_weight="balanced", max_iter=500).fit(inputs, kind_of)
    rows = np.column_stack([fitted.coef_, fitted.intercept_]).astype(np.float64)
    # With two kinds scikit-learn gives only the second's row.
    return np.vstack([np.zeros_like(rows), rows]) if len(rows) == 1 else rows
