from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from peerlight.formats.tables import require_table
from peerlight.formats.vote_sets import VoteSet
from tmpi_curation.management.text_command import TextCommand
from tmpi_curation.text.corpus import Corpus
from tmpi_curation.text.soundness.judge import Judge


class Command(TextCommand):
    help = "Judges the texts of a vote set against each topic's expert text. Prints CSV: topic, id, soundness."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("set", type=Path, help="a folder with texts.csv, and topics.csv with a column named expert")
        self.add_encoder_argument(parser)
        self.add_entailment_argument(parser)
        parser.add_argument("--quick", action="store_true", help="use the encoder alone: faster, but less exact")

    def handle(self, *args: object, **options: Any) -> None:
        vote_set = VoteSet(options["set"])
        corpus = Corpus.of_vote_set(vote_set)
        topics_file = require_table(vote_set.folder, "topics.csv")
        if bare := [topic.name for topic in corpus.topics if not topic.expert.strip()]:
            self.tell(
                f"{topics_file} has no expert text for {len(bare):,} of {len(corpus.topics):,} topics, such as "
                f"{bare[0]!r}. Their texts are judged by their agreement with each other, which is less exact."
            )
        name = "" if options["quick"] else options["entailment_model"]
        judge = Judge(self.encoder(options["encoder"]), self.entailment(name) if name else None)
        values = judge.soundness_in(corpus).round(6).tolist()
        rows = ([text.topic, text.id, value] for text, value in zip(vote_set.texts, values, strict=True))
        self.write_csv(["topic", "id", "soundness"], rows)
