"""Fine-tuning speed on bert-base-uncased, against the usual loop: every layer, fp32, padded to 128 tokens."""

import time
from dataclasses import replace

import numpy as np
import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from benchmarks.report import Report
from benchmarks.text.sets import TITLES, public_set
from peerlight.formats.vote_sets import Topic
from peerlight.ml.encoder import load_pretrained
from tmpi_curation.text.bert.models import CPU_RECIPE, Bert, Recipe
from tmpi_curation.text.bert.network import MAX_TOKENS
from tmpi_curation.text.corpus import Corpus, Labels
from tmpi_curation.text.model import DEFAULT_BERT

TEXTS = 48


def run(report: Report) -> None:
    report.progress("Timing fine-tuning")
    random = np.random.default_rng(0)
    public = [text for name in TITLES for text in public_set(name).corpus.texts]
    texts = [public[row] for row in random.choice(len(public), TEXTS, replace=False)]
    corpus, labels = Corpus.of(texts, [Topic("")] * TEXTS), Labels(random.normal(size=TEXTS))
    # With fixed padding every batch costs the same, so one is enough.
    plain = _plain_rate(texts[: CPU_RECIPE.batch_size])
    packed = _our_rate(corpus, labels, replace(CPU_RECIPE, trained_layers=None, epochs=1))
    default = _our_rate(corpus, labels, CPU_RECIPE)
    rates = {"Plain": plain, "Packed, every layer trained": packed, "Packed, top two layers (the default)": default}
    report.table(
        f"Fine-tuning on {TEXTS} texts drawn from the three sets. Ours includes loading the model.",
        ["Loop", "Texts a CPU second", "Against plain"],
        [[name, f"{rate:.1f}", f"{rate / plain:.1f}x"] for name, rate in rates.items()],
    )
    report.check("Fine-tuning speed against plain fp32", f"{default / plain:.1f}x", "5x", default >= 5 * plain)


def _plain_rate(texts: list[str]) -> float:
    tokenizer = load_pretrained(DEFAULT_BERT, AutoTokenizer.from_pretrained)
    model = AutoModelForSequenceClassification.from_pretrained(DEFAULT_BERT, num_labels=1).train()
    optimiser = torch.optim.AdamW(model.parameters())
    started = time.process_time()
    batch = tokenizer(texts, padding="max_length", truncation=True, max_length=MAX_TOKENS, return_tensors="pt")
    model(**batch, labels=torch.zeros(len(texts))).loss.backward()
    optimiser.step()
    return len(texts) / (time.process_time() - started)


def _our_rate(corpus: Corpus, labels: Labels, recipe: Recipe) -> float:
    started = time.process_time()
    Bert(recipe=recipe).fit(corpus, labels)
    return recipe.epochs * len(corpus) / (time.process_time() - started)
