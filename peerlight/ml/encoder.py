"""The sentence encoder that screening, the text models and the highlights model share.

Importing this module is cheap: torch is loaded only when a text is met that the cache does not hold.
"""

import hashlib
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from peerlight.formats.wording import gettext
from peerlight.ml.arrays import Ints, Vectors
from peerlight.ml.vector_cache import VectorCache

DEFAULT_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
# How far up the network the layers of `layer_vectors` lie.
DEPTHS = (1 / 3, 2 / 3, 1.0)
# Part of every cache key. Change it with DEPTHS or the pooling, so that stale vectors are never read.
LAYOUT = 1
MAX_TOKENS = 256
# Far more than MAX_TOKENS can cover, so the cut changes nothing but the time that tokenising takes.
MAX_CHARACTERS = 4000
TOKENS_PER_BATCH = 1024
TEXTS_PER_WRITE = 256

Loaded = TypeVar("Loaded")


class EncoderUnavailable(RuntimeError):
    """A pretrained model is neither on this machine nor downloadable."""


@dataclass(frozen=True)
class Encoder:
    """`name` is a model on the Hugging Face hub, or a folder. One pass over a text serves both kinds of vector."""

    name: str = DEFAULT_ENCODER
    cache: VectorCache | None = None
    layers: int | None = None  # run only this many, from the bottom
    # Told how many of the texts that are new to the cache are done, and how many there are.
    progress: Callable[[int, int], None] | None = field(default=None, compare=False)

    def load(self) -> None:
        """Download the model if need be. Raises EncoderUnavailable."""
        _load(self.name, self.layers)

    def sentence_vectors(self, texts: Sequence[str]) -> Vectors:
        """SBERT vectors of length one, shaped (texts, width)."""
        return unit_rows(self._vectors(texts)[:, 0].astype(np.float32))

    def layer_vectors(self, texts: Sequence[str]) -> Vectors:
        """Token means at each of DEPTHS, shaped (texts, depths, width). Lower layers keep more of a text's form."""
        return self._vectors(texts)[:, 1:].astype(np.float32)

    def _vectors(self, texts: Sequence[str]) -> NDArray[np.float16]:
        if len(texts) == 0:
            return self._vectors([""])[:0]
        key = f"{self.name}#{LAYOUT}" + (f"#{self.layers}" if self.layers else "")
        digests = list(map(text_digest, texts))
        text_of = dict(zip(digests, texts, strict=True))
        known = dict(self.cache.get_many(key, list(text_of))) if self.cache is not None else {}
        missing = sorted((digest for digest in text_of if digest not in known), key=lambda d: len(text_of[d]))
        for start in range(0, len(missing), TEXTS_PER_WRITE):
            if self.progress:
                self.progress(start, len(missing))
            chunk = missing[start : start + TEXTS_PER_WRITE]
            texts_read = [text_of[digest][:MAX_CHARACTERS].encode(errors="replace").decode() for digest in chunk]
            vectors = _load(self.name, self.layers)(texts_read)
            fresh = {digest: row.tobytes() for digest, row in zip(chunk, vectors, strict=True)}
            if self.cache is not None:
                self.cache.put_many(key, fresh)
            known |= fresh
        if missing and self.progress:
            self.progress(len(missing), len(missing))
        joined = b"".join(known[digest] for digest in digests)
        return np.frombuffer(joined, np.float16).reshape(len(texts), 1 + len(DEPTHS), -1)


def text_digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()


def unit_rows(vectors: Vectors) -> Vectors:
    """Scale the last axis to length one, leaving zero vectors as they are."""
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)


def load_pretrained(name: str, load: Callable[..., Loaded]) -> Loaded:
    """Call `load(name, local_files_only=...)`, and reach for the network only if the model is not here yet."""
    from transformers.utils import logging

    # Progress is for downloads, and a pretraining head that goes unused is no cause for a warning.
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    # The libraries signal a missing or broken model with a dozen unrelated exception types.
    try:
        return load(name, local_files_only=True)
    except Exception as error:
        if Path(name).is_dir() or Path(name).is_absolute():
            raise _unavailable(name, error) from error
    print(f"Downloading the model {name}. This happens once.", file=sys.stderr, flush=True)
    logging.enable_progress_bar()
    try:
        return load(name, local_files_only=False)
    except Exception as error:
        raise _unavailable(name, error) from error


def length_sorted_batches(lengths: Sequence[int] | Ints, tokens_per_batch: int = TOKENS_PER_BATCH) -> Iterator[Ints]:
    """Row numbers in batches of similar length, so that little is spent on padding."""
    order = np.argsort(lengths, kind="stable")
    start = 0
    for end, row in enumerate(order):
        if end > start and (end + 1 - start) * lengths[row] > tokens_per_batch:
            yield order[start:end]
            start = end
    if len(order):
        yield order[start:]


def _unavailable(name: str, error: Exception) -> EncoderUnavailable:
    reason = str(error).strip().partition("\n")[0]
    return EncoderUnavailable(
        gettext(
            "The model %(name)s could not be loaded: %(reason)s "
            "Check the connection to the Hugging Face hub, or name a folder that holds the model."
        )
        % {"name": name, "reason": reason}
    )


@cache
def _load(name: str, layers: int | None) -> Callable[[list[str]], NDArray[np.float16]]:
    if not name:
        raise EncoderUnavailable(gettext("No encoder is set. Name one in PEERLIGHT_ENCODER."))
    from sentence_transformers import SentenceTransformer

    config = {"num_hidden_layers": layers} if layers else None
    model = load_pretrained(name, partial(SentenceTransformer, config_kwargs=config)).eval()
    if not hasattr(model[0], "auto_model"):
        return partial(_embed_words, model)
    model[0].auto_model.config.output_hidden_states = True
    return partial(_embed, model)


def _embed_words(model: Any, texts: list[str]) -> NDArray[np.float16]:
    """Word-vector models such as GloVe have no layers."""
    plain = model.encode(texts, show_progress_bar=False)
    return np.repeat(plain[:, None], 1 + len(DEPTHS), axis=1).astype(np.float16)


def _embed(model: Any, texts: list[str]) -> NDArray[np.float16]:
    import torch

    ids = model.tokenizer(texts, truncation=True, max_length=min(MAX_TOKENS, model.max_seq_length))["input_ids"]
    batches, pooled = list(length_sorted_batches(list(map(len, ids)))), []
    with torch.inference_mode():
        for rows in batches:
            padded = model.tokenizer.pad({"input_ids": [ids[row] for row in rows]}, return_tensors="pt")
            output = model(dict(padded.to(model.device)))
            layers, mask = output["all_layer_embeddings"], padded["attention_mask"]
            chosen = (layers[round(depth * (len(layers) - 1))] for depth in DEPTHS)
            means = [(layer * mask[:, :, None]).sum(1) / mask.sum(1, keepdim=True) for layer in chosen]
            pooled.append(torch.stack([output["sentence_embedding"], *means], dim=1).half().cpu().numpy())
    return np.concatenate(pooled)[np.argsort(np.concatenate(batches))]
