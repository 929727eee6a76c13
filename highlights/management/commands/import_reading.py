import json
from argparse import ArgumentParser
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from django.core.management import CommandError

from highlights.anchoring import segment
from highlights.readings.editions import find_namesake
from highlights.readings.importing import new_reading, save_section
from peerlight.commands import PeerlightCommand
from peerlight.courses.library.naming import course_called
from peerlight.formats.documents.model import Document, Question, Section
from peerlight.formats.documents.pdf_model import PdfChoice
from peerlight.formats.documents.recognition import read_path
from peerlight.formats.markup import render_markdown


class Command(PeerlightCommand):
    help = "Read a text, Markdown, HTML, DOCX, PDF or EPUB file, or an OpenStax module or book."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("path", help="a file, a folder or a zip")
        action = parser.add_mutually_exclusive_group(required=True)
        action.add_argument("--dry-run", action="store_true", help="print what was found, as JSON")
        action.add_argument("--course", help="add it to the course with this title, which is made if there is none")
        parser.add_argument("--section", action="append", default=[], help="only this section or chapter; repeatable")
        parser.add_argument("--pages", default="", help="only these pages of a PDF, as in 1-12,15")
        parser.add_argument("--depth", type=int, choices=range(3), help="levels of a PDF's outline to split by")
        parser.add_argument("--revise", action="store_true", help="revise readings of the same title, however unlike")

    def handle(self, *args: object, **options: Any) -> None:
        document = read_path(options["path"], pdf_choice=PdfChoice(options["pages"], options["depth"]))
        document = _narrowed(document, options["section"]) if options["section"] else document
        if options["dry_run"]:
            self.stdout.write(json.dumps(_document_summary(document), indent=2))
        else:
            self._add(document, options["course"], Path(options["path"]).resolve().name, revises_all=options["revise"])

    def _add(self, document: Document, course_title: str, file_name: str, *, revises_all: bool) -> None:
        """A section that the course already has is revised, so a second import adds nothing."""
        self.prepare_database()
        course, notes = course_called(course_title, may_create=True), list(document.notes)
        for section in document.sections:
            namesake = find_namesake(course, document, section)
            if namesake and (revises_all or namesake.is_continued_by(file_name)):
                reading = namesake.reading
            else:
                reading = new_reading(course, section)
            reading.file_name = file_name
            verb = "Revised" if reading.pk else "Added"
            notes += save_section(reading, section)
            self.stdout.write(f"{verb} {reading.title} ({reading.words} words, {len(section.questions)} questions)")
        for note in notes:
            self.tell(f"{note.where}: {note.reason}")


def _narrowed(document: Document, titles: list[str]) -> Document:
    if unknown := set(titles) - {name for section in document.sections for name in (section.title, section.chapter)}:
        raise CommandError(f"It has no section or chapter called {min(unknown)!r}. --dry-run lists the sections.")
    return replace(document, sections=[s for s in document.sections if s.title in titles or s.chapter in titles])


def _document_summary(document: Document) -> dict[str, object]:
    return {
        "title": document.title,
        "sections": [_section_summary(section) for section in document.sections],
        "skipped": [asdict(note) for note in document.notes],
    }


def _section_summary(section: Section) -> dict[str, object]:
    return {
        "title": section.title,
        "licence": section.licence,
        "sentences": _sentences(section.html),
        "questions": [_question_summary(question) for question in section.questions],
    } | ({"pages": [page.number for page in section.pages]} if section.pages else {})


def _question_summary(question: Question) -> dict[str, object]:
    return {
        "stem": _readable(question.stem),
        "choices": [{"text": _readable(choice.text), "correct": choice.correct} for choice in question.choices],
        "explanation": _readable(question.explanation),
    }


def _sentences(html: str) -> list[str]:
    _, text = segment(html)
    return text.readable_sentences()


def _readable(markdown: str) -> str:
    """Its words or, where it is only a picture, its source."""
    return " ".join(_sentences(render_markdown(markdown))) or markdown
