import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from peerlight.commands import PeerlightCommand
from peerlight.courses.library.duplicates import marks_of
from peerlight.courses.library.naming import course_called
from peerlight.courses.library.transfer import add_new, store_images
from peerlight.formats.banks.from_markdown import to_text
from peerlight.formats.banks.model import Bank, Origin, QuestionDraft, Remark
from peerlight.formats.banks.recognition import read_path


class Command(PeerlightCommand):
    help = "Read questions from Word, plain text, a spreadsheet, or the export of an LMS or of Peerlight."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="a file, a zip or an unzipped folder")
        target = parser.add_mutually_exclusive_group(required=True)
        target.add_argument("--dry-run", action="store_true", help="print what was found, as JSON")
        target.add_argument("--course", help="the title or id of the course to add them to; a new title makes one")

    def handle(self, *args: str, **options: Any) -> None:
        bank = read_path(options["file"])
        if options["dry_run"]:
            self.stdout.write(json.dumps(_summary(bank), indent=2))
            return
        self.prepare_database()
        course = course_called(options["course"], may_create=True)
        store_images(course, bank)
        added = len(add_new(course, bank.questions, marks=marks_of(course, bank)))
        for heading, remarks in (("Skipped", bank.skipped), ("Check", bank.warnings)):
            for remark in map(_remark, remarks):
                self.tell(f"{heading} {remark['where']}: {remark['reason']}")
        self.stdout.write(
            f"Added: {added}. Already there: {len(bank.questions) - added}. Skipped: {len(bank.skipped)}."
        )


def _summary(bank: Bank) -> dict[str, object]:
    return {
        "format": bank.format,
        "questions": list(map(_question, bank.questions, bank.origins)),
        "skipped": [_remark(remark) for remark in bank.skipped],
        "warnings": [_remark(remark) for remark in bank.warnings],
    }


def _question(question: QuestionDraft, origin: Origin) -> dict[str, object]:
    choices = [] if question.is_open else question.choices
    return {
        "stem": to_text(question.stem),
        "choices": [{"text": to_text(choice.text), "correct": choice.is_correct} for choice in choices],
        "explanation": to_text(question.expert_explanation),
        "tags": question.tags,
        "shuffled": bool(origin.unshuffled),
    }


def _remark(remark: Remark) -> dict[str, str]:
    return {"where": remark.where, "reason": f"{remark.reason} ({remark.detail})" if remark.detail else remark.reason}
