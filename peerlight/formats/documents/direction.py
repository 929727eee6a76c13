"""Right-to-left paragraphs, on a site whose pages run from left to right."""

import re

from peerlight.formats.documents.trees import HEADINGS, HtmlElement

RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
LETTER = re.compile(r"[^\W\d_]")
DIRECTED = ("p", *HEADINGS, "ol", "ul", "li", "dl", "table", "td", "th", "blockquote", "figcaption", "div")


def mark_direction(body: HtmlElement) -> None:
    """On each block, since the page and its wrappers do not last. Where the file does not say, the letters do."""
    if not RIGHT_TO_LEFT.search(body.text_content()) and not body.xpath("//*[@dir='rtl']"):
        for element in body.xpath(".//*[@dir]"):
            del element.attrib["dir"]
        return
    if (body.text or "").strip() and not body.xpath(".//p"):
        wrapper = body.makeelement("div")
        wrapper.text, wrapper[:], body.text = body.text, list(body), None
        body.append(wrapper)
    directions = {block: _direction(block) for block in body.iterdescendants(*DIRECTED)}
    for block, direction in directions.items():
        if direction == "rtl" or any(directions.get(each) == "rtl" for each in block.iterancestors()):
            block.set("dir", direction)


def _direction(block: HtmlElement) -> str:
    said = [value.lower() for value in block.xpath("ancestor-or-self::*/@dir") if value.lower() in ("rtl", "ltr")]
    if said and (said[-1] == "rtl" or block.get("dir")):
        return str(said[-1])
    text = block.text_content()
    return "rtl" if 2 * len(RIGHT_TO_LEFT.findall(text)) > len(LETTER.findall(text)) else "ltr"
