"""What a page of the site needs to show a reading's pages."""

from typing import Any

from django.http import HttpRequest
from django.urls import reverse

from highlights.models import Reading
from highlights.pages.storing import image_names
from peerlight.formats.documents.pdf_model import PAGE_WIDTHS

VIEW = "peerlight_reading_view"


def _described(reading: Reading) -> list[dict[str, Any]]:
    base = reverse("peerlight:reading_page_file", args=[reading.course_id, reading.pk, "x"]).removesuffix("x")
    return [
        {
            **{name: value for name, value in page.items() if name != "image"},
            "words": base + page["words"],
            "images": {width: base + name for width, name in zip(PAGE_WIDTHS, image_names(page["image"]), strict=True)},
        }
        for page in reading.pages
    ]


def view_context(request: HttpRequest, reading: Reading) -> dict[str, Any]:
    """The pages, unless this person last chose the text view."""
    if not reading.pages:
        return {}
    if (asked := request.GET.get("view")) in ("pages", "text") and asked != request.session.get(VIEW, "pages"):
        request.session[VIEW] = asked
    sentences = reading.sentences["sentences"]
    if sentences and request.session.get(VIEW) == "text":
        return {"has_pages": True}
    pages = _described(reading)
    layout = {
        "sentences": [sentence[:2] for sentence in sentences],
        "pages": [[page[name] for name in ("words", "width", "start", "end")] for page in pages],
    }
    return {"has_pages": True, "pages": pages, "layout": layout, "is_scan": not sentences}
