"""Stored text models, loaded and ready to score, and the choice of one for a question."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from peerlight.conf import options
from peerlight.courses.models import Question
from peerlight.formats.markup import markdown_as_text
from peerlight.formats.vote_sets import Topic
from peerlight.jobs.encoding import site_encoder
from peerlight.jobs.models import StoredModel
from peerlight.ml.arrays import Floats
from peerlight.ml.encoder import Encoder
from tmpi_curation.model_loading import NotLoaded, StillLoading, loaded_encoder, obtain
from tmpi_curation.models import TrainingSettings
from tmpi_curation.scoring.reference import passages_of
from tmpi_curation.scoring.versions import has_trained_on, label_of, lineage
from tmpi_curation.text import registry
from tmpi_curation.text.corpus import Corpus
from tmpi_curation.text.model import Resources, TextModel
from tmpi_curation.text.starter import load_starter

FEATURE_MODELS = ("linear", "rf")
FINE_TUNED = "bert_q"


class NoCache:
    """A text is scored once, so BERT's hidden states would only pile up, and outlive its author's erasure."""

    def get_many(self, encoder: str, digests: Sequence[str]) -> Mapping[str, bytes]:
        return {}

    def put_many(self, encoder: str, vectors: Mapping[str, bytes]) -> None:
        pass


@dataclass(frozen=True)
class Scorer:
    version: StoredModel | None
    model: TextModel
    passages: Sequence[str]

    @property
    def label(self) -> str:
        return label_of(self.version)

    @property
    def compares_texts(self) -> bool:
        """Whether a text's score depends on the question's other texts."""
        return self.model.name != FINE_TUNED

    def score(self, texts: Sequence[str], topic: Topic) -> Floats:
        return self.model.predict(Corpus.of(texts, [topic] * len(texts), self.passages))


def topic_of(question: Question) -> Topic:
    version = question.version
    return Topic(str(question.pk), markdown_as_text(version.stem), markdown_as_text(version.expert_explanation))


def scorer_for(discipline: str, question: Question | None = None, *, wait: bool) -> Scorer | None:
    """The model in use or, if that was trained on `question` or will not load, the latest before it that will do."""
    try:
        loaded_encoder(wait=wait)
    except NotLoaded:
        return None
    for version in lineage(discipline):
        if question and has_trained_on(version, question):
            continue
        try:
            return obtain(label_of(version), partial(_load, version), wait=wait)
        except StillLoading:
            break
        except NotLoaded:
            continue
    return None


def _load(version: StoredModel | None) -> Scorer:
    passages = passages_of(version.scope) if version and version.name in FEATURE_MODELS else []
    style_encoder = TrainingSettings.current().style_encoder

    def restore(encoder: Encoder) -> Scorer:
        resources = Resources(encoder, style_encoder=style_encoder, bert_states=NoCache())
        model = registry.from_bytes(version.read(), resources) if version else load_starter(resources)
        return Scorer(version, model, passages)

    # A first score loads all that the model needs. This one has no cache, so it writes nothing to the database.
    restore(Encoder(options.ENCODER)).score(["A first text."], Topic(""))
    return restore(site_encoder())
