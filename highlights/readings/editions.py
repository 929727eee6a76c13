"""Whether a file's section is a new edition of a reading, or only shares its title, as every "Introduction" does."""

import re
from pathlib import PurePath
from typing import NamedTuple

from rapidfuzz.distance import Indel

from highlights.models import Reading
from peerlight.courses.models import Course, QuestionVersion
from peerlight.formats.documents.model import Document, Section
from peerlight.formats.documents.trees import parse_html

# Shares of the words that two texts have in common.
EDITION = 0.5
CORRECTED_COPY = 0.9
COPY_MARK = re.compile(r"\(\d+\)|(?<![a-z])(?:v|version|rev)[ ._-]?\d+|\d+e(?![a-z])")


class Namesake(NamedTuple):
    reading: Reading
    likeness: float

    def is_continued_by(self, file_name: str) -> bool:
        return self.likeness >= EDITION and not _are_siblings(self.reading.file_name, file_name)


def find_namesake(course: Course, document: Document, section: Section) -> Namesake | None:
    """The most alike of the readings with its title and chapter.

    Where several of the file's sections share a name, there is no telling which of them an earlier reading was.
    """
    if sum((each.title, each.chapter) == (section.title, section.chapter) for each in document.sections) > 1:
        return None
    readings = course.readings.filter(title=section.title, chapter=section.chapter[:200], is_archived=False)
    found = [Namesake(reading, _likeness(reading, section)) for reading in readings.order_by("-pk")]
    return max(found, key=lambda namesake: namesake.likeness, default=None)


def is_same_file(namesakes: list[Namesake | None], file_name: str) -> bool:
    """Given each section's namesake: it has come before, under this name or, nearly word for word, under another."""
    found = [each for each in namesakes if each]
    if not found or not all(each.is_continued_by(file_name) for each in found):
        return False
    is_copy = len(found) == len(namesakes) and all(each.likeness >= CORRECTED_COPY for each in found)
    return is_copy or all(_stem(each.reading.file_name) == _stem(file_name) for each in found)


def _likeness(reading: Reading, section: Section) -> float:
    stems = QuestionVersion.objects.filter(question__reading_link__reading=reading, number=1).order_by("pk")
    old, new = _words(reading.html), _words(section.html)
    # A section may be nothing but exercises.
    if section.questions and len(new) < 50:
        old += " ".join(stems.values_list("stem", flat=True)).split()
        new += " ".join(question.stem for question in section.questions).split()
    return Indel.normalized_similarity(old, new)


def _words(html: str) -> list[str]:
    return re.findall(r"\w+", " ".join(parse_html(f"<body>{html}", "").itertext()).casefold())


def _stem(file_name: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", COPY_MARK.sub("", PurePath(file_name).stem.casefold())))


def _are_siblings(one: str, other: str) -> bool:
    """As week_5.docx and week_6.docx are, however much of their wording they share."""
    numbers = [re.findall(r"\d+", _stem(name)) for name in (one, other)]
    return any(int(first) != int(second) for first, second in zip(*numbers, strict=False))
