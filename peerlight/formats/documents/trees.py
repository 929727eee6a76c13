"""Parse untrusted XML and HTML within limits, and small helpers for the trees."""

import re
from html import escape
from typing import TypeAlias

from lxml import etree, html

from peerlight.formats.documents import limits
from peerlight.formats.errors import InputError
from peerlight.formats.wording import gettext, gettext_noop

Element: TypeAlias = etree._Element
HtmlElement: TypeAlias = html.HtmlElement

HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
ENTITIES = gettext_noop("It declares XML entities, which are not accepted.")
CONTROL_CHARACTERS = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
CONTROL_REFERENCES = re.compile(
    r"&#(?:0*(?:[1-8]|1[124-9]|2\d|3[01]|6553[45])(?!\d)|x0*(?:[1-8bcef]|1[\da-f]|fff[ef])(?![\da-f]));?", re.I
)
# XHTML may close any element in its opening tag. An HTML parser would read <title/> as holding the whole page.
SELF_CLOSED = re.compile(r"<(title|script|style|iframe|textarea)\b([^<>]*)/>", re.IGNORECASE)
PAGE_END = re.compile(r"</(?:body|html)>", re.IGNORECASE)  # browsers read on past it; the parser would not
_TOO_DEEP_ELEMENTS = etree.XPath("/*" * (limits.NESTING + 1))
XML_DECLARATION = re.compile(r"\A\s*<\?xml[^>]*>")


def parse_xml(data: bytes, source: str, *, max_bytes: int = 0, max_elements: int = 0) -> Element:
    limits.check_size(len(data), max_bytes or limits.MARKUP_BYTES, source)
    limits.check_count(
        data.count(b"<") - data.count(b"</"), max_elements or limits.ELEMENTS, gettext("elements"), source
    )
    if b"<!ENTITY" in data.replace(b"\0", b""):  # without the zeros of UTF-16
        raise InputError(gettext(ENTITIES), source)
    parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_pis=True)
    try:
        root = etree.fromstring(data.lstrip(), parser)
    except etree.XMLSyntaxError as error:
        problem = (
            _too_deep()
            if "depth" in error.msg
            else gettext("This is not well-formed XML: %(reason)s.") % {"reason": error.msg}
        )
        raise InputError(problem, source, error.lineno) from error
    return _within_depth(root, source)


def parse_html(markup: str, source: str) -> HtmlElement:
    """The page's <body>. Its parent is the <html> element."""
    limits.check_count(markup.count("<") - markup.count("</"), limits.ELEMENTS, gettext("elements"), source)
    if "<!ENTITY" in markup:
        raise InputError(gettext(ENTITIES), source)
    markup = CONTROL_REFERENCES.sub(" ", CONTROL_CHARACTERS.sub(" ", XML_DECLARATION.sub("", markup)))
    parser = html.HTMLParser(remove_comments=True, remove_pis=True, huge_tree=True, encoding="utf-8")
    root = etree.fromstring(SELF_CLOSED.sub(r"<\1\2></\1>", PAGE_END.sub("", markup)).encode(), parser)
    root = html.Element("html") if root is None else _within_depth(root, source)
    if (body := root.find("body")) is None:
        body = etree.SubElement(root, "body")
    # Unlike a browser, the parser leaves <main> and other newer elements in the head if no <body> tag comes first.
    if misplaced := root.xpath("head/*[not(self::title|self::meta|self::link|self::base|self::style|self::script)]"):
        misplaced[-1].tail, body.text = body.text, None
        body[:0] = misplaced
    return body


def _too_deep() -> str:
    return gettext("Its elements are nested more than %(limit)d deep.") % {"limit": limits.NESTING}


def _within_depth(root: Element, source: str) -> Element:
    if too_deep := _TOO_DEEP_ELEMENTS(root):
        raise InputError(_too_deep(), source, too_deep[0].sourceline)
    return root


def local_name(element: Element) -> str:
    """The tag without its namespace or prefix. Empty for a comment."""
    return element.tag.rpartition("}")[2].rpartition(":")[2] if isinstance(element.tag, str) else ""


def text_of(element: Element | None) -> str:
    return "" if element is None else " ".join(element.xpath("string()").split())


def inner_html(element: Element) -> str:
    return escape(element.text or "", quote=False) + "".join(
        html.tostring(child, encoding="unicode") for child in element
    )


def replace_with_markup(element: HtmlElement, markup: str) -> None:
    holder = parse_html(f"<body><span>{markup}</span>", "")[0]
    holder.tail = element.tail
    element.getparent().replace(element, holder)
    holder.drop_tag()
