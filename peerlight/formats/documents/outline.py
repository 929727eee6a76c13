"""Divide a page into sections at its headings."""

from lxml import etree

from peerlight.formats.documents.trees import HEADINGS, HtmlElement, text_of
from peerlight.formats.maths.linear import text_with_maths

LONG_SECTION_WORDS = 10_000
WRAPPERS = ("div", "section", "article", "main", "header", "hgroup")


def split_at_headings(body: HtmlElement, title: str) -> tuple[str, list[tuple[str, HtmlElement]]]:
    """The page's title and its (title, content) parts.

    Several top-level headings give a part each. Under a single one the page stays whole, with its subheadings,
    unless it is longer than a textbook section.
    """
    _lift_headings(body)
    top = _top_headings(body)
    if len(top) == 1 and (top[0].tag == "h1" or top[0] is body[0]):
        title = text_with_maths(top[0])
        top[0].drop_tree()
        top = _top_headings(body) if len(text_of(body).split()) > LONG_SECTION_WORDS else []
    if len(top) < 2:
        return title, [(title, body)]
    parts = [(title, body)]
    starts = set(top)
    for element in list(body):
        if element in starts:
            part = body.makeelement("div")
            part.text = element.tail
            parts.append((text_with_maths(element), part))
            body.remove(element)
        elif len(parts) > 1:
            parts[-1][1].append(element)
    return title, parts


def _top_headings(body: HtmlElement) -> list[HtmlElement]:
    headings = [child for child in body if child.tag in HEADINGS and text_of(child)]
    highest = min((heading.tag for heading in headings), default="")
    return [heading for heading in headings if heading.tag == highest]


def _lift_headings(body: HtmlElement) -> None:
    """Unwrap the plain containers around the two highest levels of heading, which are those that may divide."""
    levels = sorted({heading.tag for heading in body.iter(*HEADINGS)})[:2]
    wrappers: dict[HtmlElement, None] = {}
    for heading in body.iter(*levels) if levels else ():
        ancestors = [ancestor for ancestor in heading.iterancestors() if ancestor.tag not in ("body", "html")]
        if all(ancestor.tag in WRAPPERS and ancestor.get("data-type") != "exercise" for ancestor in ancestors):
            wrappers |= dict.fromkeys(ancestors)
    for wrapper in wrappers:
        for exercise in wrapper.iterfind(".//*[@data-type='exercise']"):
            exercise.set("class", f"{exercise.get('class', '')} {wrapper.get('class', '')}")
        # An empty block keeps loose text either side of the wrapper's edge from running together.
        if (wrapper.tail or "").strip():
            wrapper.append(body.makeelement("div"))
        wrapper.tag = "unwrapped"
    etree.strip_tags(body, "unwrapped")
