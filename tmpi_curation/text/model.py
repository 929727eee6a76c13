"""The one interface behind which every text model stands."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import ClassVar, Self

import numpy as np

from peerlight.formats.errors import InputError
from peerlight.formats.wording import gettext
from peerlight.ml.arrays import Floats
from peerlight.ml.encoder import Encoder
from peerlight.ml.vector_cache import VectorCache
from tmpi_curation.text.corpus import Corpus, Labels, standard_scores

DEFAULT_BERT = "google-bert/bert-base-uncased"
DEFAULT_STYLE_ENCODER = "distilbert/distilroberta-base"


@dataclass(frozen=True)
class Resources:
    """What a site's settings give to its models. Each model takes what it needs."""

    encoder: Encoder = field(default_factory=Encoder)
    # A masked language model whose lowest layers the default model also reads. Empty for none. It shares the cache.
    style_encoder: str = DEFAULT_STYLE_ENCODER
    bert: str = DEFAULT_BERT
    fine_tuning_seconds: float | None = None  # for one fit
    bert_states: VectorCache | None = None  # lets several fits share the frozen layers' work; 1.5 kB a token
    word_vectors: str = ""  # a sentence-transformers word-embedding model, such as GloVe
    parser: str = "en_core_web_sm"  # a spaCy pipeline, by name or folder
    seed: int = 0


class NothingToLearn(InputError):
    def __init__(self) -> None:
        super().__init__(gettext("No topic has two texts that votes tell apart, so there is nothing to learn from."))


class StaleModel(InputError):
    def __init__(self) -> None:
        super().__init__(gettext("This text model was stored by another version of Peerlight. Train it again."))


class TextModel(ABC):
    """Make one with `registry.create`, and store it with `registry.to_bytes`."""

    name: ClassVar[str]

    def __init__(self, resources: Resources | None = None) -> None:
        self.resources = resources or Resources()

    @abstractmethod
    def fit(self, corpus: Corpus, labels: Labels) -> Self:
        """Raises NothingToLearn, or EncoderUnavailable."""

    @abstractmethod
    def predict(self, corpus: Corpus) -> Floats:
        """A score for each text, comparable within its topic. Higher is more convincing."""

    @abstractmethod
    def dump(self) -> dict[str, bytes]:
        """What `fit` learnt, as named files. Never pickle."""

    @abstractmethod
    def restore(self, files: Mapping[str, bytes]) -> None:
        """The reverse of `dump`."""

    def notes(self) -> list[str]:
        """For the model's page: what was off or cut short in this fit, and how to turn it on."""
        return []


def training_targets(corpus: Corpus, labels: Labels) -> Floats:
    """`standard_scores`, refusing a set in which all are NaN."""
    targets = standard_scores(corpus, labels)
    if np.isnan(targets).all():
        raise NothingToLearn
    return targets
