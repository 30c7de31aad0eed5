"""Read an exported CSV after it has been through a spreadsheet, and keep the cells that differ from the export."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice

from pubwatch.errors import InputError
from pubwatch.formats.spreadsheet import EDITABLE_COLUMNS, HASH_COLUMN, hash_cell, list_columns, split_hashes
from pubwatch.service.corrections.conversions import is_untouched, read_cell
from pubwatch.text.decoding import decode
from pubwatch.watchlist.reading import XLS_START, ZIP_START
from pubwatch.watchlist.table import DELIMITERS, MAX_TITLE_ROWS, TableRow

MAX_BYTES = 250_000_000
MAX_ROWS = 250_000
MAX_CELL_LENGTH = 2_000_000
HIDE = "hide"
YES, NO = ("yes", "y", "x", "1", "1.0", "true", "hide"), ("", "no", "n", "0", "0.0", "false")
LINE = re.compile(r"[^\r\n]*(?:\r\r?\n|\r|\n)|[^\r\n]+")


@dataclass(frozen=True, slots=True)
class Problem:
    line: int
    sentence: str


@dataclass(frozen=True, slots=True)
class Row:
    line: int
    #: The id or key of its paper.
    paper: str
    #: The edited cells by column. In a file without hashes, all cells that may have been.
    cells: dict[str, str]
    #: The hash that each of them was exported with, if the file says.
    exported: dict[str, str] | None
    hides: bool


@dataclass(slots=True)
class Sheet:
    #: The rows that may change something.
    rows: list[Row] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    #: Sentences about the whole file.
    notes: list[str] = field(default_factory=list)
    #: It has no letter beyond ASCII, and no byte order mark.
    is_ascii: bool = False


def read_sheet(body: bytes, name: str) -> Sheet:
    """Raises `InputError`, with `name` in its message, if the file is not a table of papers."""
    if len(body) > MAX_BYTES:
        raise InputError(f"{name} is larger than {MAX_BYTES // 1_000_000} MB, the limit.")
    sheet = Sheet(is_ascii=body.isascii())
    rows = _workbook_rows(body, name) if body.startswith((ZIP_START, XLS_START)) else _csv_rows(decode(body), name)
    if not (header := _find_header(rows)):
        raise InputError(
            f"{name} has no header with a column id or key and one to correct. "
            "Edit a file from `pubwatch papers --format csv`, and save it as CSV in UTF-8."
        )
    columns, known = _name_columns(header), list_columns()
    if repeated := [column for column, count in Counter(columns).items() if count > 1 and column in known]:
        raise InputError(f"{name} has two columns named {repeated[0]}: remove or rename one.")
    if others := [column[:40] for column in columns if column and column not in known]:
        sheet.notes.append(f"These columns are not pubwatch's, and were not read: {', '.join(others[:20])}.")
    for count, (line, cells) in enumerate(rows, 1):
        if count > MAX_ROWS:
            raise InputError(f"{name} has more than {MAX_ROWS:,} rows, the limit.")
        try:
            if any(map(str.strip, cells)) and cells != header and (row := _read_row(line, columns, cells)):
                sheet.rows.append(row)
        except InputError as error:
            sheet.problems.append(Problem(line, str(error)))
    return sheet


def _name_columns(header: Sequence[str]) -> list[str]:
    return ["_".join(read_cell("", cell).casefold().split()) for cell in header]


def _find_header(rows: Iterable[TableRow]) -> Sequence[str] | None:
    """Return the header, and leave an iterator at the row after it."""
    for row in islice(rows, MAX_TITLE_ROWS):
        columns = set(_name_columns(row.cells))
        if columns & {"id", "key"} and columns & {HIDE, *EDITABLE_COLUMNS}:
            return row.cells
    return None


def _workbook_rows(body: bytes, name: str) -> Iterator[TableRow]:
    from pubwatch.watchlist.workbook import load_sheets  # openpyxl is slow to import

    tables = [sheet for sheet in load_sheets(body, name) if _find_header(sheet.rows)]
    if len(tables) > 1:
        raise InputError(f"{name} has papers on the sheets {tables[0].title!r} and {tables[1].title!r}: keep one.")
    return iter(tables[0].rows if tables else ())


def _csv_rows(text: str, name: str) -> Iterator[TableRow]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_CELL_LENGTH))  # a collaboration's authors exceed the default
    top = [found[0][:10_000].replace("\0", "") for found in islice(LINE.finditer(text), MAX_TITLE_ROWS)]
    fitting = (each for each in DELIMITERS if _find_header(TableRow(0, _split(line, each)) for line in top))
    if not (delimiter := next(fitting, None)):
        return
    lines = (found[0] for found in LINE.finditer(text))
    reader, line = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True), 1
    try:
        for cells in reader:
            yield TableRow(line, cells)
            line = reader.line_num + 1
    except csv.Error:
        raise InputError(f"{name}, line {line}: its quotation marks are not paired, or a cell is too long.") from None


def _split(line: str, delimiter: str) -> list[str]:
    return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])


def _read_row(line: int, columns: Sequence[str], values: Sequence[str]) -> Row | None:
    if any(map(str.strip, values[len(columns) :])):
        raise InputError("It has more cells than the header.")
    cells = dict.fromkeys(columns, "") | dict(zip(columns, values, strict=False))
    id_, key, hide = (read_cell(column, cells.get(column, "")).casefold() for column in ("id", "key", HIDE))
    if not (id_ or key):
        raise InputError("It has no id or key. To add a paper, use `pubwatch correct --add` or Add a paper.")
    if hide not in (*YES, *NO):
        raise InputError(f"hide: Write yes or leave it empty, not {hide[:40]!r}.")
    edited, exported = [column for column in EDITABLE_COLUMNS if column in cells], None
    if HASH_COLUMN in cells:
        hashes = split_hashes(read_cell(HASH_COLUMN, cells[HASH_COLUMN]))
        if not hashes or (id_ and hash_cell(id_) != hashes["id"]):
            raise InputError(f"Its {HASH_COLUMN} is changed or another row's. Sort whole rows only, and add none.")
        edited = [column for column in edited if not is_untouched(column, cells[column], hashes[column])]
        exported = {column: hashes[column] for column in ("id", *edited)}
    row = Row(line, id_ or key, {column: cells[column] for column in edited}, exported, hide in YES)
    return row if edited or row.hides else None
