"""A cross-encoder that reads two texts together, and says whether the first implies or denies the second.

Importing this module is cheap: torch is loaded only when a pair is met that the cache does not hold.
"""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

from peerlight.formats.wording import gettext
from peerlight.ml.arrays import Floats
from peerlight.ml.encoder import (
    MAX_CHARACTERS,
    MAX_TOKENS,
    EncoderUnavailable,
    length_sorted_batches,
    load_pretrained,
    text_digest,
)
from peerlight.ml.vector_cache import VectorCache

DEFAULT_ENTAILMENT_MODEL = "cross-encoder/nli-deberta-v3-base"
# The shipped weights of the soundness model were fitted to this revision's states.
REVISION = "6c749ce3425cd33b46d187e45b92bbf96ee12ec7"
LABELS = ["contradiction", "entailment", "neutral"]
WIDTH, DEPTH = 768, 12
# Here the second text's tokens have taken in the first, and are not yet reduced to a verdict.
LAYER = 9
# Part of every cache key. Change it with anything that changes what is stored for a pair.
LAYOUT = 1
PAIRS_PER_WRITE = 96

Pair = tuple[str, str]


class Inferences(NamedTuple):
    """A row for each pair."""

    logits: Floats  # in the order of LABELS
    states: Floats  # the mean of the second text's tokens at LAYER

    @property
    def denies(self) -> Floats:
        return softmax(self.logits, axis=1)[:, 0]

    @property
    def implies(self) -> Floats:
        return softmax(self.logits, axis=1)[:, 1]


@dataclass(frozen=True)
class Entailment:
    """`name` is the default model's, or a folder or mirror that holds that model."""

    name: str = DEFAULT_ENTAILMENT_MODEL
    cache: VectorCache | None = None
    # Told how many of the pairs that are new to the cache are done, and how many there are.
    progress: Callable[[int, int], None] | None = field(default=None, compare=False)

    def load(self) -> None:
        """Download the model if need be. Raises EncoderUnavailable."""
        _load(self.name)

    def read(self, pairs: Sequence[Pair]) -> Inferences:
        key = f"{self.name}#{LAYOUT}"
        digests = [text_digest(json.dumps(pair)) for pair in pairs]
        pair_of = dict(zip(digests, pairs, strict=True))
        known = dict(self.cache.get_many(key, list(pair_of))) if self.cache is not None else {}
        missing = sorted((each for each in pair_of if each not in known), key=lambda d: len("".join(pair_of[d])))
        for start in range(0, len(missing), PAIRS_PER_WRITE):
            if self.progress:
                self.progress(start, len(missing))
            chunk = missing[start : start + PAIRS_PER_WRITE]
            rows = _load(self.name)([pair_of[digest] for digest in chunk])
            fresh = {digest: row.tobytes() for digest, row in zip(chunk, rows, strict=True)}
            if self.cache is not None:
                self.cache.put_many(key, fresh)
            known |= fresh
        stored = np.frombuffer(b"".join(known[digest] for digest in digests), np.float16)
        table = stored.reshape(len(pairs), len(LABELS) + WIDTH).astype(np.float64)
        return Inferences(table[:, : len(LABELS)], table[:, len(LABELS) :])


@cache
def _load(name: str) -> Callable[[list[Pair]], NDArray[np.float16]]:
    import torch
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    revision = REVISION if name == DEFAULT_ENTAILMENT_MODEL else None
    model = load_pretrained(name, partial(AutoModelForSequenceClassification.from_pretrained, revision=revision))
    labels = [label for _, label in sorted(model.config.id2label.items())]
    if (labels, model.config.hidden_size, model.config.num_hidden_layers) != (LABELS, WIDTH, DEPTH):
        raise EncoderUnavailable(
            gettext("%(name)s is not a copy of %(wanted)s, which is the model that soundness was fitted to.")
            % {"name": name, "wanted": DEFAULT_ENTAILMENT_MODEL}
        )
    tokenizer = load_pretrained(name, partial(AutoTokenizer.from_pretrained, revision=revision))
    # Three times as fast where the processor has the instructions, and far slower where it has not.
    instructions: Mapping[str, object] = getattr(torch.cpu, "get_capabilities", dict)()
    dtype = torch.bfloat16 if instructions.get("avx512_bf16") else torch.float32
    return partial(_read, model.to(dtype).eval(), tokenizer)


def _read(model: Any, tokenizer: Any, pairs: list[Pair]) -> NDArray[np.float16]:
    import torch

    sides = (
        [text[:MAX_CHARACTERS].encode(errors="replace").decode() for text in side] for side in zip(*pairs, strict=True)
    )
    tokens = tokenizer(*sides, truncation=True, max_length=MAX_TOKENS, return_token_type_ids=True)
    batches, found = list(length_sorted_batches(list(map(len, tokens["input_ids"])))), []
    with torch.inference_mode():
        for rows in batches:
            padded = tokenizer.pad({name: [tokens[name][row] for row in rows] for name in tokens}, return_tensors="pt")
            output = model(**padded, output_hidden_states=True)
            second = (padded["token_type_ids"] * padded["attention_mask"])[:, :, None]
            states = (output.hidden_states[LAYER].float() * second).sum(1) / second.sum(1).clamp(min=1)
            found.append(torch.cat([output.logits.float(), states], dim=1).half().numpy())
    return np.concatenate(found)[np.argsort(np.concatenate(batches))]
