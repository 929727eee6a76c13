from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError

from peerlight.formats.vote_sets import VoteSet
from tmpi_curation.management.text_command import TextCommand
from tmpi_curation.text import registry
from tmpi_curation.text.corpus import Corpus
from tmpi_curation.text.labels import labels_from_vote_set
from tmpi_curation.text.model import TextModel
from tmpi_curation.text.starter import load_starter


class Command(TextCommand):
    help = "Scores the texts of a vote set from their text alone. Prints CSV: topic, id, score."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("set", type=Path, help="a folder with texts.csv and, if there is one, topics.csv")
        parser.add_argument("--train", type=Path, help="a set with votes to learn from, in place of the starter model")
        parser.add_argument("--model", type=str.lower, choices=registry.MODELS, default=registry.DEFAULT_MODEL)
        self.add_training_arguments(parser)

    def handle(self, *args: object, **options: Any) -> None:
        vote_set = VoteSet(options["set"])
        corpus = Corpus.of_vote_set(vote_set)
        model = self.model(options)
        for note in model.notes():
            self.tell(note)
        scores = model.predict(corpus).round(6).tolist()
        rows = ([text.topic, text.id, score] for text, score in zip(vote_set.texts, scores, strict=True))
        self.write_csv(["topic", "id", "score"], rows)

    def model(self, options: dict[str, Any]) -> TextModel:
        name, resources = options["model"], self.resources(options)
        if options["train"]:
            training = VoteSet(options["train"])
            corpus, labels = Corpus.of_vote_set(training), labels_from_vote_set(training, options["target"])
            self.doing(f"Training on {len(corpus):,} texts")
            return registry.create(name, resources).fit(corpus, labels)
        if name == registry.DEFAULT_MODEL:
            return load_starter(resources)
        if name == "length":
            return registry.create(name)
        raise CommandError(f"The {name} model has to be trained. Add --train with a set that has votes.")
