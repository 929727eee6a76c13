"""What a page's CSS does to its meaning: hiding, raising, lettering, direction, emphasis and symbol fonts."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache

import cssselect
import tinycss2
from lxml import etree

from peerlight.formats.documents import limits
from peerlight.formats.documents.inline import BLOCKS
from peerlight.formats.documents.symbol_fonts import as_unicode, is_symbol_font
from peerlight.formats.documents.trees import HEADINGS, HtmlElement, local_name
from peerlight.formats.wording import gettext

PROPERTIES = {
    *("display", "visibility", "opacity", "font-size", "color", "background", "background-color", "background-image"),
    *("position", "left", "top", "text-indent", "height", "max-height", "overflow", "mso-hide", "mso-element"),
    *("vertical-align", "list-style", "list-style-type", "direction", "font-family", "font-weight", "font-style"),
    "text-decoration",
}
LIST_TYPES = {"lower-alpha": "a", "lower-latin": "a", "upper-alpha": "A", "upper-latin": "A", "decimal": "1"}
LIST_TYPES |= {"lower-roman": "i", "upper-roman": "I"}
# Frameworks' classes, for a page that was saved without its style sheets, and Word's for comments and deletions.
HIDDEN_CLASSES = {"hidden", "d-none", "hide", "invisible", "msodel", "msocommentreference", "msocomtxt"}
SHOWN_ON_WIDE_SCREENS = re.compile(r"\bd-(?:sm|md|lg|xl)-(?!none)|\b(?:sm|md|lg|xl):(?:block|flex|inline|grid|table)")
ZERO = re.compile(r"0*\.?0+(?:px|pt|r?em|%)?")
FAR_AWAY = re.compile(r"-\d{4,}(?:px|pt)|-\d{3,}r?em")
WHITE = re.compile(r"white|#fff(?:fff)?|rgb\(255, ?255, ?255\)")
NAME_IN_SELECTOR = re.compile(r"[.#]([\w-]+)(?![^(\[]*[)\]])(?![\w\\-])")

Style = dict[str, str]
Rule = tuple[str, list[tuple[bool, str, str]]]  # selectors, and each declaration's importance, name and value


def computed_styles(body: HtmlElement, sheets: Iterable[str], source: str) -> dict[HtmlElement, Style]:
    """By the cascade, and without inheritance."""
    root = body.getparent()
    declared: defaultdict[HtmlElement, list[tuple[tuple[bool, tuple[int, ...]], str, str]]] = defaultdict(list)
    names = {name for value in root.xpath("//@class | //@id") for name in value.split()}
    size, work = sum(1 for _ in root.iter()), 0
    for selectors, declarations in (rule for sheet in sheets for rule in _rules_of(sheet)):
        for path, specificity in _paths(selectors, names):
            work += size
            limits.check_count(work, limits.STYLE_MATCHES, gettext("pairs of a style rule and an element"), source)
            for element in path(root):
                declared[element] += [
                    ((is_important, (0, *specificity)), name, value) for is_important, name, value in declarations
                ]
    for element in root.xpath("//*[@style]"):
        own = _declarations(element.get("style"))
        declared[element] += [((is_important, (1,)), name, value) for is_important, name, value in own]
    return {
        element: {name: value for _, name, value in sorted(found, key=lambda each: each[0])}
        for element, found in declared.items()
    }


def hidden_elements(body: HtmlElement, styles: dict[HtmlElement, Style], *, has_every_sheet: bool) -> list[HtmlElement]:
    hidden = []
    for element in body.iterdescendants():
        style, classes = styles.get(element, {}), element.get("class", "").lower()
        is_of_hidden_class = not HIDDEN_CLASSES.isdisjoint(classes.split()) and "display" not in style
        if (
            _hides(style, element)
            or (is_of_hidden_class and not SHOWN_ON_WIDE_SCREENS.search(classes))
            or (has_every_sheet and _is_white_on_white(element, styles))
        ):
            hidden.append(element)
    return hidden


def spell_out(body: HtmlElement, styles: dict[HtmlElement, Style]) -> None:
    """As tags and attributes, which outlast the sanitiser."""
    _map_symbols(body, "", styles)
    for element, style in styles.items():
        if style.get("direction") in ("rtl", "ltr"):
            element.set("dir", style["direction"])
        lettering = f"{style.get('list-style', '')} {style.get('list-style-type', '')}".split()
        if element.tag in ("ol", "ul") and (kinds := [LIST_TYPES[each] for each in lettering if each in LIST_TYPES]):
            element.tag = "ol"
            element.set("type", kinds[-1])
        # Google Docs wraps a whole page in one.
        if element.tag == "b" and style.get("font-weight") in ("normal", "400"):
            element.tag = "span"
        elif element.tag in ("span", "font") and next(element.iterdescendants(*BLOCKS, "math"), None) is None:
            for tag in _tags(style, element):
                inner = element.makeelement(tag)
                inner.text, inner[:], element.text = element.text, list(element), None
                element.append(inner)


def _tags(style: Style, element: HtmlElement) -> Iterator[str]:
    if script := {"super": "sup", "sub": "sub"}.get(style.get("vertical-align", "")):
        yield from () if element.xpath(f"ancestor::{script} | .//{script}") else (script,)
    is_bold = style.get("font-weight") in ("bold", "bolder", "600", "700", "800", "900")
    if is_bold and next(element.iterancestors(*HEADINGS), None) is None:
        yield "strong"
    if style.get("font-style") == "italic":
        yield "em"
    if "line-through" in style.get("text-decoration", ""):
        yield "s"


def _map_symbols(element: HtmlElement, font: str, styles: dict[HtmlElement, Style]) -> None:
    families = styles.get(element, {}).get("font-family") or element.get("face")
    font = families.split(",")[0].strip("\"' ") if families else font

    def shown(text: str | None) -> str | None:
        return as_unicode(text, font) if text and (is_symbol_font(font) or not text.isascii()) else text

    if local_name(element) != "math":
        element.text = shown(element.text)
        for child in element:
            _map_symbols(child, font, styles)
            child.tail = shown(child.tail)


def _hides(style: Style, element: HtmlElement) -> bool:
    def is_zero(*names: str) -> bool:
        return any(ZERO.fullmatch(style.get(name, "")) for name in names)

    offsets = ["text-indent", *(["left", "top"] if style.get("position", "static") != "static" else [])]
    return bool(style) and (
        style.get("display") == "none"
        or style.get("visibility") in ("hidden", "collapse")
        or style.get("mso-hide") == "all"
        or style.get("mso-element", "").startswith("comment")
        or is_zero("opacity")
        # On a container, these are tricks of layout that its children undo.
        or (not len(element) and (is_zero("font-size") or style.get("color") == "transparent"))
        or (is_zero("height", "max-height") and style.get("overflow") == "hidden" and not element.xpath(".//iframe"))
        or any(FAR_AWAY.fullmatch(style.get(name, "")) for name in offsets)
    )


def _is_white_on_white(element: HtmlElement, styles: dict[HtmlElement, Style]) -> bool:
    if not WHITE.fullmatch(styles.get(element, {}).get("color") or element.get("color", "").lower()):
        return False
    for each in (element, *element.iterancestors(), *element.iterdescendants()):
        fills = [value for name, value in styles.get(each, {}).items() if name.startswith("background")]
        if any(
            fill not in ("", "none", "transparent") and not WHITE.fullmatch(fill)
            for fill in [*fills, each.get("bgcolor", "")]
        ):
            return False
    return not any("color" in styles.get(each, {}) for each in element.iterdescendants())


@lru_cache(maxsize=8)
def _rules_of(sheet: str) -> list[Rule]:
    """A book's chapters share their sheets."""
    return list(_rules(tinycss2.parse_stylesheet(sheet)))


