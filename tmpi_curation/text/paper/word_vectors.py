"""Similarity in a general word-vector space, such as GloVe."""

import numpy as np

from peerlight.formats.vote_sets import Topic
from peerlight.ml.arrays import Floats
from peerlight.ml.encoder import Encoder


def word_vector_features(texts: list[str], topic: Topic, encoder: Encoder) -> dict[str, Floats]:
    """For one question's texts. A value is NaN where there is nothing to compare with."""
    everything = encoder.sentence_vectors([topic.prompt, topic.expert, *texts]).astype(np.float64)
    prompt, expert, vectors = everything[0], everything[1], everything[2:]
    missing = np.full(len(texts), np.nan)
    # The mean cosine with the others, from their sum: linear in the number of texts.
    to_others = (vectors * (vectors.sum(axis=0) - vectors)).sum(axis=1)
    return {
        "similarity to the other explanations": to_others / (len(texts) - 1) if len(texts) > 1 else missing,
        "similarity to the question": vectors @ prompt if topic.prompt.strip() else missing,
        "similarity to the expert's text": vectors @ expert if topic.expert.strip() else missing,
    }
