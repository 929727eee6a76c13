"""How a text stands among the other answers to its question. Convincing ones tend to be typical of them."""

import zlib
from collections import Counter
from collections.abc import Sequence

import numpy as np

from peerlight.ml.arrays import Floats, Ints, Vectors
from peerlight.ml.encoder import MAX_CHARACTERS, unit_rows
from tmpi_curation.text.screening.words import split_words

# A text is compared with at most this many peers, which keeps the cost linear in the size of the class.
MOST_PEERS = 400
NEIGHBOURS = 5
# With this many peers, a comparison with them is given half of its full weight.
PEERS_FOR_HALF_WEIGHT = 4
LAYERS = ("form", "phrasing", "meaning")
NAMES = [
    *(f"like the other answers in {layer}" for layer in LAYERS),
    *(f"like its nearest answers in {layer}" for layer in LAYERS),
    "words shared with other answers",
    "share of words shared with other answers",
    "share of words used by nobody else",
    "the question's own terms",
    *(f"like the question in {layer}" for layer in LAYERS),
]


def peer_features(texts: Sequence[str], vectors: Vectors, prompt: Vectors | None) -> Floats:
    """NAMES for one topic's texts, centred. `vectors` are unit layer vectors. Copies of a text count once."""
    position = {text: number for number, text in enumerate(dict.fromkeys(texts))}
    distinct_of = np.array([position[text] for text in texts])
    distinct, vectors = list(position), vectors[np.unique(distinct_of, return_index=True)[1]]
    others = len(distinct) - 1
    if not others:
        return np.zeros((len(texts), len(NAMES)))
    # Chosen by checksum, so that the choice does not depend on the order of the texts.
    peers = np.argsort([zlib.crc32(text.encode(errors="replace")) for text in distinct])[:MOST_PEERS]
    with_peers = np.hstack([_similarities(vectors, peers), _shared_words(distinct)])
    with_prompt = np.zeros(vectors.shape[:2]) if prompt is None else (vectors * unit_rows(prompt)).sum(axis=2)
    features = np.hstack([with_peers * others / (others + PEERS_FOR_HALF_WEIGHT), with_prompt])[distinct_of]
    return features - features.mean(axis=0)


def _similarities(vectors: Vectors, peers: Ints) -> Floats:
    means, nearest = [], []
    neighbours = min(NEIGHBOURS, len(peers) - 1)
    for layer in vectors.transpose(1, 0, 2):
        cosines = layer @ layer[peers].T
        cosines[peers, np.arange(len(peers))] = np.nan
        means.append(np.nanmean(cosines, axis=1))
        nearest.append(-np.sort(-cosines, axis=1)[:, :neighbours].mean(axis=1))
    return np.column_stack([*means, *nearest]).astype(np.float64)


def _shared_words(texts: Sequence[str]) -> Floats:
    vocabularies = [sorted(set(split_words(text[:MAX_CHARACTERS]))) for text in texts]
    users = Counter(word for words in vocabularies for word in words)
    rows = []
    for words in vocabularies:
        shares = [(users[word] - 1) / (len(texts) - 1) for word in words]
        # Used by some but not by most: the question's subject matter rather than its grammar.
        terms = sum(0.03 < share < 0.3 for share in shares)
        rows.append([sum(shares), sum(shares) / (len(words) + 1), shares.count(0) / (len(words) + 1), np.log1p(terms)])
    return np.array(rows)
