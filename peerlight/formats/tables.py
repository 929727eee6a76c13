"""Tables as people save them: any usual separator, letter case and line end, with titles and empty rows."""

import csv
import io
import math
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from peerlight.formats.errors import InputError
from peerlight.formats.spreadsheets import read_sheets, unguard
from peerlight.formats.text import decode
from peerlight.formats.wording import gettext

MAX_BYTES = 512 * 1024 * 1024
SEPARATORS = ",;\t"
HEADER_SEARCH_LINES = 20


class MissingColumns(InputError):
    """No row is the header that was asked for, so this may be another kind of file."""


@dataclass(frozen=True)
class Table:
    """Columns of stripped text. An optional column that the file lacks is all empty."""

    source: Path
    columns: dict[str, list[str]]
    lines: list[int]
    # As the file words them, for the columns that it has.
    headings: dict[str, str] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.lines)

    def __getitem__(self, column: str) -> list[str]:
        return self.columns[column]

    def error(self, row: int, problem: str) -> InputError:
        return InputError(problem, self.source, self.lines[row])

    def numbers(self, column: str) -> list[float]:
        """The column's values, with NaN for empty cells."""
        return [self._number(row, column, cell) if cell else math.nan for row, cell in enumerate(self[column])]

    def _number(self, row: int, column: str, cell: str) -> float:
        # No column holds thousands, so a comma can only be a decimal one.
        plain = unicodedata.normalize("NFKC", cell).replace("\N{MINUS SIGN}", "-").replace(",", ".")
        try:
            if math.isfinite(number := float(plain)):
                return number
        except ValueError:
            pass
        raise self.error(row, gettext("%(column)s must be a number, not %(cell)r.") % {"column": column, "cell": cell})

    def require_filled(self, *columns: str) -> None:
        for column in columns:
            if "" in self[column]:
                raise self.error(self[column].index(""), gettext("%(column)s is empty.") % {"column": column})

    def index_by(self, *columns: str) -> dict[tuple[str, ...], int]:
        """Each row's number by the values of columns that together must be unique."""
        self.require_filled(*columns)
        rows: dict[tuple[str, ...], int] = {}
        for row, key in enumerate(zip(*(self[column] for column in columns), strict=True)):
            if (first := rows.setdefault(key, row)) != row:
                named = " and ".join(f"{column} {value!r}" for column, value in zip(columns, key, strict=True))
                raise self.error(row, f"{named} already appeared on line {self.lines[first]}.")
        return rows


def find_table(folder: Path, name: str) -> Path | None:
    if not folder.is_dir():
        raise InputError("there is no such folder.", folder)
    return next((path for path in sorted(folder.iterdir()) if path.name.lower() == name), None)


def require_table(folder: Path, name: str) -> Path:
    if path := find_table(folder, name):
        return path
    raise InputError(f"{name} is missing.", folder)


def read_table(path: Path, required: Sequence[str], optional: Sequence[str] = ()) -> Table:
    try:
        _check_size(path.stat().st_size, path)
        return parse_table(path, path.read_bytes(), required, optional)
    except OSError as error:
        raise InputError(gettext("cannot be read (%(reason)s).") % {"reason": error.strerror}, path) from error


def parse_table(
    name: str | Path,
    data: bytes | list[list[str]],
    required: Sequence[str],
    optional: Sequence[str] = (),
    aliases: Mapping[str, Sequence[str]] | None = None,
) -> Table:
    """CSV, one sheet's rows, or a workbook's first sheet that has the columns. `aliases` gives other headings."""
    source = Path(name)
    _check_size(len(data), source)
    aliases = aliases or {}
    known = {_heading(each): column for column in (*required, *optional) for each in (*aliases.get(column, ()), column)}
    if isinstance(data, list):
        candidates = _sheet_headers([data])
    elif data.startswith(b"PK\x03\x04"):
        candidates = _sheet_headers(read_sheets(data, str(source)).values())
    else:
        candidates = _text_headers(data, source)
    header, names = _find_header(candidates, known, required, source)
    present = {column: names.index(column) for column in (*required, *optional) if column in names}
    for column in present:
        if names.count(column) > 1:
            present[column] = _best_named(column, aliases.get(column, ()), header, source)
    columns: dict[str, list[str]] = {column: [] for column in present}
    lines = []
    for line, cells in header.rows_below():
        if len(cells) != len(names):
            if header.separator and any(cell.strip() for cell in cells[len(names) :]):
                problem = gettext(
                    "more cells than the header has. Put quotes around any text that holds %(separator)r."
                ) % {"separator": header.separator}
                raise InputError(problem, source, line)
            cells += [""] * (len(names) - len(cells))
        lines.append(line)
        for column, position in present.items():
            columns[column].append(cells[position].strip())
    if header.separator and isinstance(data, bytes) and b"'" in data:
        columns = {column: [unguard(cell).strip() for cell in cells] for column, cells in columns.items()}
    headings = {column: header.cells[position] for column, position in present.items()}
    return Table(source, {column: [""] * len(lines) for column in optional} | columns, lines, headings)


