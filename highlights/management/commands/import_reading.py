import json
from argparse import ArgumentParser
from dataclasses import asdict
from typing import Any

from highlights.anchoring import segment
from peerlight.commands import PeerlightCommand
from peerlight.formats.documents import Document, Question, Section, read_path
from peerlight.formats.markup import render_markdown


class Command(PeerlightCommand):
    help = "Read a text, Markdown, HTML, DOCX, PDF or EPUB file, or an OpenStax module or book."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("path", help="a file, a folder or a zip")
        parser.add_argument("--dry-run", action="store_true", required=True, help="print what was found, as JSON")

    def handle(self, *args: Any, **options: Any) -> None:
        document = read_path(options["path"])
        self.stdout.write(json.dumps(_document_summary(document), indent=2))


def _document_summary(document: Document) -> dict[str, Any]:
    return {
        "title": document.title,
        "sections": [_section_summary(section) for section in document.sections],
        "skipped": [asdict(note) for note in document.notes],
    }


def _section_summary(section: Section) -> dict[str, Any]:
    return {
        "title": section.title,
        "licence": section.licence,
        "sentences": _sentences(section.html),
        "questions": [_question_summary(question) for question in section.questions],
    }


def _question_summary(question: Question) -> dict[str, Any]:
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
