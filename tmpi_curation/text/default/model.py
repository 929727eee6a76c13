import json
from collections.abc import Mapping
from dataclasses import replace
from typing import Self

import numpy as np
from safetensors.numpy import load, save

from peerlight.ml.arrays import Floats, Vectors
from peerlight.ml.encoder import Encoder
from tmpi_curation.text.corpus import Corpus, Labels
from tmpi_curation.text.default.features import NAMES, Features, Scaling, centre
from tmpi_curation.text.model import StaleModel, TextModel, training_targets


class DefaultModel(TextModel):
    """Predicts a text's standard score within its question. What it stores is coefficients alone."""

    name = "default"
    encoders: list[Encoder]
    scaling: Scaling
    coefficients: Floats
    offset: float

    def choose_encoders(self) -> list[Encoder]:
        return [self.resources.encoder]

    def fit(self, corpus: Corpus, labels: Labels) -> Self:
        from tmpi_curation.text.default.head import fit_head  # Scoring need not wait for scipy to load.

        targets = training_targets(corpus, labels)
        known = np.isfinite(targets)
        self.encoders = self.choose_encoders()
        features = Features.of(corpus, self.encoders)
        self.scaling = features.scaling()
        design = features.design(self.scaling)
        # The voted texts may be unlike the rest, and only differences among them were observed.
        voted = centre(design[known], corpus.subset(known).topic_rows, imagined=0)
        weights = _certainty(labels.subset(known))
        topics, pairs = corpus.topic_of[known], labels.subset(known).pairs
        self.coefficients = fit_head(voted, 2 * len(NAMES), targets[known], weights, topics, pairs).coefficients
        self.offset = float(design.mean(axis=0) @ self.coefficients)
        return self

    def predict(self, corpus: Corpus) -> Floats:
        return self.score(Features.of(corpus, self.encoders)) if len(corpus) else np.empty(0)

    def score(self, features: Features) -> Floats:
        return features.design(self.scaling) @ self.coefficients - self.offset

    def dump(self) -> dict[str, bytes]:
        encoders = {encoder.name: _fingerprint(encoder).tolist() for encoder in self.encoders}
        about = {"encoders": encoders, "features": NAMES, "offset": self.offset}
        arrays = {"coefficients": self.coefficients, **vars(self.scaling)}
        return {"about.json": json.dumps(about).encode(), "arrays.safetensors": save(arrays)}

    def restore(self, files: Mapping[str, bytes]) -> None:
        about, arrays = json.loads(files["about.json"]), load(files["arrays.safetensors"])
        if about["features"] != NAMES:
            raise StaleModel
        self.encoders = [self._find_encoder(*stored) for stored in about["encoders"].items()]
        self.offset, self.coefficients = about["offset"], arrays.pop("coefficients")
        self.scaling = Scaling(**arrays)

    def _find_encoder(self, name: str, fingerprint: list[float]) -> Encoder:
        """The site's own, if it is the same model under another name, such as a folder on a server that is offline."""
        own = self.resources.encoder
        if own.name == name or np.allclose(_fingerprint(own), fingerprint, atol=0.01):
            return own
        return replace(own, name=name)


def _fingerprint(encoder: Encoder) -> Vectors:
    return encoder.layer_vectors([""])[0, :, :4].ravel()


def _certainty(labels: Labels) -> Floats:
    """Inverse variances with a mean of one. Half of a target's noise is taken to be beyond any number of votes."""
    if labels.sds is None or not (typical := np.mean(labels.sds**2)) > 0:
        return np.ones(len(labels.scores))
    weights = 1 / (labels.sds**2 + typical)
    return weights / weights.mean()
