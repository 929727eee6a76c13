"""A few sentences of a reading, to show on another page with their equations and emphasis."""

from django.utils.safestring import SafeString, mark_safe

from highlights.models import Reading
from peerlight.courses.questions.images import images_url
from peerlight.formats.documents.trees import HEADINGS, parse_html
from peerlight.formats.markup import locate_images, sanitise


def prompts(reading: Reading) -> set[int]:
    """Headings, terms, objectives, exercises and questions, which echo a question and explain nothing."""
    blocks = [*(f".//{tag}" for tag in (*HEADINGS, "dt")), ".//*[@data-task]"]
    inside = parse_html(f"<body>{reading.html}", reading.title).xpath(f"({'|'.join(blocks)})//@data-s")
    questions = (at for at, sentence in enumerate(reading.text.readable_sentences()) if sentence.endswith("?"))
    return {*map(int, inside), *questions}


def sentence_html(stored_html: str, sentence: int) -> str:
    opening = f'<span data-s="{sentence}">'
    end = stored_html.index("</span>", stored_html.rindex(opening))
    # The sanitiser closes whatever tags the cut has left open.
    return sanitise(stored_html[stored_html.index(opening) : end])


def with_images(sanitised: str, course_id: int) -> SafeString:
    return mark_safe(locate_images(sanitised, images_url(course_id)))
