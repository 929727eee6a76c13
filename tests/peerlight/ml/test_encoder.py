import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from peerlight.ml.encoder import DEFAULT_ENCODER, Encoder, EncoderUnavailable, length_sorted_batches
from peerlight.ml.vector_cache import SqliteCache

TEXTS = ["Heavier objects fall no faster, since their inertia grows with their weight.", "", "F=ma", "é 😀", "F=ma"]


def test_sentence_vectors_are_plain_sbert():
    from sentence_transformers import SentenceTransformer

    expected = SentenceTransformer(DEFAULT_ENCODER).encode(TEXTS, normalize_embeddings=True)
    np.testing.assert_allclose(Encoder().sentence_vectors(TEXTS), expected, atol=2e-4)


def test_progress_counts_only_what_is_new(monkeypatch):
    monkeypatch.setattr("peerlight.ml.encoder.TEXTS_PER_WRITE", 2)
    told = []
    encoder = Encoder(cache=SqliteCache(), progress=lambda *counts: told.append(counts))
    for _ in range(2):
        encoder.sentence_vectors(TEXTS)
    assert told == [(0, 4), (2, 4), (4, 4)]


def test_a_text_gets_the_same_vectors_in_any_company():
    together = Encoder().layer_vectors(TEXTS)
    assert together.shape == (5, 3, 384)
    np.testing.assert_allclose(Encoder().layer_vectors(["F=ma"])[0], together[2], atol=5e-3)


def test_no_texts_and_unencodable_or_huge_ones():
    assert Encoder().sentence_vectors([]).shape == (0, 384)
    assert np.isfinite(Encoder().sentence_vectors(["half a pair \ud83d", "word " * 200_000])).all()


def test_cached_texts_need_no_torch(tmp_path):
    path = tmp_path / "vectors.sqlite3"
    vectors = Encoder(cache=SqliteCache(path)).sentence_vectors(["F=ma"])
    script = (
        "import sys, pathlib; from peerlight.ml.encoder import Encoder; from peerlight.ml.vector_cache import *;"
        "vectors = Encoder(cache=SqliteCache(pathlib.Path(sys.argv[1]))).sentence_vectors(['F=ma']);"
        "print(float(vectors[0, 0]), 'torch' in sys.modules)"
    )
    printed = subprocess.check_output([sys.executable, "-c", script, path], text=True)
    assert printed.split() == [str(float(vectors[0, 0])), "False"]


def test_a_missing_model_is_one_clear_error_and_borrows_no_other_models_vectors(tmp_path):
    cache = SqliteCache()
    Encoder(cache=cache).sentence_vectors(["F=ma"])
    with pytest.raises(EncoderUnavailable, match="absent could not be loaded"):
        Encoder(str(tmp_path / "absent"), cache).sentence_vectors(["F=ma"])


@given(st.lists(st.integers(1, 300)))
def test_batches_hold_every_row_once_within_the_budget(lengths):
    batches = list(length_sorted_batches(lengths, 256))
    assert sorted(row for batch in batches for row in batch) == list(range(len(lengths)))
    assert all(len(batch) == 1 or len(batch) * max(lengths[row] for row in batch) <= 256 for batch in batches)
