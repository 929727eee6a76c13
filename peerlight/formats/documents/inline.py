"""A paragraph as a run of characters, which can be cut and changed without disturbing the markup around them."""

from collections.abc import Iterator
from copy import deepcopy
from typing import Literal, NamedTuple

from lxml import etree

from peerlight.formats.documents.trees import HEADINGS, HtmlElement, local_name

OBJECT = "\ufffc"  # stands for an equation or a picture
BLOCKS = {
    *(*HEADINGS, "address", "article", "aside", "blockquote", "body", "caption", "center", "dd", "details", "div"),
    *("dl", "dt", "fieldset", "figcaption", "figure", "footer", "form", "header", "hr", "li", "main", "ol", "p"),
    *("pre", "section", "summary", "table", "tbody", "td", "tfoot", "th", "thead", "tr", "ul"),
}
LOOSE = "data-loose"


class Piece(NamedTuple):
    element: HtmlElement
    part: Literal["text", "tail", "whole"]
    text: str


def pieces(element: HtmlElement) -> Iterator[Piece]:
    yield Piece(element, "text", element.text or "")
    for child in element:
        if local_name(child) in ("math", "img", "br"):
            yield Piece(child, "whole", "\n" if child.tag == "br" else OBJECT)
        else:
            yield from pieces(child)
        yield Piece(child, "tail", child.tail or "")


def characters(element: HtmlElement) -> str:
    return "".join(piece.text for piece in pieces(element))


def splice(element: HtmlElement, start: int, end: int, insertion: str = "") -> None:
    """Replace a range of `characters`. New text is formatted like what it replaces, or else what it follows."""
    position, removed = 0, []
    for piece in list(pieces(element)):
        left, right = position, position + len(piece.text)
        position = right
        if piece.part == "whole":
            if start <= left < end:
                removed.append(piece.element)
        elif left <= end and right >= start:
            is_the_place = right > start or (start == end and not _is_set_apart(piece))
            before, after = piece.text[: max(0, start - left)], piece.text[end - left :]
            setattr(piece.element, piece.part, before + (insertion if is_the_place else "") + after)
            insertion = "" if is_the_place else insertion
    for each in removed:
        each.drop_tree()
    for emptied in reversed(element.xpath(".//*[not(ancestor-or-self::*[local-name()='math'])]")):
        if emptied.tag not in ("img", "br") and not emptied.text and not len(emptied) and not emptied.get("data-note"):
            emptied.drop_tree()


def _is_set_apart(piece: Piece) -> bool:
    """What is typed after a power or a link is not part of it."""
    around = [piece.element] if piece.part == "text" else []
    return any(each.tag in ("sup", "sub", "a") for each in (*around, *piece.element.iterancestors()))


def split(element: HtmlElement, offsets: list[int]) -> list[HtmlElement]:
    """Divide it into siblings of its own kind, before each of these characters."""
    if not offsets:
        return [element]
    middle, rest = len(offsets) // 2, deepcopy(element)
    at = offsets[middle]
    element.tail = None
    element.addnext(rest)
    splice(rest, 0, at)
    splice(element, at, len(characters(element)))
    return split(element, offsets[:middle]) + split(rest, [offset - at for offset in offsets[middle + 1 :]])


def wrap_loose_text(root: HtmlElement) -> None:
    """Put the text that lies directly in a list item, cell or other container into paragraphs, until `unwrap`."""
    for holder in [root, *root.iterdescendants(*BLOCKS.difference(HEADINGS, ("p", "pre")))]:
        children = list(holder)
        paragraph = _loose_paragraph(holder, "text") if (holder.text or "").strip() else None
        for child in children:
            if child.tag in BLOCKS or next(child.iterdescendants(*BLOCKS), None) is not None:
                paragraph = _loose_paragraph(child, "tail") if (child.tail or "").strip() else None
                continue
            if paragraph is None:
                child.addprevious(paragraph := holder.makeelement("p", {LOOSE: ""}))
            paragraph.append(child)


def _loose_paragraph(owner: HtmlElement, part: Literal["text", "tail"]) -> HtmlElement:
    paragraph = owner.makeelement("p", {LOOSE: ""})
    paragraph.text = getattr(owner, part)
    setattr(owner, part, None)
    if part == "text":
        owner.insert(0, paragraph)
    else:
        owner.addnext(paragraph)
    return paragraph


def unwrap(root: HtmlElement) -> None:
    for paragraph in root.xpath(f".//p[@{LOOSE}]"):
        following = paragraph.getnext()
        if (
            following is not None
            and following.get(LOOSE) is not None
            and not paragraph.xpath("node()[last()]/self::br")
        ):
            paragraph.append(paragraph.makeelement("br"))
        paragraph.tag = "unwrapped"
    etree.strip_tags(root, "unwrapped")  # in one pass; one at a time is quadratic


def remove_block(block: HtmlElement, root: HtmlElement) -> None:
    """With the containers that this empties. A list's other items keep their numbers."""
    while (parent := block.getparent()) is not None:
        if block.tag in ("td", "th") and characters(parent).strip():
            return
        if block.tag == "li" and parent.tag == "ol" and (following := block.getnext()) is not None:
            holder, name = (parent, "start") if block.getprevious() is None else (following, "value")
            holder.set(name, following.get("value") or str(item_number(block) + 1))
        block.drop_tree()
        if parent is root or (parent.text or "").strip() or any(_shows(child) for child in parent):
            return
        block = parent


def item_number(item: HtmlElement) -> int:
    steps = 0
    while not (value := item.get("value", "")).isdecimal():
        if (previous := next(item.itersiblings("li", preceding=True), None)) is None:
            value = item.getparent().get("start", "")
            break
        item, steps = previous, steps + 1
    return steps + (int(value[:9]) if value.isdecimal() else 1)


def _shows(element: HtmlElement) -> bool:
    return element.tag in ("img", "hr") or bool(characters(element).strip() or (element.tail or "").strip())
