"""Fine-tuning, as in the paper's 4.4: squared error on a dense layer over [CLS]."""

import json
import math
import time
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from typing import Self

import numpy as np
import safetensors.torch
import torch

from peerlight.formats.vote_sets import Topic
from peerlight.formats.wording import gettext
from peerlight.ml.arrays import Floats
from peerlight.ml.encoder import length_sorted_batches
from peerlight.ml.vector_cache import SqliteCache
from tmpi_curation.text.bert.network import Regressor, Tokens
from tmpi_curation.text.corpus import Corpus, Labels
from tmpi_curation.text.model import Resources, TextModel, training_targets

WARM_UP = 0.1


@dataclass(frozen=True)
class Recipe:
    trained_layers: int | None
    epochs: int
    learning_rate: float
    batch_size: int = 16


GPU_RECIPE = Recipe(trained_layers=None, epochs=3, learning_rate=2e-5)
CPU_RECIPE = Recipe(trained_layers=2, epochs=2, learning_rate=1e-4)


class Bert(TextModel):
    """Reads the explanation alone."""

    name = "bert"

    def __init__(self, resources: Resources | None = None, recipe: Recipe | None = None) -> None:
        super().__init__(resources)
        self.recipe = recipe or (GPU_RECIPE if torch.cuda.is_available() else CPU_RECIPE)
        self._notes: list[str] = []

    def context(self, topic: Topic) -> str:
        """What stands before [SEP] and the explanation."""
        return ""

    def fit(self, corpus: Corpus, labels: Labels) -> Self:
        targets = training_targets(corpus, labels)
        corpus, targets = corpus.subset(np.isfinite(targets)), targets[np.isfinite(targets)]
        torch.manual_seed(self.resources.seed)
        self._load_network()
        done = self._train(self._tokenize(corpus), targets)
        self._notes = self._missing_context(corpus)
        if self.network.frozen:
            self._notes.append(
                gettext("Only the top %(count)s layers were trained. A GPU trains them all.")
                % {"count": self.recipe.trained_layers}
            )
        if done < 1:
            self._notes.append(
                gettext("The time budget ended fine-tuning after %(percent).0f%% of its steps.")
                % {"percent": 100 * done}
            )
        return self

    @torch.no_grad()
    def predict(self, corpus: Corpus) -> Floats:
        tokens = self._tokenize(corpus)
        scores = np.empty(len(corpus))
        for rows in length_sorted_batches([len(text.ids) for text in tokens]):
            scores[rows] = self.network([tokens[row] for row in rows]).cpu().numpy()
        return scores

    def dump(self) -> dict[str, bytes]:
        about = {"bert": self.resources.bert, "recipe": asdict(self.recipe), "notes": self._notes}
        weights = {name: value.detach().cpu() for name, value in self.network.trained_parameters().items()}
        return {"about.json": json.dumps(about).encode(), "weights.safetensors": safetensors.torch.save(weights)}

    def restore(self, files: Mapping[str, bytes]) -> None:
        about = json.loads(files["about.json"])
        self.resources = replace(self.resources, bert=about["bert"])
        self.recipe, self._notes = Recipe(**about["recipe"]), about["notes"]
        self._load_network()
        self.network.load_state_dict(safetensors.torch.load(files["weights.safetensors"]), strict=False)

    def notes(self) -> list[str]:
        return self._notes

    def _missing_context(self, corpus: Corpus) -> list[str]:
        return []

    def _load_network(self) -> None:
        states = self.resources.bert_states or SqliteCache()
        self.network = Regressor(self.resources.bert, self.recipe.trained_layers, states)

    def _tokenize(self, corpus: Corpus) -> list[Tokens]:
        contexts = [self.context(topic) for topic in corpus.topics]
        return [self.network.tokenize(text, contexts[t]) for text, t in zip(corpus.texts, corpus.topic_of, strict=True)]

    def _train(self, tokens: list[Tokens], targets: Floats) -> float:
        """Returns the share of the planned steps that the time budget allowed."""
        recipe, budget = self.recipe, self.resources.fine_tuning_seconds
        random = np.random.default_rng(self.resources.seed)
        per_epoch = math.ceil(len(tokens) / recipe.batch_size)
        batches = [b for _ in range(recipe.epochs) for b in np.array_split(random.permutation(len(tokens)), per_epoch)]
        parameters = list(self.network.trained_parameters().values())
        optimiser = torch.optim.AdamW(parameters, fused=True)
        self.network.train()
        started, steps = time.monotonic(), 0
        for rows in batches:
            # The schedule follows whichever runs out first, so a fit that is cut short still ends at a low rate.
            time_used = 0.0 if budget is None else (time.monotonic() - started) / max(budget, 1e-9)
            if (progress := max((steps + 0.5) / len(batches), time_used)) >= 1:
                break
            optimiser.param_groups[0]["lr"] = recipe.learning_rate * min(progress / WARM_UP, 1 - progress)
            predicted = self.network([tokens[row] for row in rows])
            torch.nn.functional.mse_loss(predicted, predicted.new_tensor(targets[rows])).backward()
            torch.nn.utils.clip_grad_norm_(parameters, 1.0)
            optimiser.step()
            optimiser.zero_grad()
            steps += 1
        self.network.eval()
        return steps / len(batches)


class BertQ(Bert):
    """Reads the question, then the explanation."""

    name = "bert_q"

    def context(self, topic: Topic) -> str:
        return topic.prompt

    def _missing_context(self, corpus: Corpus) -> list[str]:
        return (
            []
            if any(topic.prompt for topic in corpus.topics)
            else [gettext("No question has a text, so none was read.")]
        )


class BertA(BertQ):
    """Reads the question and the expert's explanation, then the student's."""

    name = "bert_a"

    def context(self, topic: Topic) -> str:
        # The expert's text goes first, since a pair that is too long loses its end.
        return f"{topic.expert} {topic.prompt}".strip()

    def _missing_context(self, corpus: Corpus) -> list[str]:
        notes = super()._missing_context(corpus)
        if not any(topic.expert for topic in corpus.topics):
            notes.append(gettext("No question has an expert's explanation, so this model is the same as bert_q."))
        return notes
