"""A few sentences of a reading, to show on another page with their equations and emphasis."""

import re
from collections.abc import Iterable
from typing import Any

import numpy as np
from django.utils.safestring import SafeString, mark_safe

from highlights.models import Reading
from peerlight.courses.images import images_url
from peerlight.formats.markup import locate_images, sanitise
from peerlight.ml.arrays import Floats

HEADING = re.compile(r"<h\d>.*?</h\d>", re.DOTALL)
NUMBER = re.compile(r'<span data-s="(\d+)">')
QUESTION_END = re.compile(r'<span data-s="(\d+)">(?:(?!</span>).)*\?</span>')


def headings(stored_html: str) -> set[int]:
    return set(map(int, NUMBER.findall("".join(HEADING.findall(stored_html)))))


def advisable(stored_html: str, matches: list[Any]) -> Floats:
    """Match scores by question and sentence, less headings and questions, which echo a question and explain nothing."""
    scores = np.array(matches, dtype=float)
    scores[:, [*headings(stored_html), *map(int, QUESTION_END.findall(stored_html))]] = 0
    return scores


def sentence_html(stored_html: str, sentence: int) -> str:
    opening = f'<span data-s="{sentence}">'
    end = stored_html.index("</span>", stored_html.rindex(opening))
    # The sanitiser closes whatever tags the cut has left open.
    return sanitise(stored_html[stored_html.index(opening) : end])


def excerpt(reading: Reading, sentences: Iterable[int]) -> SafeString:
    return with_images(" ".join(sentence_html(reading.html, each) for each in sentences), reading.course_id)


def with_images(sanitised: str, course_id: int) -> SafeString:
    return mark_safe(locate_images(sanitised, images_url(course_id)))
