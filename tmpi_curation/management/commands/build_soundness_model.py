from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError

from peerlight.formats.vote_sets import VoteSet
from peerlight.ml.entailment import DEFAULT_ENTAILMENT_MODEL
from tmpi_curation.management.text_command import TextCommand
from tmpi_curation.text.soundness.fitting import fit_heads, marked_answers
from tmpi_curation.text.soundness.heads import WEIGHTS_FILE


class Command(TextCommand):
    help = "Rebuilds the weights of the soundness model that ship with Peerlight."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("set", type=Path, help="a folder with topics.csv, texts.csv and labels.csv")
        parser.add_argument("--output", type=Path, default=WEIGHTS_FILE, help="by default, the shipped file")
        self.add_encoder_argument(parser)
        self.add_entailment_argument(parser)

    def handle(self, *args: object, **options: Any) -> None:
        corpus, is_sound = marked_answers(VoteSet(options["set"]))
        self.tell(f"Fitting on {len(corpus):,} texts in {len(corpus.topics):,} topics.")
        entailment = self.entailment(options["entailment_model"] or DEFAULT_ENTAILMENT_MODEL)
        stored = fit_heads(corpus, is_sound, self.encoder(options["encoder"]), entailment).to_bytes()
        try:
            options["output"].write_bytes(stored)
        except OSError as error:
            raise CommandError(f"{options['output']} could not be written: {error.strerror}.") from error
        self.tell(f"Wrote {len(stored):,} bytes to {options['output']}.")