def _rules(nodes: list[tinycss2.ast.Node], depth: int = 0) -> Iterator[Rule]:
    """Those that hold on a desktop's screen."""
    for node in nodes:
        if node.type == "qualified-rule" and (declarations := _declarations(node.content)):
            yield _written(node.prelude), declarations
        elif node.type == "at-rule" and node.lower_at_keyword in ("media", "layer") and node.content and depth < 5:
            condition = _written(node.prelude).lower() if node.lower_at_keyword == "media" else ""
            if re.search(
                r"(?:^|,)\s*(?:(?:only )?(?:screen|all))?(?:(?: and )?\(min-width[^)]*\))?\s*(?:,|$)", condition
            ):
                yield from _rules(tinycss2.parse_stylesheet(node.content), depth + 1)


def _declarations(block: str | list[tinycss2.ast.Node]) -> list[tuple[bool, str, str]]:
    try:
        nodes = tinycss2.parse_blocks_contents(block)
    except RecursionError:
        return []
    return [
        (node.important, node.lower_name, _written(node.value).lower())
        for node in nodes
        if node.type == "declaration" and node.lower_name in PROPERTIES
    ]


def _written(nodes: list[tinycss2.ast.Node]) -> str:
    try:
        return str(tinycss2.serialize(nodes)).strip()
    except RecursionError:
        return ""


def _paths(selectors: str, names: set[str]) -> Iterator[tuple[etree.XPath, tuple[int, int, int]]]:
    """Most of a site's rules name a class that the page lacks, and cost nothing."""
    for text in re.split(r",(?![^(\[]*[)\]])", selectors[:5000]):
        # A bar names a namespace, which an HTML tree has none of.
        if "|" not in text and names.issuperset(NAME_IN_SELECTOR.findall(text)):
            try:
                for selector in cssselect.parse(text):
                    if not selector.pseudo_element:
                        path = cssselect.HTMLTranslator().selector_to_xpath(selector)
                        yield etree.XPath(path), selector.specificity()
            except (cssselect.SelectorError, etree.XPathError, RecursionError, ValueError):
                continue  # as a browser passes over a selector that it does not know
