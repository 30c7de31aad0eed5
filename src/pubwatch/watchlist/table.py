"""Read lists saved by spreadsheets: any delimiter, any order of columns, with or without a header."""

import csv
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from pubwatch.formats.spreadsheet import FORMULA_STARTS
from pubwatch.watchlist.addresses import is_address
from pubwatch.watchlist.columns import address_counts, is_header, named_columns
from pubwatch.watchlist.entries import Watchlist

DELIMITERS = "\t;,|"
#: Cells further right are not read.
MAX_COLUMNS = 100
MAX_LINES_PER_ROW = 50
MAX_TITLE_ROWS = 50
COMMENT = re.compile(r"\s*(#(?![\t;,|])|sep=.$)")  # "# physics" and Excel's "sep=;", but not the header "#,Name,URL"


class TableRow(NamedTuple):
    line: int
    #: Empty if its quotation marks are not paired.
    cells: Sequence[str]


@dataclass(frozen=True, slots=True)
class Table:
    header: Sequence[str]
    rows: Sequence[TableRow]

    @property
    def fit(self) -> int:
        """The number of rows with an address in a cell. Without a header, a row also needs a cell that is not one."""
        return sum(_has_address(row) and bool(self.header or _has_other_cells(row)) for row in self.rows)

    def read(self) -> Watchlist:
        found = Watchlist()
        cells = [row.cells for row in self.rows]
        columns = named_columns(self.header, cells) if self.header else self._unnamed_columns(found)
        first = next(row.line for row in self.rows if _has_address(row))
        for row in self.rows:
            if not row.cells:
                found.refuse(row.line, "Its quotation marks are not paired.")
            elif self.header and any(row.cells[len(self.header) :]):
                found.refuse(row.line, "It has more cells than the header: quote any cell that holds the delimiter.")
            elif not self.header and row.line < first:
                found.warn(row.line, "It has no web address, and was taken for a title.")
            elif row.cells != self.header:
                _add_row(row, columns, found)
        return found

    def _unnamed_columns(self, found: Watchlist) -> dict[str, int]:
        """Find the URL column of a table without a header, and the name column if only one other column has words."""
        rows = list(filter(_has_address, self.rows))
        counts = address_counts([row.cells for row in rows])
        url = counts.index(max(counts))
        worded = {at for _, cells in rows for at, cell in enumerate(cells) if any(map(str.isalpha, cell))} - {url}
        if len(worded) > 1:
            found.warn(rows[0].line, "Only the addresses were read: add a header row such as url,name,tags.")
        return {"url": url, "name": worded.pop()} if len(worded) == 1 else {"url": url}


def find_table(lines: Sequence[str]) -> Table | None:
    """Parse the lines with the delimiter that fits best. Return None if they are plain text."""
    used = [delimiter for delimiter in DELIMITERS if any(delimiter in line for line in lines)] or [","]
    tables = [_table(list(_rows(lines, delimiter))) for delimiter in used]
    # An address may hold a comma, so without a header most rows must agree on the delimiter.
    likely = [table for table in tables if 2 * table.fit > (0 if table.header else len(table.rows))]
    return max(likely, key=lambda table: (len(table.header), table.fit), default=None)


def _table(rows: Sequence[TableRow]) -> Table:
    """Split off the header: the widest row of headings above the first address. Rows above it are titles."""
    first = next((at for at, row in enumerate(rows) if _has_address(row)), 0)
    top = rows[: min(first, MAX_TITLE_ROWS)]
    headers = [(sum(map(bool, row.cells)), at) for at, row in enumerate(top) if is_header(row.cells)]
    if not headers:
        return Table((), rows)
    _, at = max(headers)
    return Table(rows[at].cells, rows[at + 1 :])


def _rows(lines: Sequence[str], delimiter: str) -> Iterator[TableRow]:
    """Yield the rows. Each gets its own CSV reader, so that a stray quotation mark spoils only one line."""
    start = 0
    while start < len(lines):
        rest = lines[start : start + MAX_LINES_PER_ROW]
        reader = csv.reader(rest, delimiter=delimiter, skipinitialspace=True, strict=True)
        try:
            cells = [] if COMMENT.match(lines[start]) else [_text(cell) for cell in next(reader)[:MAX_COLUMNS]]
        except csv.Error:
            start += 1
            yield TableRow(start, ())
            continue
        if any(map(str.isalnum, "".join(cells))):
            yield TableRow(start + 1, cells)
        start += max(reader.line_num, 1)


def _has_address(row: TableRow) -> bool:
    return any(map(is_address, row.cells))


def _has_other_cells(row: TableRow) -> bool:
    """Return whether a row has a cell that is not an address or a part of one.

    "www.example.org,www.example.net" has none (it is two sites), nor has "example.org/?y=2020,2021" (it is one).
    """
    first, *rest = row.cells
    return not is_address(first) or any(any(map(str.isalpha, cell)) and not is_address(cell) for cell in rest)


def _text(cell: str) -> str:
    """Strip a cell, and remove the apostrophe that stops a spreadsheet from running it as a formula."""
    cell = cell.strip()
    return cell[1:] if cell.startswith("'") and cell[1:].startswith(FORMULA_STARTS) else cell


def _add_row(row: TableRow, columns: dict[str, int], found: Watchlist) -> None:
    cell = {field: row.cells[at] for field, at in columns.items() if at < len(row.cells)}.get
    tags = cell("tags", "")
    found.take(
        row.line,
        cell("url", ""),
        f"{cell('given', '')} {cell('family') or cell('name', '')}",
        re.split(r"[;|\n]" if ";" in tags else r"[,|、\n]", tags),
        scope=cell("scope", ""),
        external=cell("external", ""),
        max_pages=cell("max_pages", ""),
        render=cell("render", ""),
    )
