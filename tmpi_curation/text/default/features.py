"""The default model's inputs, each taken relative to the text's own question."""

from dataclasses import dataclass

import numpy as np

from peerlight.ml.arrays import Floats, Ints, Vectors
from peerlight.ml.encoder import Encoder, unit_rows
from tmpi_curation.text.corpus import Corpus
from tmpi_curation.text.default import among_peers, surface

NAMES = [*surface.NAMES, *among_peers.NAMES]
# Two thirds of the way up, an encoder still knows how a text is written as well as what it says.
LAYER = 1
# A question's mean is pulled towards the training set's, as if by this many more answers.
IMAGINED_ANSWERS = 2
MOST_DEVIATIONS = 4


@dataclass(frozen=True)
class Features:
    """A row for each text: NAMES, then each encoder's vector."""

    values: Vectors
    widths: list[int]  # of the surface measures, of the measures among peers, and of each encoder
    topic_rows: list[Ints]

    @classmethod
    def of(cls, corpus: Corpus, encoder: Encoder, style_encoder: Encoder | None = None) -> "Features":
        layers = unit_rows(encoder.layer_vectors(corpus.texts))
        prompts = encoder.layer_vectors([topic.prompt for topic in corpus.topics])
        relative = np.empty((len(corpus), len(among_peers.NAMES)))
        for topic, prompt, rows in zip(corpus.topics, prompts, corpus.topic_rows, strict=True):
            texts = [corpus.texts[row] for row in rows]
            relative[rows] = among_peers.peer_features(texts, layers[rows], prompt if topic.prompt else None)
        blocks: list[Floats | Vectors] = [surface.surface_features(corpus.texts), relative, layers[:, LAYER]]
        if style_encoder:
            blocks.append(unit_rows(style_encoder.layer_vectors(corpus.texts)[:, -1]))
        return cls(np.hstack(blocks, dtype=np.float32), [block.shape[1] for block in blocks], corpus.topic_rows)

    def scaling(self) -> "Scaling":
        mean = self.values.mean(axis=0)
        deviation = centre(self.values - mean, self.topic_rows).std(axis=0)
        return Scaling(mean, np.where(deviation > 1e-5, deviation, np.inf).astype(np.float32))

    def design(self, scaling: "Scaling") -> Vectors:
        """Two columns for each of NAMES, which make a bent line, and then the encoders' columns."""
        standard = self.standardised(centre(self.values - scaling.mean, self.topic_rows), scaling)
        # The bend lets "more than usual" and "less than usual" matter differently.
        bends = np.abs(standard[:, : len(NAMES)])
        return np.hstack([bends, standard])

    def standardised(self, differences: Vectors, scaling: "Scaling") -> Vectors:
        """Each block of columns gets a total variance near one, however wide it is."""
        standard = (differences / scaling.deviation).clip(-MOST_DEVIATIONS, MOST_DEVIATIONS)
        return standard / np.sqrt(np.repeat(self.widths, self.widths), dtype=np.float32)


@dataclass(frozen=True)
class Scaling:
    mean: Vectors
    deviation: Vectors  # within questions; infinite for what never varied in training, which is then ignored


def centre(values: Vectors, topic_rows: list[Ints], imagined: float = IMAGINED_ANSWERS) -> Vectors:
    """Subtract each topic's mean in place, after shrinking it towards zero."""
    for rows in topic_rows:
        values[rows] -= values[rows].sum(axis=0) / (len(rows) + imagined)
    return values
