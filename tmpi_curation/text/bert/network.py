"""BERT with a regression layer on [CLS], arranged so that no arithmetic is wasted.

Three things make it quick on a CPU. A batch's tokens are packed end to end, so padding costs nothing outside attention.
The last layer is computed for [CLS] alone. The lower layers may be frozen, and their output kept between epochs.
"""

import hashlib
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoModel, AutoTokenizer

from peerlight.ml.encoder import MAX_CHARACTERS, EncoderUnavailable, load_pretrained
from peerlight.ml.vector_cache import VectorCache

MAX_TOKENS = 128
FAMILIES = ("bert", "roberta", "xlm-roberta", "camembert")


class Tokens(NamedTuple):
    ids: list[int]
    segments: list[int]

    @property
    def digest(self) -> str:
        return hashlib.sha256(repr(self).encode()).hexdigest()


class Regressor(nn.Module):
    def __init__(self, name: str, trained_layers: int | None, states: VectorCache) -> None:
        """`trained_layers=None` trains everything, embeddings included."""
        super().__init__()
        self.tokenizer = load_pretrained(name, AutoTokenizer.from_pretrained)
        self.bert = load_pretrained(name, AutoModel.from_pretrained).float()
        if self.bert.config.model_type not in FAMILIES:
            raise EncoderUnavailable(f"{name} cannot be fine-tuned: its type must be one of {', '.join(FAMILIES)}.")
        self.bert.pooler = None
        self.head = nn.Linear(self.bert.config.hidden_size, 1)
        nn.init.normal_(self.head.weight, std=0.01)
        nn.init.zeros_(self.head.bias)
        layers = self.bert.encoder.layer
        self.frozen = max(len(layers) - (trained_layers or len(layers)), 0)
        if self.frozen:
            self.bert.embeddings.requires_grad_(False)
            layers[: self.frozen].requires_grad_(False)
        self.states, self.states_key = states, f"{name}#layer{self.frozen}"
        self.to("cuda" if torch.cuda.is_available() else "cpu").eval()

    def trained_parameters(self) -> dict[str, Tensor]:
        return {name: value for name, value in self.named_parameters() if value.requires_grad}

    def train(self, mode: bool = True) -> "Regressor":
        """Frozen layers never use dropout, or their output could not be kept."""
        super().train(mode)
        if self.frozen:
            self.bert.embeddings.eval()
            self.bert.encoder.layer[: self.frozen].eval()
        return self

    def tokenize(self, text: str, context: str = "") -> Tokens:
        pair = [part[:MAX_CHARACTERS] for part in ([context, text] if context else [text])]
        encoded = self.tokenizer(*pair, truncation=True, max_length=MAX_TOKENS)
        return Tokens(encoded["input_ids"], encoded.get("token_type_ids") or [0] * len(encoded["input_ids"]))

    def forward(self, batch: Sequence[Tokens]) -> Tensor:
        mask = self._mask(batch)
        hidden = self._frozen_output(batch) if self.frozen else self._embed(batch)
        *middle, last = self.bert.encoder.layer[self.frozen :]
        for layer in middle:
            hidden = _run_layer(layer, hidden, mask)
        return self.head(_run_layer(last, hidden, mask, first_only=True))[:, 0]

    def _pad(self, rows: Sequence[list[int]], value: int = 0) -> Tensor:
        padded = pad_sequence([torch.tensor(row) for row in rows], batch_first=True, padding_value=value)
        return padded.to(self.head.weight.device)

    def _mask(self, batch: Sequence[Tokens]) -> Tensor:
        return self._pad([[1] * len(tokens.ids) for tokens in batch]).bool()

    def _embed(self, batch: Sequence[Tokens]) -> Tensor:
        ids = self._pad([tokens.ids for tokens in batch], self.tokenizer.pad_token_id)
        segments = self._pad([tokens.segments for tokens in batch])
        return self.bert.embeddings(input_ids=ids, token_type_ids=segments)[self._mask(batch)]

    @torch.no_grad()
    def _frozen_output(self, batch: Sequence[Tokens]) -> Tensor:
        digests = [tokens.digest for tokens in batch]
        known = dict(self.states.get_many(self.states_key, digests))
        if missing := [tokens for tokens, digest in zip(batch, digests, strict=True) if digest not in known]:
            hidden, mask = self._embed(missing), self._mask(missing)
            for layer in self.bert.encoder.layer[: self.frozen]:
                hidden = _run_layer(layer, hidden, mask)
            parts = hidden.half().cpu().split([len(tokens.ids) for tokens in missing])
            fresh = {tokens.digest: part.numpy().tobytes() for tokens, part in zip(missing, parts, strict=True)}
            self.states.put_many(self.states_key, fresh)
            known |= fresh
        packed = np.frombuffer(b"".join(known[digest] for digest in digests), np.float16).astype(np.float32)
        return torch.from_numpy(packed).view(-1, self.head.in_features).to(self.head.weight.device)


def _run_layer(layer: Any, hidden: Tensor, mask: Tensor, *, first_only: bool = False) -> Tensor:
    """One transformer layer on packed tokens. `mask` (texts, longest) says where they would lie if padded."""
    attention = layer.attention.self
    asking, asking_mask = hidden, mask
    if first_only:
        lengths = mask.sum(1)
        asking, asking_mask = hidden[lengths.cumsum(0) - lengths], mask[:, :1]

    def heads(packed: Tensor, where: Tensor) -> Tensor:
        padded = packed.new_zeros(*where.shape, packed.shape[1])
        padded[where] = packed
        return padded.unflatten(2, (attention.num_attention_heads, -1)).transpose(1, 2)

    attended = nn.functional.scaled_dot_product_attention(
        heads(attention.query(asking), asking_mask),
        heads(attention.key(hidden), mask),
        heads(attention.value(hidden), mask),
        attn_mask=mask[:, None, None],
    )
    mixed = layer.attention.output(attended.transpose(1, 2).flatten(2)[asking_mask], asking)
    return layer.output(layer.intermediate(mixed), mixed)
