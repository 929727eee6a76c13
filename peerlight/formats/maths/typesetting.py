"""TeX's typesetting, which MathJax leaves to its own renderer, spelt out in what browsers draw."""

import re
from itertools import pairwise

from lxml import etree

from peerlight.formats.maths.core import Element, add_style

TEX_CLASS = "data-mjx-texclass"
SCRIPTS = ("msub", "msup", "msubsup")
APPLY_FUNCTION = "\u2061"
THIN, MEDIUM, THICK = "0.167em", "0.222em", "0.278em"
CLASS_SPACES = {"ORD": "0", "OPEN": "0", "CLOSE": "0", "BIN": MEDIUM, "REL": THICK}
# MathJax's accents are full-sized characters. Fonts have small ones, and can stretch only the combining ones.
ACCENTS = {"→": "\u20d7", "^": "ˆ", "~": "˜"} | {mark: mark for mark in "¯˙¨ˇ˘´`˚"}
WIDE_ACCENTS = {"^": "\u0302", "~": "\u0303"} | {mark: mark for mark in "→←↔"}
RULES = {"mover": "top", "munder": "bottom"}
CLOSERS = frozenset(")]}⟩⌋⌉|‖!′%°")
LENGTHS = ("width", "height", "depth", "lspace", "rspace", "voffset", "minsize", "maxsize", "linethickness", "mathsize")
# Any longer, and a student's formula could cover its neighbours.
LONGEST_EM = 12
FITS_A_PHONE = 24  # characters, with an operator's spaces counted as one more
EM = {"em": 1, "ex": 0.43, "mu": 1 / 18, "px": 1 / 16, "pt": 0.1, "pc": 1.2, "mm": 0.28, "cm": 2.8, "in": 7.2}
_LENGTH = re.compile(rf"([-+]?(?:\d+\.?\d*|\.\d+))({'|'.join(EM)})?")


def typeset(math: Element) -> None:
    _attach_chemical_scripts(math)
    for element in reversed(list(math.iterdescendants())):
        _measure(element)
        _unwrap(element)
    for element in list(math.iter("mover", "munder")):
        _accent(element)
    for table in math.iter("mtable"):
        _rule_table(table)
    for row in math.iter("math", "mrow", "mtd", "msqrt", "mstyle", "menclose", "mpadded"):
        _space_operators(row)
    _break_lines(math)
    if math.xpath("string-length() + count(.//mo) > $longest", longest=FITS_A_PHONE):
        math.set("data-long", "")  # base.css lets it scroll
    for element in math.iter():
        for name in [name for name in element.attrib if name.startswith(("data-mjx", "data-xmlns"))]:
            del element.attrib[name]


def _em(length: str) -> float | None:
    match = _LENGTH.fullmatch(length.strip())
    return None if match is None else float(match[1]) * EM.get(match[2], 1)


def _is_blank(element: Element) -> bool:
    return not element.xpath(".//text()[not(ancestor::mphantom)]")


def _attach_chemical_scripts(math: Element) -> None:
    """mhchem hangs its numbers on invisible letters. On their own elements, they are drawn and read aloud rightly."""
    for script in list(math.iter(*SCRIPTS)):
        if not script[0].xpath("mrow/mpadded[@width='0']/mphantom[.='A']") or not _is_blank(script[0]):
            continue
        row, before, after = script.getparent(), script.getprevious(), script.getnext()
        if row.tag != "mrow":
            continue
        if _is_blank(script):  # it only makes room for the next, as does the negative space after it
            row.remove(script)
            if after is not None and after.tag == "mspace":
                row.remove(after)
            continue
        stands_before = bool(script.xpath(".//mpadded[@lspace='-1width']"))
        etree.strip_elements(script, "mphantom")
        etree.strip_tags(script, "mpadded")
        if stands_before and after is not None:
            script.tag = "mmultiscripts"
            script[:1] = [after, script.makeelement("mprescripts")]
        elif before is not None and not stands_before:
            script[0] = before


def _measure(element: Element) -> None:
    """Core's lengths are absolute, and its spaces never negative."""
    if element.tag == "mpadded" and element.get("width", "").startswith("+"):  # as around an arrow's label
        element.tag = "mrow"
        element.attrib.pop("voffset", None)
        if len(element) and element[-1].tag == "mspace":
            del element[-1]
        for arrow in element.xpath("../*[1]/descendant-or-self::mo"):
            arrow.set("stretchy", "true")
        add_style(element, "padding-left:0.4em;padding-right:0.4em")
    if element.get("lspace", "").endswith("width"):
        element.attrib.pop("width", None)
    for name in LENGTHS:
        if (value := element.get(name)) is None:
            continue
        em, is_relative = _em(value), value.startswith(("+", "-")) and name != "voffset"
        del element.attrib[name]
        if em is not None and element.tag == "mspace" and name == "width" and em < 0:
            add_style(element, f"margin-left:{max(em, -1):.3g}em")
        elif em is not None and not is_relative:
            limit = 2.5 if name in ("mathsize", "voffset") else LONGEST_EM
            element.set(name, f"{max(-limit, min(em, limit)):.3g}em" if em else "0")
    if element.get("scriptlevel", "0") not in ("0", "1", "2"):
        del element.attrib["scriptlevel"]


