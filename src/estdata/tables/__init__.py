"""The one reader of users' tables: CSV, TSV, XLSX, JSON Lines, JSON and Parquet."""

import csv
import datetime
import io
import json
import unicodedata
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any

from estdata.errors import InputError
from estdata.files import read_text, readable

MAX_BYTES = 1_000_000_000
HEADER_WITHIN_ROWS = 30
SEPARATORS = ",;\t|"
RECORD_SUFFIXES = (".jsonl", ".ndjson", ".json", ".parquet")
SHEET_SUFFIXES = (".xlsx", ".xlsm")
TABLE_SUFFIXES = (".csv", ".tsv", *SHEET_SUFFIXES, *RECORD_SUFFIXES)

Grid = list[tuple[int, list[str]]]
"""Rows of cells, each with its line number."""
Rename = Callable[[Sequence[object]], list[str]]
OnBadRow = Callable[[InputError], None]


@dataclass(frozen=True, slots=True)
class Row:
    """`cells` is keyed by `column_name`. From CSV and XLSX every value is text."""

    line: int
    cells: dict[str, Any]


def column_name(heading: object) -> str:
    """A heading without its case, outer punctuation and separators: `Right answer:` is `right_answer`."""
    text = unicodedata.normalize("NFC", str(heading)).casefold().strip().strip(".:*")
    return "_".join(text.replace("_", " ").replace("-", " ").split())


def read_table(
    path: Path,
    required: Sequence[str],
    aliases: Mapping[str, str] | None = None,
    on_bad_row: OnBadRow | None = None,
) -> Iterator[Row]:
    """The rows under the header that has the `required` columns, after `aliases` have renamed the headings.

    A row that cannot be parsed goes to `on_bad_row`, or is raised when there is none.
    """
    renames = {column_name(old): new for old, new in (aliases or {}).items()}

    def rename(headings: Sequence[object]) -> list[str]:
        return [renames.get(name, name) for name in map(column_name, headings)]

    return _rows(path, required, rename, on_bad_row)


def read_fields(
    path: Path, fields: Mapping[str, Sequence[str]], required: Sequence[str], on_bad_row: OnBadRow | None = None
) -> Iterator[Row]:
    """Like `read_table`, but each field takes the first of its headings that is there and not yet taken."""
    wanted = {field: [column_name(heading) for heading in headings] for field, headings in fields.items()}

    @cache
    def names_for(headings: tuple[object, ...]) -> list[str]:
        names, taken = [column_name(heading) for heading in headings], dict[str, str]()
        for field, choices in wanted.items():
            if found := next((name for name in choices if name in names and name not in taken), None):
                taken[found] = field
        return [taken.get(name, "" if name in wanted else name) for name in names]

    return _rows(path, required, lambda headings: names_for(tuple(headings)), on_bad_row)


def _rows(path: Path, required: Sequence[str], rename: Rename, on_bad_row: OnBadRow | None) -> Iterator[Row]:
    is_records = path.suffix.lower() in RECORD_SUFFIXES
    for row in _record_rows(path, rename) if is_records else _sheet_rows(path, required, rename):
        if isinstance(row, Row) and (missing := [name for name in required if name not in row.cells]):
            cause = f"has no {', '.join(missing)} (saw: {' | '.join(filter(None, row.cells))[:80]!r})"
            row = InputError(path, cause, "add or rename the field", row.line)
        if isinstance(row, Row):
            yield row
        elif on_bad_row:
            on_bad_row(row)
        else:
            raise row


def read_grids(path: Path) -> Iterator[Grid]:
    """Every way to see the file as cells: one grid a sheet, or one a separator. Empty rows are left out."""
    _check_size(path)
    if path.suffix.lower() in SHEET_SUFFIXES:
        yield from read_sheets(path).values()
        return
    if path.suffix.lower() in (".xls", ".ods", ".numbers"):
        raise InputError(path, f"{path.suffix} files are not read", "save it as XLSX or CSV UTF-8")
    text = read_text(path)
    csv.field_size_limit(MAX_BYTES)
    for separator in SEPARATORS:
        reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
        grid, line = [], 1
        for cells in reader:
            if any(cell.strip() for cell in cells):
                grid.append((line, [cell.strip() for cell in cells]))
            line = reader.line_num + 1
        yield grid


