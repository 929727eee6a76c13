from argparse import ArgumentParser
from functools import partial
from math import isnan
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError

from peerlight.formats.vote_sets import VoteSet
from tmpi_curation.management.text_command import TextCommand
from tmpi_curation.text import registry
from tmpi_curation.text.corpus import Corpus
from tmpi_curation.text.evaluation import cross_validate, topic_folds
from tmpi_curation.text.labels import labels_from_vote_set


class Command(TextCommand):
    help = "Compares text models on held-out topics of a vote set. Prints CSV: model, pearson, pair_accuracy, topics."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("set", type=Path, help="a folder with texts.csv, and pairs.csv or reviews.csv")
        parser.add_argument("--model", type=str.lower, choices=registry.MODELS, action="append", help="may be repeated")
        parser.add_argument("--folds", type=int, default=5, help="0 leaves out one at a time, as the paper does")
        parser.add_argument("--by-group", action="store_true", help="hold out the topics of a group together")
        self.add_training_arguments(parser)

    def handle(self, *args: object, **options: Any) -> None:
        if options["folds"] < 0 or options["folds"] == 1:
            raise CommandError("--folds must be at least 2, or 0 to leave out one at a time.")
        vote_set, resources = VoteSet(options["set"]), self.resources(options)
        corpus, labels = Corpus.of_vote_set(vote_set), labels_from_vote_set(vote_set, options["target"])
        folds = topic_folds(corpus, options["folds"] or None, by_group=options["by_group"])
        rows = []
        for name in options["model"] or ["length", registry.DEFAULT_MODEL]:
            self.tell(f"Fitting {name} on {len(folds)} folds.")
            result = cross_validate(partial(registry.create, name, resources), corpus, labels, folds)
            figures = ["" if isnan(figure) else round(figure, 4) for figure in (result.pearson, result.pair_accuracy)]
            rows.append([name, *figures, len(result.pearson_by_topic)])
        self.write_csv(["model", "pearson", "pair_accuracy", "topics"], rows)
