from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from peerlight.commands import PeerlightCommand
from peerlight.courses.library.naming import course_called
from peerlight.courses.library.transfer import bank_of
from peerlight.courses.questions.searching import search
from peerlight.formats.banks.exporting import FORMATS
from peerlight.formats.errors import InputError


class Command(PeerlightCommand):
    help = "Write a course's current questions to a file."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="it must not exist yet")
        parser.add_argument("--course", required=True, help="its title or id")
        parser.add_argument("--format", choices=list(FORMATS), default="peerlight")
        parser.add_argument("--tag", default="", help="only questions with this tag")

    def handle(self, *args: str, **options: Any) -> None:
        self.prepare_database()
        course = course_called(options["course"])
        bank = bank_of(course, search(course.questions.filter(is_archived=False), tag=options["tag"]))
        content = FORMATS[options["format"]].write(bank)
        try:
            with options["file"].open("xb") as file:
                file.write(content)
        except OSError as error:
            raise InputError(f"This cannot be written ({error.strerror}).", options["file"]) from error
        self.stdout.write(f"Exported: {len(bank.questions)}.")
