"""Tell which layout a workbook's sheets or a text's rows have, and read them."""

import csv
import io
import re
from contextlib import suppress

from peerlight.formats.banks import reasons
from peerlight.formats.banks.reading import Reading
from peerlight.formats.banks.sheets import blackboard, d2l
from peerlight.formats.banks.sheets.cells import displayed_sheets
from peerlight.formats.banks.sheets.columns import find_questions_table, is_kahoot, read_columns
from peerlight.formats.spreadsheets import read_sheets
from peerlight.formats.tables import SEPARATORS, MissingColumns, Table, text_rows

Rows = list[tuple[int, list[str]]]

_D2L_START = re.compile(r'^[ "]*new ?question[ "]*([,;\t])', re.IGNORECASE | re.MULTILINE)
# Excel puts these round a cell that has a comma or a quote. Any others were typed.
_EXCELS_QUOTES = re.compile(r'"(?=.*[,"].*")((?:[^"]|"")*+)"')


def read_workbook(data: bytes, source: str, reading: Reading) -> str:
    """Returns the format's name. Raises `MissingColumns` where no sheet holds questions."""
    sheets, values = displayed_sheets(data, source), read_sheets(data, source)
    tables: dict[str, Table] = {}
    problems: dict[str, MissingColumns] = {}
    found = ""
    for name, rows in sheets.items():
        try:
            tables[name] = find_questions_table(source, rows)
        except MissingColumns as error:
            if layout := _read_rows(_filled(list(enumerate(rows, start=1))), reading):
                found = layout
            else:
                problems[name] = error
    for name, table in tables.items():
        unformatted = None
        with suppress(MissingColumns):
            unformatted = find_questions_table(source, values[name])
        read_columns(table, reading, unformatted, name if len(tables) > 1 else "")
        found = "Kahoot" if is_kahoot(table) else "XLSX"
    if not found and problems:
        raise max(problems.values(), key=lambda error: bool(error.line))
    for name, problem in problems.items():
        if problem.line:
            reading.skip(name, reasons.UNREADABLE, problem.problem)
    return found


def read_separated(data: bytes, text: str, source: str, reading: Reading) -> str:
    """Returns the format's name. Raises `MissingColumns` where the text is no table of questions."""
    if start := _D2L_START.search(text):
        # A comment may hold a lone quote.
        return _read_rows(_filled(list(text_rows(re.sub(r"(?m)^//.*", "", text), start[1], 0, source))), reading)
    try:
        table = find_questions_table(source, data)
    except MissingColumns:
        for separator in reversed(SEPARATORS):
            if re.search(f'(?im)^ *"?[a-z_]{{2,16}}"? *{separator}', text[:10_000]):
                with suppress(csv.Error):
                    if layout := _read_rows(_filled(_split(text, separator)), reading):
                        return layout
        raise
    read_columns(table, reading)
    return "Kahoot" if is_kahoot(table) else "CSV"


def _split(text: str, separator: str) -> Rows:
    if separator != "\t":
        return list(enumerate(csv.reader(io.StringIO(text), delimiter=separator), start=1))
    return [(n, list(map(_unquoted, line.split("\t")))) for n, line in enumerate(text.split("\n"), start=1)]


def _unquoted(cell: str) -> str:
    return quoted[1].replace('""', '"') if (quoted := _EXCELS_QUOTES.fullmatch(cell)) else cell


def _filled(rows: Rows) -> Rows:
    """Without empty rows, nor empty cells at a row's end."""
    trimmed = [(line, [cell.strip() for cell in cells]) for line, cells in rows]
    for _, cells in trimmed:
        while cells and not cells[-1]:
            cells.pop()
    return [(line, cells) for line, cells in trimmed if cells]


def _read_rows(rows: Rows, reading: Reading) -> str:
    if any(d2l.starts_question(cells) for _, cells in rows):
        d2l.read_d2l(rows, reading)
        return "D2L"
    typed = [cells for _, cells in rows if blackboard.is_question(cells)]
    if typed and (2 * len(typed) >= len(rows) or any(cells[-1].lower() in blackboard.VERDICTS for cells in typed)):
        blackboard.read_blackboard_rows(rows, reading)
        return "Blackboard"
    return ""
