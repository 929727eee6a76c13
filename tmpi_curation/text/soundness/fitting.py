"""Fitting the heads to answers that people have marked."""

import numpy as np

from peerlight.formats.errors import InputError
from peerlight.formats.tables import read_table, require_table
from peerlight.formats.vote_sets import VoteSet
from peerlight.ml.arrays import Bools
from peerlight.ml.encoder import Encoder
from peerlight.ml.entailment import WIDTH, Entailment, Inferences
from tmpi_curation.text.corpus import Corpus
from tmpi_curation.text.soundness.features import read_closely
from tmpi_curation.text.soundness.heads import Heads, fit_head
from tmpi_curation.text.soundness.judge import questions_of

SOUND = "correct"


def marked_answers(answers: VoteSet) -> tuple[Corpus, Bools]:
    """The texts, and whether labels.csv calls each correct."""
    corpus = Corpus.of_vote_set(answers)
    path = require_table(answers.folder, "labels.csv")
    table = read_table(path, ["topic", "id", "label"])
    table.require_filled("label")
    rows = table.index_by("topic", "id")
    if unmarked := next((text for text in answers.texts if (text.topic, text.id) not in rows), None):
        raise InputError(f"id {unmarked.id!r} in topic {unmarked.topic!r} has no label.", path)
    if bare := next((topic for topic in corpus.topics if not topic.expert.strip()), None):
        raise InputError(f"topics.csv gives no expert text for topic {bare.name!r}.", answers.folder)
    is_sound = np.array([table["label"][rows[text.topic, text.id]].lower() == SOUND for text in answers.texts])
    if len(set(is_sound)) < 2:
        raise InputError(f"Some labels must be {SOUND!r}, and some something else.", path)
    return corpus, is_sound


def fit_heads(corpus: Corpus, is_sound: Bools, encoder: Encoder, entailment: Entailment) -> Heads:
    encoder.sentence_vectors(corpus.texts)
    experts = [corpus.topics[topic].expert.strip() for topic in corpus.topic_of]
    inferences = entailment.read(list(zip(corpus.texts, experts, strict=True)))
    among_peers, beside, closely = [], [], []
    for rows, (texts, grounds) in zip(corpus.topic_rows, questions_of(corpus), strict=True):
        answers = grounds.answers(texts, encoder)
        among_peers.append(answers.among_peers)
        beside.append(answers.beside(grounds.expert))
        closely.append(read_closely(beside[-1], Inferences(inferences.logits[rows], inferences.states[rows])))
    labels = [is_sound[rows] for rows in corpus.topic_rows]
    quick = fit_head(beside, labels)
    # The level is the quick head's, since on a site only contenders are read closely.
    levels = [float(quick.score(features).mean()) for features in beside]
    return Heads(fit_head(among_peers, labels), quick, fit_head(closely, labels, levels, states=WIDTH))
