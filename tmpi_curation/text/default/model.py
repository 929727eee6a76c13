import json
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Self

import numpy as np
from safetensors.numpy import load, save

from peerlight.formats.wording import gettext
from peerlight.ml.arrays import Floats
from peerlight.ml.encoder import Encoder, EncoderUnavailable
from tmpi_curation.text.corpus import Corpus, Labels
from tmpi_curation.text.default.features import NAMES, Features, Scaling, centre
from tmpi_curation.text.model import StaleModel, TextModel, training_targets

# Spelling, case and grammar are already there at this height, and the layers above added nothing.
STYLE_LAYERS = 3


class DefaultModel(TextModel):
    """Predicts a text's standard score within its question. What it stores is coefficients alone."""

    name = "default"
    encoder: Encoder
    style_encoder: Encoder | None
    scaling: Scaling
    coefficients: Floats
    offset: float
    _notes: tuple[str, ...] = ()

    def fit(self, corpus: Corpus, labels: Labels) -> Self:
        from tmpi_curation.text.default.head import fit_head  # Scoring need not wait for scipy to load.

        targets = training_targets(corpus, labels)
        self._choose_encoders()
        features = self.features(corpus)
        self.scaling = features.scaling()
        design = features.design(self.scaling)
        # The voted texts may be unlike the rest, and only differences among them were observed.
        known = np.isfinite(targets)
        corpus, labels = corpus.subset(known), labels.subset(known)
        voted = centre(design[known], corpus.topic_rows, imagined=0)
        self.coefficients = fit_head(
            voted, 2 * len(NAMES), targets[known], _certainty(labels), corpus.topic_of, labels.pairs
        )
        self.offset = float(design.mean(axis=0) @ self.coefficients)
        return self

    def predict(self, corpus: Corpus) -> Floats:
        return self.score(self.features(corpus)) if len(corpus) else np.empty(0)

    def features(self, corpus: Corpus) -> Features:
        return Features.of(corpus, self.encoder, self.style_encoder)

    def score(self, features: Features) -> Floats:
        return features.design(self.scaling) @ self.coefficients - self.offset

    def notes(self) -> list[str]:
        return list(self._notes)

    def dump(self) -> dict[str, bytes]:
        about = {
            "encoder": _describe(self.encoder),
            "style_encoder": self.style_encoder and _describe(self.style_encoder),
            "features": NAMES,
            "offset": self.offset,
            "notes": self._notes,
        }
        arrays = {"coefficients": self.coefficients, **vars(self.scaling)}
        return {"about.json": json.dumps(about).encode(), "arrays.safetensors": save(arrays)}

    def restore(self, files: Mapping[str, bytes]) -> None:
        about, arrays = json.loads(files["about.json"]), load(files["arrays.safetensors"])
        if about["features"] != NAMES:
            raise StaleModel
        self.encoder = _find(about["encoder"], self.resources.encoder)
        style, own = about["style_encoder"], self._own_style_encoder()
        self.style_encoder = style and _find(style, replace(own, name=own.name or style["name"]))
        self.offset, self._notes = about["offset"], tuple(about["notes"])
        self.coefficients, self.scaling = arrays.pop("coefficients"), Scaling(**arrays)

    def _own_style_encoder(self) -> Encoder:
        return replace(self.resources.encoder, name=self.resources.style_encoder, layers=STYLE_LAYERS)

    def _choose_encoders(self) -> None:
        self.encoder, self.style_encoder, self._notes = self.resources.encoder, None, ()
        _fingerprint(self.encoder)  # Without the main encoder there is no use in downloading the other.
        if self.resources.style_encoder:
            try:
                _fingerprint(self._own_style_encoder())
                self.style_encoder = self._own_style_encoder()
            except EncoderUnavailable as error:
                self._notes = (gettext("Off: the style encoder. %(reason)s") % {"reason": error},)


def _fingerprint(encoder: Encoder) -> list[float]:
    return encoder.layer_vectors([""])[0, :, :4].ravel().tolist()


def _describe(encoder: Encoder) -> dict[str, Any]:
    return {"name": encoder.name, "fingerprint": _fingerprint(encoder)}


def _find(stored: dict[str, Any], own: Encoder) -> Encoder:
    """The site's own encoder if it is the stored one under another name, such as a folder on an offline server."""
    if own.name == stored["name"] or np.allclose(_fingerprint(own), stored["fingerprint"], atol=0.01):
        return own
    return replace(own, name=stored["name"])


def _certainty(labels: Labels) -> Floats:
    """Inverse variances with a mean of one. Half of a target's noise is taken to be beyond any number of votes."""
    if labels.sds is None or not (typical := np.mean(labels.sds**2)) > 0:
        return np.ones(len(labels.scores))
    weights = 1 / (labels.sds**2 + typical)
    return weights / weights.mean()
