"""Rows to CSV and XLSX in which users' text stays text, and the cells of an uploaded workbook."""

import csv
import io
import math
import re
import warnings
import zipfile
from collections.abc import Iterable, Mapping
from datetime import date, datetime, time
from numbers import Number
from typing import Any

from peerlight.formats.errors import InputError
from peerlight.formats.wording import gettext, grouped

Rows = Iterable[Iterable[object]]

CSV_TYPE = "text/csv; charset=utf-8"
XLSX_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
MAX_UNPACKED_BYTES = 50 * 1024 * 1024
MAX_CELLS = 2_000_000

# What a spreadsheet would run. Apostrophes before it are matched too, so that `unguard` can tell ours from the user's.
_FORMULA = re.compile(r"'*\s*[=+\-@＝＋－＠]")
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_NOT_IN_SHEET_NAME = re.compile(r"[\\/*?:\[\]'\x00-\x1f]")


def write_csv(rows: Rows) -> bytes:
    """UTF-8 with the mark that Excel needs. Text like a formula gets an apostrophe, which `read_table` drops."""
    output = io.StringIO()
    csv.writer(output).writerows(map(_csv_cell, row) for row in rows)
    return output.getvalue().encode("utf-8-sig", "replace")


def unguard(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def write_xlsx(sheets: Mapping[str, Rows], *, as_text: bool = False) -> bytes:
    """Each sheet's first row is its header. Times keep their clock reading, since a workbook has no time zones.

    `as_text` is for a template: what people type in it later is not turned into dates or formulas.
    """
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Font

    def cell_of(sheet: Any, value: object, is_header: bool = False) -> object:
        value = _plain(value)
        if isinstance(value, str):
            value = _NOT_IN_XML.sub("\ufffd", value)
        if not is_header and not as_text and not (isinstance(value, str) and value.startswith(("=", "#"))):
            return value
        cell = WriteOnlyCell(sheet, value)
        if isinstance(value, str):
            cell.data_type = "s"  # or it would be stored as a formula or an error
        if as_text:
            cell.number_format = "@"
        if is_header:
            cell.font = Font(bold=True)
        return cell

    workbook = Workbook(write_only=True)
    for name, rows in sheets.items():
        sheet = workbook.create_sheet(_NOT_IN_SHEET_NAME.sub(" ", str(name))[:31].strip() or None)
        sheet.freeze_panes = "A2"
        for number, row in enumerate(rows):
            if number == 0:
                row = list(row)
                for column, heading in zip("ABCDEFGHIJKLMNOPQRSTUVWXYZ", row, strict=False):
                    sheet.column_dimensions[column].width = min(max(len(str(heading)) + 2, 18), 40)
                    if as_text:
                        sheet.column_dimensions[column].number_format = "@"
            sheet.append([cell_of(sheet, value, number == 0) for value in row])
    output = io.BytesIO()
    workbook.save(output)
    return output.getvalue()


def _plain(value: object) -> object:
    if isinstance(value, datetime):
        return value.replace(tzinfo=None, microsecond=0)
    if isinstance(value, float) and not math.isfinite(value):
        return None
    return value if value is None or isinstance(value, Number | date) else str(value)


def _csv_cell(value: object) -> object:
    if isinstance(value, datetime):
        return value.isoformat(" ", "seconds")
    value = _plain(value)
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value


def read_sheets(data: bytes, source: str) -> list[list[list[str]]]:
    """Each sheet's rows from the first, with cells as the user saw them."""
    from openpyxl import load_workbook

    sheets: list[list[list[str]]] = []
    cells = 0
    try:
        if sum(entry.file_size for entry in zipfile.ZipFile(io.BytesIO(data)).infolist()) > MAX_UNPACKED_BYTES:
            raise InputError(
                gettext("the workbook unpacks to over the limit of %(size)s MB.")
                % {"size": MAX_UNPACKED_BYTES // 2**20},
                source,
            )
        with warnings.catch_warnings(action="ignore"):
            for sheet in load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False).worksheets:
                sheet.reset_dimensions()  # some programs record them wrongly
                sheets.append([])
                for row in sheet.iter_rows():
                    if (cells := cells + len(row) + 1) > MAX_CELLS:
                        raise InputError(
                            gettext("the workbook has more than the limit of %(limit)s cells.")
                            % {"limit": grouped(MAX_CELLS)},
                            source,
                        )
                    sheets[-1].append([_as_shown(cell) for cell in row])
    except InputError:
        raise
    except Exception as error:  # openpyxl has no error of its own for a damaged file
        raise InputError(gettext("this is not a workbook that can be read. Save it as XLSX or CSV."), source) from error
    return sheets


def _as_shown(cell: Any) -> str:
    value = cell.value
    if type(value) in (int, float):
        is_percentage = cell.number_format.endswith("%")
        value = value * 100 if is_percentage else value
        fixed = re.fullmatch(r"(0+)(?:\.(0+))?%?", cell.number_format)
        shown = f"{value:0{len(fixed[1])}.{len(fixed[2] or '')}f}" if fixed else f"{value:.15g}"
        return shown + "%" * is_percentage
    if isinstance(value, datetime) and value.time() == time():
        value = value.date()
    return "" if value is None else str(value)
