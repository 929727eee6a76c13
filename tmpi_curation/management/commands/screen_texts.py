from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from peerlight.commands import PeerlightCommand
from peerlight.conf import options as site
from peerlight.formats.vote_sets import VoteSet
from tmpi_curation.text.screening.screen import Screen


class Command(PeerlightCommand):
    help = "Say which texts of a vote set peers would be shown, and why the others are withheld."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("set", type=Path, help="a folder with texts.csv and, if there is one, topics.csv")
        parser.add_argument("--encoder", default=site.ENCODER, help="a sentence encoder, by name or folder")
        parser.add_argument("--rules-only", action="store_true", help="use no encoder: faster, but catches less")

    def handle(self, *args: object, **options: Any) -> None:
        votes = VoteSet(options["set"])
        screen = Screen(self.encoder(options["encoder"]) if options["encoder"] and not options["rules_only"] else None)
        self.doing(f"Screening {len(votes.texts):,} texts")
        reasons = screen.check_set(votes)
        for note in screen.notes:
            self.tell(note)
        self.write_csv(
            ["topic", "id", "verdict", "reason"],
            (
                [text.topic, text.id, "withheld" if reason else "shown", reason or ""]
                for text, reason in zip(votes.texts, reasons, strict=True)
            ),
        )