def _check_size(path: Path) -> None:
    with readable(path):
        size = path.stat().st_size
    if size == 0:
        raise InputError(path, "is empty", "save the table again")
    if size > MAX_BYTES:
        raise InputError(path, f"is larger than {MAX_BYTES // 10**6} MB", "split it into smaller files")


def read_sheets(path: Path) -> dict[str, Grid]:
    """A workbook's sheets by their names."""
    import openpyxl

    _check_size(path)
    try:
        book = openpyxl.load_workbook(path, read_only=True, data_only=True)
        sheets = {}
        for sheet in book.worksheets:
            sheet.reset_dimensions()  # some writers record a wrong size, which would cut rows off
            sheets[sheet.title] = [[_cell_text(cell) for cell in row] for row in sheet.iter_rows(values_only=True)]
        book.close()
    except Exception as error:  # openpyxl lets the zip's and the XML parser's errors through
        raise InputError(path, "is not a readable XLSX workbook", "save it again, with no password") from error
    return {name: [(line, cells) for line, cells in enumerate(rows, 1) if any(cells)] for name, rows in sheets.items()}


def _cell_text(cell: object) -> str:
    if isinstance(cell, float) and cell.is_integer():
        cell = int(cell)
    if isinstance(cell, datetime.datetime) and cell.time() == datetime.time():
        cell = cell.date()
    return "" if cell is None else str(cell).strip()


def _sheet_rows(path: Path, required: Sequence[str], rename: Rename) -> Iterator[Row | InputError]:
    found, widest = False, [""]
    for grid in read_grids(path):
        for start, (_, headings) in enumerate(islice(grid, HEADER_WITHIN_ROWS)):
            names = rename(headings)
            widest = max(widest, headings, key=len)
            if set(required) <= set(names):
                yield from _rows_under(path, headings, names, grid[start + 1 :], required)
                found = True
                break
        if found and path.suffix.lower() not in SHEET_SUFFIXES:
            break
    if not found:
        seen = " | ".join(widest)[:80]
        cause = f"has no header row with the columns {', '.join(required)} (saw: {seen!r})"
        raise InputError(path, cause, "rename or add these columns")


def _rows_under(
    path: Path, headings: list[str], names: list[str], grid: Grid, required: Sequence[str]
) -> Iterator[Row | InputError]:
    if twice := [name for name in required if names.count(name) > 1]:
        raise InputError(path, f"has more than one column for {twice[0]}", "keep one and rename the others")
    for line, cells in grid:
        if any(cells[len(names) :]):
            cause = f"has {len(cells)} cells under {len(names)} headings"
            yield InputError(path, cause, "put quotes around cells that hold the separator", line)
        elif cells != headings:
            padded = cells + [""] * (len(names) - len(cells))
            yield Row(line, {name: cell for name, cell in zip(names, padded, strict=False) if name})


def _record_rows(path: Path, rename: Rename) -> Iterator[Row | InputError]:
    _check_size(path)
    for line, record in _parquet_records(path) if path.suffix.lower() == ".parquet" else _json_records(path):
        if isinstance(record, dict):
            yield Row(line, dict(zip(rename(list(record)), record.values(), strict=True)))
        else:
            yield InputError(path, "is not a JSON object", "write one {...} a line", line)


def _json_records(path: Path) -> Iterator[tuple[int, object]]:
    def parse(text: str) -> object:
        try:
            return json.loads(text)
        except (ValueError, RecursionError):
            return None

    text = read_text(path)
    whole = parse(text) if path.suffix.lower() == ".json" or text.lstrip().startswith("[") else None
    if whole is not None:
        yield from enumerate(whole if isinstance(whole, list) else [whole], 1)
    else:
        # Not splitlines(): that also breaks at U+2028, which JSON allows inside a string.
        lines = io.StringIO(text, newline=None)
        yield from ((line, parse(record)) for line, record in enumerate(lines, 1) if record.strip())


def _parquet_records(path: Path) -> Iterator[tuple[int, object]]:
    import pyarrow.parquet

    try:
        batches = pyarrow.parquet.ParquetFile(path).iter_batches()
        yield from enumerate((record for batch in batches for record in batch.to_pylist()), 1)
    except (pyarrow.ArrowException, OSError) as error:
        raise InputError(path, "is not a readable Parquet file", "download or export it again") from error