class _Header(NamedTuple):
    """A row that may be the header."""

    line: int
    cells: list[str]
    separator: str  # empty in a workbook
    rows_below: Callable[[], Iterator[tuple[int, list[str]]]]


def _check_size(size: int, source: Path) -> None:
    if size > MAX_BYTES:
        raise InputError(gettext("the file is over the limit of %(size)s MB.") % {"size": MAX_BYTES // 2**20}, source)


def _heading(text: str) -> str:
    """Without case, accents, spaces or punctuation, so that "E-mail" is "email"."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text[:200]).casefold()))


def _text_headers(data: bytes, source: Path) -> Iterator[_Header]:
    text = decode(data).replace("\0", "")
    for number, line in enumerate(islice(io.StringIO(text[:100_000], newline=None), HEADER_SEARCH_LINES), start=1):
        for separator in SEPARATORS:
            cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
            yield _Header(number, cells, separator, partial(text_rows, text, separator, number, source))


def _sheet_headers(sheets: Iterable[list[list[str]]]) -> Iterator[_Header]:
    for rows in sheets:
        for number, cells in enumerate(rows[:HEADER_SEARCH_LINES], start=1):
            yield _Header(number, cells, "", partial(_sheet_rows, rows, number))


def _find_header(
    candidates: Iterable[_Header], known: dict[str, str], required: Sequence[str], source: Path
) -> tuple[_Header, list[str | None]]:
    """The first row that names every required column, and the column under each of its cells."""
    closest: tuple[int | None, list[str]] = (None, list(required))
    for header in candidates:
        names = [known.get(_heading(cell)) for cell in header.cells]
        missing = [name for name in required if name not in names]
        if not missing and any(names):
            return header, names
        if len(missing) < len(closest[1]):
            closest = (header.line, missing)
    if not required:
        raise MissingColumns(
            gettext("the header needs one of %(columns)s.") % {"columns": ", ".join(dict.fromkeys(known.values()))},
            source,
        )
    problem = gettext("the header lacks %(missing)s. It needs %(required)s.") % {
        "missing": ", ".join(closest[1]),
        "required": ", ".join(required),
    }
    raise MissingColumns(problem, source, closest[0])


def _best_named(column: str, aliases: Sequence[str], header: _Header, source: Path) -> int:
    """Of several headings for one column, its own name wins, and then the earliest alias."""
    headings = [_heading(cell) for cell in header.cells]
    best = next(heading for heading in map(_heading, (column, *aliases)) if heading in headings)
    if headings.count(best) > 1:
        raise InputError(gettext("the column %(column)s appears twice.") % {"column": column}, source, header.line)
    return headings.index(best)


def _sheet_rows(rows: list[list[str]], header_line: int) -> Iterator[tuple[int, list[str]]]:
    for line, cells in enumerate(rows[header_line:], start=header_line + 1):
        if "".join(cells).strip():
            yield line, [unicodedata.normalize("NFC", cell) for cell in cells]


def text_rows(text: str, separator: str, header_line: int, path: str | Path) -> Iterator[tuple[int, list[str]]]:
    body = islice(io.StringIO(text, newline=None), header_line, None)
    # Strict, because an unclosed quote would otherwise swallow the rows after it in silence.
    reader = csv.reader(body, delimiter=separator, skipinitialspace=True, strict=True)
    line = header_line + 1
    try:
        for cells in reader:
            if "".join(cells).strip():
                yield line, cells
            line = header_line + reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            gettext("this row cannot be read (%(reason)s). Check its quotes.") % {"reason": error}, path, line
        ) from error
