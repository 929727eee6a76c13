from collections.abc import Mapping
from typing import Self

import numpy as np

from peerlight.ml.arrays import Floats
from tmpi_curation.text.corpus import Corpus, Labels
from tmpi_curation.text.model import TextModel


class Length(TextModel):
    """The paper's baseline: the number of words. It learns nothing."""

    name = "length"

    def fit(self, corpus: Corpus, labels: Labels) -> Self:
        return self

    def predict(self, corpus: Corpus) -> Floats:
        return np.array([len(text.split()) for text in corpus.texts], dtype=np.float64)

    def dump(self) -> dict[str, bytes]:
        return {}

    def restore(self, files: Mapping[str, bytes]) -> None:
        pass
