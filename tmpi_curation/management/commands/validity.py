import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from peerlight.commands import PeerlightCommand
from peerlight.formats.errors import InputError
from peerlight.formats.vote_sets import VoteSet
from tmpi_curation.ranking.loading import load_votes
from tmpi_curation.ranking.methods import METHODS
from tmpi_curation.ranking.validity import Correlations, Estimate, external_validity, internal_validity


class Command(PeerlightCommand):
    help = (
        "Compares the ranking methods on a vote set. External: mean correlation with reference scores. "
        "Internal: share of one half's pairs predicted from the other half. Prints CSV."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("set", type=Path, help="a folder with pairs.csv or reviews.csv, and optionally texts.csv")
        parser.add_argument("--method", action="append", choices=METHODS, help="may be repeated; by default, all")
        parser.add_argument("--preset", choices=["paper"], help="keep only what passes the paper's research filters")
        parser.add_argument("--seed", type=int, default=0, help="for the split into halves")
        parser.add_argument("--json", action="store_true", help="print JSON, with each topic's correlation")
        parser.add_argument("--plot", type=Path, metavar="FILE.svg")

    def handle(self, *args: object, **options: Any) -> None:
        if options["plot"] and options["plot"].suffix.lower() != ".svg":
            raise InputError("the plot is SVG, so its name must end in .svg.", options["plot"])
        loaded = load_votes(VoteSet(options["set"]), paper_preset=bool(options["preset"]))
        methods = dict.fromkeys(options["method"] or METHODS)
        self.doing("Comparing with the reference scores")
        external = external_validity(loaded.votes, loaded.reference, loaded.words, methods)
        self.doing("Predicting each half of the voters from the other")
        internal = internal_validity(loaded.votes, loaded.words, methods, seed=abs(options["seed"]))
        if not external:
            self.tell("No external check: it needs reference scores in texts.csv, for explanations with votes.")
        if not internal:
            self.tell("No internal check: no pair has both its explanations compared by the other half of the voters.")
        if options["plot"] and (external or internal):
            _plot(options["plot"], internal, external)
        if options["json"]:
            self.stdout.write(json.dumps({"external": external, "internal": internal}))
        else:
            rows = [*(_row("external", row) for row in external), *(_row("internal", row) for row in internal)]
            self.write_csv(["check", "method", "subset", "value", "margin", "count"], rows)


def _row(check: str, estimate: Estimate) -> list[object]:
    margin = "" if estimate["margin"] is None else f"{estimate['margin']:.4f}"
    return [check, estimate["method"], estimate["subset"], f"{estimate['value']:.4f}", margin, estimate["count"]]


def _plot(path: Path, internal: list[Estimate], external: list[Correlations]) -> None:
    from tmpi_curation.ranking.plots import validity_svg  # matplotlib takes a second to import

    try:
        path.write_text(validity_svg(internal, external), encoding="utf-8")
    except OSError as error:
        raise InputError(f"cannot be written ({error.strerror}).", path) from error
