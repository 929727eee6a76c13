"""The public vote sets as corpora, and a folder that keeps their vectors between runs."""

import os
import tempfile
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.data import public_data
from peerlight.formats.vote_sets import VoteSet
from peerlight.ml.arrays import Bools
from peerlight.ml.encoder import Encoder
from peerlight.ml.vector_cache import SqliteCache
from tmpi_curation.ranking.loading import load_votes
from tmpi_curation.ranking.votes import Votes
from tmpi_curation.text.corpus import Corpus, Labels
from tmpi_curation.text.labels import labels_from_votes
from tmpi_curation.text.model import Resources

CACHE = Path(os.environ.get("PEERLIGHT_BENCHMARK_CACHE") or Path(tempfile.gettempdir()) / "peerlight-benchmarks")
TITLES = {"ukp": "UKP", "ibm-argq": "IBM ArgQ", "mydalite": "myDALITE"}


class PublicSet(NamedTuple):
    corpus: Corpus
    labels: Labels
    votes: Votes


@cache
def public_set(name: str) -> PublicSet:
    vote_set = VoteSet(public_data(f"votes/{name}"))
    votes = load_votes(vote_set).votes
    # The paper's Pearson r is against its own Bradley-Terry fit. myDALITE is measured on pairs alone.
    labels = labels_from_votes(votes, "bt" if name == "mydalite" else "bt-ilsr")
    return PublicSet(Corpus.of_vote_set(vote_set), labels, votes)


def development_texts(name: str) -> Bools:
    """The default model's design was chosen by its figures on these: every other debate or question, in name order."""
    corpus = public_set(name).corpus
    units = [topic.name if name == "mydalite" else topic.group for topic in corpus.topics]
    return np.unique(units, return_inverse=True)[1][corpus.topic_of] % 2 == 0


@cache
def resources() -> Resources:
    return Resources(Encoder(cache=SqliteCache(CACHE / "vectors.sqlite3")))
