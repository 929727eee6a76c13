"""A few sentences of a reading, to show on another page with their equations and emphasis."""

from collections.abc import Iterable

from django.utils.safestring import SafeString, mark_safe

from highlights.models import Reading
from peerlight.courses.images import images_url
from peerlight.formats.markup import locate_images, sanitise


def sentence_html(stored_html: str, sentence: int) -> str:
    opening = f'<span data-s="{sentence}">'
    end = stored_html.index("</span>", stored_html.rindex(opening))
    # The sanitiser closes whatever tags the cut has left open.
    return sanitise(stored_html[stored_html.index(opening) : end])


def excerpt(reading: Reading, sentences: Iterable[int]) -> SafeString:
    return with_images(" ".join(sentence_html(reading.html, each) for each in sentences), reading.course_id)


def with_images(sanitised: str, course_id: int) -> SafeString:
    return mark_safe(locate_images(sanitised, images_url(course_id)))
