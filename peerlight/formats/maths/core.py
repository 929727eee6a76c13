"""Rewrite MathML 2 and 3 as MathML Core, which is all that Chromium draws."""

import re
import unicodedata
from functools import cache
from typing import TypeAlias

from lxml import etree

Element: TypeAlias = etree._Element

RENAMED = {"none": "mrow", "mlabeledtr": "mtr", "semantics": "mrow", "maction": "mrow"}
EDGE_SPACE = re.compile(r"^ (?=\S)|(?<=\S) $")
TOKENS = ("mi", "mn", "mo", "mtext")
# Core has no mathvariant but "normal". Unicode's own names for the styled letters differ from MathML's in these.
UNICODE_STYLES = {
    "bold-italic": "BOLD ITALIC",
    "bold-script": "BOLD SCRIPT",
    "bold-fraktur": "BOLD FRAKTUR",
    "bold-sans-serif": "SANS-SERIF BOLD",
    "sans-serif-italic": "SANS-SERIF ITALIC",
}


def rewrite_as_core(math: Element) -> None:
    for element in list(math.iter()):
        name = element.tag.rpartition(":")[2] if isinstance(element.tag, str) else ""
        element.tag = RENAMED.get(name, name) if name.isalnum() else "mrow"
        if name in ("semantics", "maction"):
            del element[1:]
        elif name == "mlabeledtr":
            element.extend(element[:1])  # the label becomes the last cell
        elif name == "mfenced":
            _spell_out_fences(element)
        elif name == "menclose":  # base.css draws it
            element.tag = "mrow"
            element.set("data-notation", element.attrib.pop("notation", "longdiv"))
        elif name == "mtext" and element.text:
            element.text = EDGE_SPACE.sub("\u00a0", element.text)  # or "9.8 m" would close up
    _apply_variant(math, "")
    for table in math.iter("mtable"):
        _align_columns(table)
    if math.get("mode") == "display":
        math.set("display", "block")


def _spell_out_fences(fenced: Element) -> None:
    def operator(symbol: str) -> Element:
        element = fenced.makeelement("mo")
        element.text = symbol
        return element

    separators = "".join(fenced.get("separators", ",").split())
    parts = [operator(fenced.get("open", "("))]
    for index, child in enumerate(fenced):
        if index and separators:
            parts.append(operator(separators[min(index, len(separators)) - 1]))
        parts.append(child)
    parts.append(operator(fenced.get("close", ")")))
    fenced.tag = "mrow"
    fenced.attrib.clear()
    fenced[:] = parts


def _apply_variant(element: Element, inherited: str) -> None:
    is_bold, is_italic = element.get("fontweight") == "bold", element.get("fontstyle") == "italic"
    variant = element.get("mathvariant") or "-".join(["bold"] * is_bold + ["italic"] * is_italic) or inherited
    if element.tag in TOKENS and variant and element.text:
        element.set("mathvariant", "normal")
        if variant != "normal":
            style = UNICODE_STYLES.get(variant, variant.upper())
            element.text = "".join(_styled(character, style) for character in element.text)
    for child in element:
        _apply_variant(child, variant)


@cache
def _styled(character: str, style: str) -> str:
    name = unicodedata.name(character, "").removeprefix("LATIN ").removeprefix("GREEK ").replace("LETTER ", "")
    # A few, such as the real numbers' R and the italic h, were in Unicode before the rest and have older names.
    older = "PLANCK CONSTANT" if (character, style) == ("h", "ITALIC") else f"{style} {name}"
    for candidate in (f"MATHEMATICAL {style} {name}", older):
        try:
            return unicodedata.lookup(candidate)
        except KeyError:
            continue
    return character


def _align_columns(table: Element) -> None:
    for row in table:
        alignments = (row.get("columnalign") or table.get("columnalign") or "").split() or ["center"]
        for index, cell in enumerate(row):
            side = cell.get("columnalign") or alignments[min(index, len(alignments) - 1)]
            if side in ("left", "right") and "text-align" not in cell.get("style", ""):
                add_style(cell, f"text-align:-webkit-{side};justify-items:{side}")


def add_style(element: Element, declarations: str) -> None:
    element.set("style", ";".join(filter(None, [element.get("style"), declarations])))
