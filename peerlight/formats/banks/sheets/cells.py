"""A workbook's cells as they are displayed."""

import io
import re
import zipfile
from datetime import date, time, timedelta
from typing import Any

from lxml import etree

from peerlight.formats.banks.reading import Reading
from peerlight.formats.documents.bundles import Archive
from peerlight.formats.documents.symbol_fonts import as_unicode, is_symbol_font
from peerlight.formats.documents.trees import Element, parse_xml
from peerlight.formats.number_formats import format_moment, format_number
from peerlight.formats.spreadsheets import MAX_CELLS, MAX_UNPACKED_BYTES, read_sheets

# A cell's formatting travels in its text as noncharacters, which Unicode sets aside for such use.
_TAGS = ("sup", "sub", "strong", "em", "u", "s")
_MARKS = {tag: (chr(0xFDD0 + 2 * at), chr(0xFDD1 + 2 * at)) for at, tag in enumerate(_TAGS)}
_AS_HTML = str.maketrans({mark: f"<{'/' * end}{tag}>" for tag in _TAGS for end, mark in enumerate(_MARKS[tag])})
DATE, _RUN = "\ufdef", "\ufdee"
_ANY_MARK = re.compile("[\ufdd0-\ufdef]")
_EMPHASES = {"b": "strong", "i": "em", "u": "u", "strike": "s"}
_SMALL = {
    "superscript": str.maketrans("0123456789+-−–()", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁽⁾"),
    "subscript": str.maketrans("0123456789+-−–()", "₀₁₂₃₄₅₆₇₈₉₊₋₋₋₍₎"),
}
_ERROR = re.compile(r"#(?:NAME\?|NOM\?|N/A|(?:REF|VALUE|VALEUR|DIV/0|NUM|NULL|SPILL)!)")


def displayed_sheets(data: bytes, source: str) -> dict[str, list[list[str]]]:
    return read_sheets(_with_runs_marked(data, source), source, _displayed)


def unmarked(cell: str) -> str:
    return _ANY_MARK.sub("", cell)


def is_error(cell: str) -> bool:
    return bool(_ERROR.fullmatch(cell))


def cell_text(cell: str, kind: str, reading: Reading) -> str:
    """As Markdown."""
    cell = cell.replace(DATE, "")
    if kind != "plain":
        return reading.text(cell.translate(_AS_HTML), kind)
    return reading.text(cell, kind).translate(_AS_HTML)


def _displayed(cell: Any) -> str:
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        return format_number(value, cell.number_format)
    if isinstance(value, date | time | timedelta):
        return format_moment(value, cell.number_format) + DATE
    if _RUN in value:  # its runs have their own fonts
        return str(value).replace(_RUN, "")
    return _in_font(value, cell.font.name or "", cell.font.vertAlign)


def _in_font(text: str, font: str, position: str | None) -> str:
    text = text if text.isascii() and not is_symbol_font(font) else as_unicode(text, font)
    if position not in _SMALL or not text.strip():
        return text
    small = text.translate(_SMALL[position])
    return text.join(_MARKS[position[:3]]) if re.search(r"[^\s⁰-₎¹²³]", small) else small


def _with_runs_marked(data: bytes, source: str) -> bytes:
    """openpyxl's streaming reader drops the formatting within a cell, so that is first written into the text."""
    archive = Archive(io.BytesIO(data), source)
    with zipfile.ZipFile(output := io.BytesIO(), "w") as copy:
        for name in archive.names():
            part = archive.read(name) if name.endswith((".xml", ".rels")) else b""
            if b"rPr>" in part and re.search("sharedStrings|worksheets/", name):
                root = parse_xml(part, source, max_bytes=MAX_UNPACKED_BYTES, max_elements=MAX_CELLS)
                for run in root.iter("{*}r"):
                    _mark_run(run)
                part = etree.tostring(root)
            copy.writestr(name, part)
            if output.tell() > MAX_UNPACKED_BYTES:
                return data  # which `read_sheets` refuses, naming the limit
    return output.getvalue()


def _mark_run(run: Element) -> None:
    if (text := run.find("{*}t")) is None or not text.text:
        return
    looks = {etree.QName(each).localname: each.get("val", "") for each in run.iterfind("{*}rPr/{*}*")}
    shown = _in_font(text.text, looks.get("rFont", ""), looks.get("vertAlign"))
    for name, tag in _EMPHASES.items():
        if looks.get(name, "0") not in ("0", "false", "none"):
            shown = "\n".join(line.join(_MARKS[tag]) if line.strip() else line for line in shown.split("\n"))
    text.text = shown + _RUN
