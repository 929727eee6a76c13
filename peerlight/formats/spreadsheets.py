"""Rows to CSV and XLSX in which users' text stays text, and the cells of an uploaded workbook."""

import csv
import io
import math
import re
import warnings
import zipfile
from codecs import BOM_UTF8
from collections.abc import Callable, Iterator, Mapping
from datetime import datetime, time
from functools import cache
from itertools import islice
from numbers import Real
from typing import Any

from peerlight.formats.errors import InputError
from peerlight.formats.wording import gettext, grouped
from peerlight.formats.workbooks import ROWS_AT_ONCE, Rows, stream_xlsx

MAX_UNPACKED_BYTES = 50 * 1024 * 1024
MAX_CELLS = 2_000_000

# What a spreadsheet would run. Apostrophes before it are matched too, so that `unguard` can tell ours from the user's.
_FORMULA = re.compile(r"'*\s*[=+\-@＝＋－＠]")
_AS_THEY_ARE = {int, bool, type(None)}


def stream_csv(rows: Rows) -> Iterator[bytes]:
    """UTF-8 with the mark that Excel needs. Text like a formula gets an apostrophe, which `read_table` drops."""
    yield BOM_UTF8
    remaining = iter(rows)
    while batch := list(islice(remaining, ROWS_AT_ONCE)):
        output, text = io.StringIO(), cache(_guard)
        csv.writer(output).writerows(
            [
                text(cell) if type(cell) is str else cell if type(cell) in _AS_THEY_ARE else _csv_cell(cell)
                for cell in row
            ]
            for row in batch
        )
        yield output.getvalue().encode(errors="replace")


def write_csv(rows: Rows) -> bytes:
    return b"".join(stream_csv(rows))


def write_xlsx(sheets: Mapping[str, Rows], *, as_text: bool = False) -> bytes:
    return b"".join(stream_xlsx(sheets, as_text=as_text))


def unguard(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def _guard(text: str) -> str:
    return f"'{text}" if _FORMULA.match(text) else text


def _csv_cell(value: object) -> object:
    if isinstance(value, datetime):
        return value.isoformat(" ", "seconds")
    if isinstance(value, float | Real):
        return value if math.isfinite(value) else None
    return _guard(str(value))


def read_sheets(data: bytes, source: str, show: Callable[[Any], str] | None = None) -> dict[str, list[list[str]]]:
    """Each sheet's rows from the first, by its name. Unless `show` words a cell, a number keeps all its digits."""
    from openpyxl import load_workbook

    sheets: dict[str, list[list[str]]] = {}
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
                sheets[sheet.title] = []
                for row in sheet.iter_rows():
                    if (cells := cells + len(row) + 1) > MAX_CELLS:
                        raise InputError(
                            gettext("the workbook has more than the limit of %(limit)s cells.")
                            % {"limit": grouped(MAX_CELLS)},
                            source,
                        )
                    sheets[sheet.title].append(list(map(show or _as_value, row)))
    except InputError:
        raise
    except Exception as error:  # openpyxl has no error of its own for a damaged file
        raise InputError(gettext("this is not a workbook that can be read. Save it as XLSX or CSV."), source) from error
    return sheets


def _as_value(cell: Any) -> str:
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
