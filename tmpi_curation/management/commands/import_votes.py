from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.db import transaction

from peerlight.commands import PeerlightCommand
from peerlight.courses.library.naming import course_called
from peerlight.courses.models import Course
from peerlight.formats.vote_sets import VoteSet
from tmpi_curation.vote_sets.importing import import_vote_set


class Command(PeerlightCommand):
    help = "Loads a vote set into a course, for reports and training."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("set", type=Path, help="a folder with texts.csv, and pairs.csv or reviews.csv")
        parser.add_argument("--course", required=True, help="its title; it is made if there is none")
        parser.add_argument(
            "--discipline", choices=Course.Discipline.values, help="text models are trained for each one"
        )

    def handle(self, *args: object, **options: Any) -> None:
        self.prepare_database()
        with transaction.atomic():
            course = course_called(options["course"], may_create=True)
            if options["discipline"]:
                course.discipline = options["discipline"]
                course.save(update_fields=["discipline"])
            self.doing("Storing the texts and votes")
            done = import_vote_set(VoteSet(options["set"]), course)
        self.stdout.write(
            f"Imported {done.questions} questions, {done.explanations} explanations and {done.votes} votes."
        )
        if done.already_there:
            self.stdout.write(f"{done.already_there} questions were there already, and are unchanged.")
        self.tell(f"The site's worker will rank them. An admin finds the reports in the course {course.title!r}.")