def _unwrap(element: Element) -> None:
    """A group of one is that one. Chromium stretches an arrow only if nothing is around it."""
    if element.tag not in ("mrow", "mstyle") or len(element) != 1:
        return
    child, settings = element[0], set(element.attrib) - {TEX_CLASS}
    if settings and not (settings == {"scriptlevel"} and child.tag in ("mo", "mspace")):
        return
    space = CLASS_SPACES.get(element.get(TEX_CLASS, ""))
    if child.tag == "mo" and space and (space == "0" or next(element.iterancestors(*SCRIPTS), None) is None):
        child.attrib.update({"lspace": space, "rspace": space})
    element.getparent().replace(element, child)


def _accent(element: Element) -> None:
    mark = element[-1]
    if mark.tag != "mo" or mark.get("accent") == "false":
        return
    if mark.text in ("―", "‾", "_"):  # few fonts can stretch these
        element.remove(mark)
        element.attrib.clear()
        element.set("notation", RULES[element.tag])
        element.tag = "menclose"
    elif element.tag == "mover" and mark.text in (
        marks := ACCENTS if mark.get("stretchy") == "false" else WIDE_ACCENTS
    ):
        element.set("accent", "true")
        mark.text = marks[mark.text]


def _rule_table(table: Element) -> None:
    def nth(name: str, index: int, default: str) -> str:
        values = table.get(name, "").split() or [default]
        return str(values[min(index, len(values) - 1)])

    def gap(name: str, index: int, default: str) -> str:
        return f"{max(0, min(_em(nth(name, index, default)) or 0, 4)) / 2:.3g}em"

    for row_number, row in enumerate(table):
        cells = row[1:] if row.tag == "mlabeledtr" else row[:]
        for number, cell in enumerate(cells):
            edge = "0.4em" if table.get("frame") or table.getparent().tag == "menclose" else "0"
            left = gap("columnspacing", number - 1, "0.8em") if number else edge
            right = gap("columnspacing", number, "0.8em") if number < len(cells) - 1 else edge
            add_style(cell, f"padding-left:{left};padding-right:{right}")
            lines = [
                side
                for side, name, index in (("left", "columnlines", number), ("top", "rowlines", row_number))
                if index and nth(name, index - 1, "none") != "none"
            ]
            if lines:
                cell.set("data-notation", " ".join(lines))
        if row.tag == "mlabeledtr":
            row.extend(row.makeelement("mtd") for _ in range(max(map(_width, table)) - len(cells)))
            add_style(row[0], "padding-left:2em;padding-right:0")
    if table.get("frame") in ("solid", "dashed"):
        table.set("data-notation", "box")
    table.attrib.pop("width", None)


def _width(row: Element) -> int:
    return len(row) - (row.tag == "mlabeledtr")


def _is_operator(element: Element | None) -> bool:
    return element is not None and element.tag == "mo" and element.text not in CLOSERS


def _space_operators(row: Element) -> None:
    """A browser takes every operator in the middle of a row for a binary one, and puts no space after "sin"."""
    for before, operator in pairwise([None, *row]):
        if operator is None or operator.tag != "mo":
            continue
        after = operator.getnext()
        if (
            operator.text in ("/", "|", "‖", ".")
            and operator.get(TEX_CLASS) != "REL"
            and "lspace" not in operator.attrib
        ):
            operator.attrib.update({"lspace": "0", "rspace": "0"})
        elif operator.text in ("−", "+", "±", "∓") and _is_operator(before):
            operator.set("form", "prefix")
        elif operator.text == APPLY_FUNCTION and before is not None:
            if after is not None and after.tag != "mo":
                operator.set("rspace", THIN)
            if (factor := before.getprevious()) is not None and factor.tag != "mspace" and not _is_operator(factor):
                add_style(before, f"margin-left:{THIN}")


def _break_lines(math: Element) -> None:
    r"""Core has no line breaks, so \\ outside an environment makes the rows of a table."""
    if not math.xpath("mspace[@linebreak]"):
        return
    parts, table = list(math), etree.SubElement(math, "mtable", displaystyle=str(bool(math.get("display"))).lower())
    cell = None
    for part in parts:
        if part.get("linebreak"):
            math.remove(part)
            cell = None
        else:
            cell = etree.SubElement(etree.SubElement(table, "mtr"), "mtd") if cell is None else cell
            cell.append(part)
