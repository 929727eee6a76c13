from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from peerlight.commands import PeerlightCommand
from peerlight.conf import options as site
from peerlight.formats.vote_sets import VoteSet
from peerlight.ml.arrays import Floats
from peerlight.ml.encoder import EncoderUnavailable
from tmpi_curation.ranking.loading import load_votes
from tmpi_curation.ranking.methods import DEFAULT_METHOD, METHODS, rank
from tmpi_curation.text.corpus import Corpus
from tmpi_curation.text.model import Resources
from tmpi_curation.text.starter import load_starter


class Command(PeerlightCommand):
    help = "Ranks the explanations of a vote set. Prints CSV: topic, id, score, sd. Higher is more convincing."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("set", type=Path, help="a folder with pairs.csv or reviews.csv, and optionally texts.csv")
        parser.add_argument("--method", choices=METHODS, default=DEFAULT_METHOD)
        parser.add_argument("--preset", choices=["paper"], help="keep only what passes the paper's research filters")
        parser.add_argument("--votes-only", action="store_true", help="use no text prior, and so load no encoder")

    def handle(self, *args: object, **options: Any) -> None:
        vote_set = VoteSet(options["set"])
        loaded = load_votes(vote_set, paper_preset=bool(options["preset"]))
        votes, kept = loaded.votes, loaded.kept
        if options["preset"]:
            self.tell(f"The preset keeps {kept.sum():,} of {votes.size:,} explanations and {len(votes.pairs):,} pairs.")
        uses_text = options["method"] == "choice" and loaded.texts and not options["votes_only"]
        prior = self.text_prior(vote_set) if uses_text else None
        self.doing(f"Ranking {votes.size:,} explanations")
        ranking = rank(votes, options["method"], prior)
        sds = [""] * votes.size if ranking.sd is None else ranking.sd.round(8).tolist()
        rows = zip(loaded.keys, ranking.score.round(8).tolist(), sds, kept.tolist(), strict=True)
        self.write_csv(["topic", "id", "score", "sd"], ((*key, score, sd) for key, score, sd, keep in rows if keep))

    def text_prior(self, vote_set: VoteSet) -> Floats | None:
        """A prediction for each of `vote_set.texts`, in order, from the starter model."""
        try:
            return load_starter(Resources(self.encoder(site.ENCODER))).predict(Corpus.of_vote_set(vote_set))
        except EncoderUnavailable as error:
            self.tell(f"Ranking from votes alone. {error}")
            return None
