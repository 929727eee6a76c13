from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError

from peerlight.formats.vote_sets import VoteSet
from tmpi_curation.management.text_command import TextCommand
from tmpi_curation.text import registry
from tmpi_curation.text.corpus import Corpus, join
from tmpi_curation.text.labels import labels_from_vote_set
from tmpi_curation.text.starter import STARTER_FILE
from tmpi_curation.text.starter.model import Starter


class Command(TextCommand):
    help = "Rebuilds the starter model that ships with Peerlight."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("sets", type=Path, nargs="+", help="a vote set for each kind of writing, classroom first")
        parser.add_argument("--output", type=Path, default=STARTER_FILE, help="by default, the shipped file")
        self.add_encoder_argument(parser)

    def handle(self, *args: object, **options: Any) -> None:
        sets = [VoteSet(folder) for folder in options["sets"]]
        corpus, labels = join([(Corpus.of_vote_set(votes), labels_from_vote_set(votes)) for votes in sets])
        self.tell(f"Fitting on {len(corpus):,} texts in {len(corpus.topics):,} topics.")
        stored = registry.to_bytes(Starter(self.resources(options)).fit(corpus, labels))
        try:
            options["output"].write_bytes(stored)
        except OSError as error:
            raise CommandError(f"{options['output']} could not be written: {error.strerror}.") from error
        self.tell(f"Wrote {len(stored):,} bytes to {options['output']}.")
