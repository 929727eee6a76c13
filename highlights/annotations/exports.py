"""A student's highlights and notes in forms that they can keep."""

from collections.abc import Iterable
from itertools import groupby

from django.db.models import QuerySet

from highlights.annotations.marking import own_highlights
from highlights.models import Highlight
from highlights.models.readings import LONG_FIELDS
from peerlight.courses.models import Member
from peerlight.formats.markup import escape_markdown


def with_readings(member: Member) -> QuerySet[Highlight]:
    return own_highlights(member).select_related("reading").defer(*(f"reading__{name}" for name in LONG_FIELDS))


def as_markdown(highlights: Iterable[Highlight]) -> str:
    blocks = []
    for reading, group in groupby(highlights, lambda highlight: highlight.reading):
        blocks.append(f"# {escape_markdown(reading.title)}")
        for highlight in group:
            blocks.append("\n>\n".join(f"> {escape_markdown(line)}" for line in highlight.words.splitlines()))
            blocks.append(escape_markdown(highlight.note))
        blocks.append(escape_markdown(reading.licence))
    return "".join(f"{block}\n\n" for block in blocks if block)


def as_annotations(highlights: Iterable[Highlight], site_url: str) -> list[dict[str, object]]:
    """W3C Web Annotations. An unplaced highlight has its quote but no position."""
    return [
        {
            "@context": "http://www.w3.org/ns/anno.jsonld",
            "id": highlight.key.urn,
            "type": "Annotation",
            "motivation": "commenting" if highlight.note else "highlighting",
            "created": highlight.created_at.strftime("%Y-%m-%dT%H:%M:%SZ"),
            **({"bodyValue": highlight.note} if highlight.note else {}),
            "target": {
                "source": site_url + highlight.reading.get_absolute_url(),
                "selector": highlight.selector.as_w3c()[: 2 if highlight.is_placed else 1],
            },
        }
        for highlight in highlights
    ]
