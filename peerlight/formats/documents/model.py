"""What every importer returns."""

from collections.abc import Callable
from dataclasses import dataclass, field

from peerlight.formats.documents.pdf_model import Page, Survey

Progress = Callable[[float], None]  # called with the share that is done, from 0 to 1


@dataclass(frozen=True)
class Choice:
    text: str
    correct: bool


@dataclass(frozen=True)
class Question:
    """Its texts are Markdown source, for `render_markdown`. Their images are among the section's."""

    stem: str
    choices: list[Choice]
    explanation: str  # empty where the solution gives only the key


@dataclass(frozen=True)
class Section:
    title: str
    html: str  # sanitised; its headings start at <h2>, and the title is not repeated
    images: dict[str, bytes]  # by the name in `src`: a hash of the content and .png, .jpg, .gif or .webp
    questions: list[Question]
    licence: str = ""  # plain text
    chapter: str = ""
    pages: list[Page] = field(default_factory=list)  # of a PDF


@dataclass(frozen=True)
class Note:
    """Something that was left out or changed, worded for the teacher."""

    where: str
    reason: str


@dataclass(frozen=True)
class Document:
    title: str
    sections: list[Section]
    notes: list[Note]
    pdf: Survey | None = None
