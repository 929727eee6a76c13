"""Tables as people save them: any usual separator, letter case and line end, with titles and empty rows."""

import csv
import io
import math
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from peerlight.formats.errors import InputError
from peerlight.formats.text import decode

MAX_BYTES = 512 * 1024 * 1024
SEPARATORS = ",;\t"
HEADER_SEARCH_LINES = 20


@dataclass(frozen=True)
class Table:
    """Columns of stripped text. An optional column that the file lacks is all empty."""

    source: Path
    columns: dict[str, list[str]]
    lines: list[int]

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
        raise self.error(row, f"{column} must be a number, not {cell!r}.")

    def require_filled(self, *columns: str) -> None:
        for column in columns:
            if "" in self[column]:
                raise self.error(self[column].index(""), f"{column} is empty.")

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
    text = _read(path)
    separator, header_line, names = _find_header(text, required, path)
    present = {name: names.index(name) for name in (*required, *optional) if name in names}
    if repeated := [name for name in present if names.count(name) > 1]:
        raise InputError(f"the column {repeated[0]} appears twice.", path, header_line)
    columns: dict[str, list[str]] = {name: [] for name in present}
    lines = []
    for line, cells in _rows(text, separator, header_line, path):
        if len(cells) != len(names):
            if any(cell.strip() for cell in cells[len(names) :]):
                problem = f"more cells than the header has. Put quotes around any text that holds {separator!r}."
                raise InputError(problem, path, line)
            cells += [""] * (len(names) - len(cells))
        lines.append(line)
        for name, position in present.items():
            columns[name].append(cells[position].strip())
    return Table(path, {name: [""] * len(lines) for name in optional} | columns, lines)


def _read(path: Path) -> str:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"the file is over the limit of {MAX_BYTES // 2**20} MB.", path)
        return decode(path.read_bytes()).replace("\0", "")
    except OSError as error:
        raise InputError(f"cannot be read ({error.strerror}).", path) from error


def _find_header(text: str, required: Sequence[str], path: Path) -> tuple[str, int, list[str]]:
    """The separator and the first line that name every required column."""
    closest: tuple[int | None, list[str]] = (None, list(required))
    for number, line in enumerate(islice(io.StringIO(text[:100_000], newline=None), HEADER_SEARCH_LINES), start=1):
        for separator in SEPARATORS:
            cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
            names = [cell.strip().lower() for cell in cells]
            missing = [name for name in required if name not in names]
            if not missing:
                return separator, number, names
            if len(missing) < len(closest[1]):
                closest = (number, missing)
    raise InputError(f"the header lacks {', '.join(closest[1])}. It needs {', '.join(required)}.", path, closest[0])


def _rows(text: str, separator: str, header_line: int, path: Path) -> Iterator[tuple[int, list[str]]]:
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
        raise InputError(f"this row cannot be read ({error}). Check its quotes.", path, line) from error
