from argparse import ArgumentParser
from pathlib import Path

from highlights.model.catalogue import DEFAULT, MODELS, WITH_HIGHLIGHTS, predict
from highlights.model.from_set import read_answers
from peerlight.commands import PeerlightCommand
from peerlight.formats.answer_sets import AnswerSet
from peerlight.ml.encoder import DEFAULT_ENCODER


class Command(PeerlightCommand):
    help = "Predict each response whose `correct` is empty, from a fit on the rest. Writes CSV: student,question,p."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("folder", metavar="SET", type=Path, help="an answer set")
        parser.add_argument("--encoder", default=DEFAULT_ENCODER, help="a sentence encoder, by name or folder")
        parser.add_argument("--model", choices=MODELS, default=DEFAULT, help="default: %(default)s")
        parser.add_argument("--intervals", action="store_true", help="add low and high, a 90%% interval for p")

    def handle(self, *args: object, folder: Path, encoder: str, model: str, intervals: bool, **options: object) -> None:
        answer_set = AnswerSet(folder)
        answers = read_answers(answer_set, self.encoder(encoder) if model in WITH_HIGHLIGHTS else None)
        if answers.known.all():
            self.tell("Nothing to predict: no response has an empty `correct`.")
        elif not answers.known.any():
            self.tell("No response has a `correct` to learn from, so these predictions say nothing.")
        prediction = predict(answers, model)
        columns = prediction._fields if intervals else ("p",)
        values = zip(*(getattr(prediction, column)[~answers.known].tolist() for column in columns), strict=True)
        asked = (response for response in answer_set.responses if response.correct is None)
        self.write_csv(
            ["student", "question", *columns],
            (
                [response.student, response.question, *(f"{value:.6f}" for value in row)]
                for response, row in zip(asked, values, strict=True)
            ),
        )
