"""Get an HTML tree ready for the sanitiser, so that what it would drop is either converted or noted."""

import re
from collections.abc import Iterator
from html import escape

from lxml import etree

from peerlight.formats.documents.trees import HEADINGS, HtmlElement, local_name, replace_with_markup
from peerlight.formats.maths.core import rewrite_as_core
from peerlight.formats.wording import gettext, gettext_noop

NEVER_SHOWN = ("script", "style", "template", "noscript", "head", "nav", "button", "select", "textarea", "input")
EMBEDDED = {
    "iframe": gettext_noop("An embedded page"),
    "object": gettext_noop("An embedded object"),
    "embed": gettext_noop("An embedded object"),
    "video": gettext_noop("A video"),
    "audio": gettext_noop("A sound"),
    "canvas": gettext_noop("A scripted drawing"),
    "svg": gettext_noop("An SVG drawing"),
}
# The sanitiser would unwrap these, and so run their text into its neighbours'.
RENAMED = dict.fromkeys(("article", "main", "header", "footer", "address", "center", "details", "form"), "div")
RENAMED |= {"summary": "p", "legend": "p", "strike": "s", "tt": "code", "kbd": "code", "var": "i", "dfn": "strong"}
# In a reading, a highlight is always a student's own.
RENAMED |= {"mark": "strong", "ins": "u"}
WEB_ADDRESS = re.compile(r"https?://|mailto:", re.IGNORECASE)


def remove_invisible(body: HtmlElement) -> None:
    """Scripts, menus and the like, and the look-alike copy that KaTeX and MathJax draw beside their MathML."""
    for script in body.xpath(".//script[starts-with(@type, 'math/tex')]"):
        source = (r"\[{}\]" if "display" in script.get("type") else r"\({}\)").format((script.text or "").strip())
        script.tag, script.text = "span", source
    hidden = body.xpath(".//*[@hidden or @aria-hidden='true' or @role='navigation' or @role='doc-pagebreak']")
    for element in [*body.iterdescendants(*NEVER_SHOWN), *hidden]:
        element.tag = "script"
    etree.strip_elements(body, "script", with_tail=False)  # in one pass; one at a time is quadratic


def tidy(root: HtmlElement) -> Iterator[str]:
    """Changes the tree in place, and yields a reason for each thing that it leaves out."""
    for element in list(root.iterdescendants()):
        if element.tag in RENAMED:
            element.tag = RENAMED[element.tag]
        elif element.tag == "a" and not WEB_ADDRESS.match(element.get("href", "")):
            element.tag = "unwrapped"  # a link within the original leads nowhere here
        elif element.tag.endswith("math") and local_name(element) == "math":
            rewrite_as_core(element)
    etree.strip_tags(root, "unwrapped")
    for element in list(root.iterdescendants(*EMBEDDED)):
        if root in element.iterancestors() and (reason := _replace_embedded(element)):
            yield reason
    for spacer in root.xpath(".//p[not(*) and not(normalize-space(translate(., '\xa0', ' ')))]"):
        spacer.drop_tree()
    _start_headings_at_two(root)


def _replace_embedded(element: HtmlElement) -> str | None:
    kind, address = gettext(EMBEDDED[element.tag]), element.get("src") or element.get("data") or ""
    # E-books wrap whole-page pictures in SVG, to scale them.
    if element.tag == "svg" and [child.tag for child in element] == ["image"]:
        picture = element[0].get("xlink:href") or element[0].get("href") or ""
        replace_with_markup(element, f'<img alt="" src="{escape(picture)}">')
        return None
    if WEB_ADDRESS.match(address):
        label = element.get("title") or gettext("Open this on its own site")
        replace_with_markup(element, f'<a href="{escape(address)}">{escape(label)}</a>')
        return gettext("%(kind)s became a link: %(address)s") % {"kind": kind, "address": address}
    element.drop_tree()
    return gettext("%(kind)s was left out.") % {"kind": kind}


def _start_headings_at_two(root: HtmlElement) -> None:
    """With no level skipped, which screen readers rely on."""
    open_levels: list[str] = []
    for heading in list(root.iter(*HEADINGS)):
        open_levels = [*(level for level in open_levels if level < heading.tag), heading.tag]
        heading.tag = f"h{min(len(open_levels) + 1, 6)}"
