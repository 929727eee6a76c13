import json
from argparse import ArgumentParser
from pathlib import Path

from highlights.model.evaluation import evaluate
from highlights.model.from_set import read_answers
from peerlight.commands import PeerlightCommand
from peerlight.formats.answer_sets import AnswerSet
from peerlight.ml.encoder import DEFAULT_ENCODER


class Command(PeerlightCommand):
    help = "Cross-validate the comprehension models on an answer set, and say whether highlights help. Writes JSON."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("folder", metavar="SET", type=Path, help="an answer set")
        parser.add_argument("--encoder", default=DEFAULT_ENCODER, help="a sentence encoder, by name or folder")
        parser.add_argument("--quick", action="store_true", help="only the two models that the verdict compares")

    def handle(self, *args: object, folder: Path, encoder: str, quick: bool, **options: object) -> None:
        answers = read_answers(AnswerSet(folder), self.encoder(encoder))
        evaluation = evaluate(
            answers, quick=quick, progress=lambda done, total: self.tell(f"Cross-validated {done} of {total}")
        )
        self.stdout.write(json.dumps(evaluation, indent=2, allow_nan=False))
