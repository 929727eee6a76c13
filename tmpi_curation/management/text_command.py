"""What the commands that use text models share."""

from argparse import ArgumentParser
from typing import Any

from peerlight.commands import PeerlightCommand
from peerlight.conf import options as site
from peerlight.ml.entailment import Entailment
from peerlight.ml.vector_cache import SqliteCache
from tmpi_curation.text.labels import DEFAULT_TARGET, TARGETS
from tmpi_curation.text.model import DEFAULT_BERT, DEFAULT_STYLE_ENCODER, Resources


class TextCommand(PeerlightCommand):
    def add_encoder_argument(self, parser: ArgumentParser) -> None:
        parser.add_argument("--encoder", default=site.ENCODER, help="a sentence encoder, by name or folder")

    def add_training_arguments(self, parser: ArgumentParser) -> None:
        self.add_encoder_argument(parser)
        parser.add_argument("--style-encoder", default=DEFAULT_STYLE_ENCODER, help='"" for none: faster')
        parser.add_argument("--target", choices=TARGETS, default=DEFAULT_TARGET, help="the score to learn")
        parser.add_argument("--bert", default=DEFAULT_BERT, help="the model to fine-tune, by name or folder")
        parser.add_argument("--seconds", type=float, help="a time budget for each fine-tuning")

    def add_entailment_argument(self, parser: ArgumentParser) -> None:
        parser.add_argument("--entailment-model", default=site.ENTAILMENT_MODEL, help="by name or folder")

    def entailment(self, name: str) -> Entailment:
        def count(done: int, total: int) -> None:
            self.doing(f"Compared {done:,} of {total:,} texts with the expert's" if done else f"Reading with {name}")

        return Entailment(name, SqliteCache(), progress=count)

    def resources(self, options: dict[str, Any]) -> Resources:
        """The caches are temporary: they spare one run from embedding a text twice."""
        return Resources(
            self.encoder(options["encoder"]),
            style_encoder=options.get("style_encoder", ""),
            bert=options.get("bert", DEFAULT_BERT),
            fine_tuning_seconds=options.get("seconds"),
            bert_states=SqliteCache(),
        )
