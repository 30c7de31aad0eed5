"""Read lists saved by spreadsheets: any delimiter, any order of columns, with or without a header."""

import csv
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from pubwatch.fetch.orcid_ids import expand_ids
from pubwatch.formats.spreadsheet import unescape_cell
from pubwatch.watchlist.addresses import find_addresses, is_address, is_orcid, starts_with_address
from pubwatch.watchlist.columns import (
    Columns,
    describe_columns,
    find_orcid_column,
    find_url_column,
    is_header,
    named_columns,
)
from pubwatch.watchlist.entries import Watchlist
from pubwatch.watchlist.labels import split_tags

DELIMITERS = "\t;,|"
#: Cells further right are not read.
MAX_COLUMNS = 100
MAX_LINES_PER_ROW = 50
MAX_TITLE_ROWS = 50
OPTIONS = ("scope", "external", "max_pages", "render", "paused", "not_lists", "marked_lists")
COMMENT = re.compile(r"\s*(#(?![\t;,|])|sep=.$)")  # "# physics" and Excel's "sep=;", but not the header "#,Name,URL"


class TableRow(NamedTuple):
    line: int
    cells: Sequence[str]


@dataclass(frozen=True, slots=True)
class Table:
    header: Sequence[str]
    rows: Sequence[TableRow]
    #: The lines whose quotation marks are not paired.
    broken: Collection[int] = ()

    @property
    def has_address(self) -> bool:
        return any(map(_has_address, self.rows))

    @property
    def fit(self) -> int:
        """The number of rows with an address in a cell. Without a header, a row also needs a cell that is not one."""
        return sum(_has_address(row) and bool(self.header or _has_other_cells(row)) for row in self.rows)

    def read_into(self, found: Watchlist) -> Watchlist:
        if self.header:
            columns = named_columns(self.header, [row.cells for row in self.rows])
            found.note(describe_columns(self.header, columns))
        else:
            columns = self._unnamed_columns(found)
        first = next(row.line for row in self.rows if _has_address(row))
        for row in self.rows:
            name = _name(row, columns)
            if row.line in self.broken:
                found.refuse(row.line, "Its quotation marks are not paired.", name)
            elif self.header and any(row.cells[len(self.header) :]):
                sentence = "It has more cells than the header: quote any cell that holds the delimiter."
                found.refuse(row.line, sentence, name)
            elif not self.header and row.line < first:
                found.warn(row.line, "It has no web address, and was taken for a title.", " ".join(row.cells))
            elif row.cells != self.header:
                _add_row(row, columns, found)
        return found

    def _unnamed_columns(self, found: Watchlist) -> Columns:
        """Find a headerless table's columns of URLs and iDs, and of names if only one other column has words."""
        rows = list(filter(_has_address, self.rows))
        orcid = find_orcid_column([row.cells for row in rows])
        columns = {"url": find_url_column([row.cells for row in rows], orcid), "orcid": orcid}
        worded = {at for _, cells in rows for at, cell in enumerate(cells) if any(map(str.isalpha, cell))}
        worded -= {*columns["url"], *orcid}
        if len(worded) > 1:
            found.note("Only the addresses were read: add a header row such as url,name,tags.")
        return columns | {"name": [*worded]} if len(worded) == 1 else columns


def find_table(lines: Sequence[str]) -> Table | None:
    """Parse the lines with the delimiter that fits best. Return None if they are plain text."""
    used = [delimiter for delimiter in DELIMITERS if any(delimiter in line for line in lines)] or [","]
    tables = [_parse(lines, delimiter) for delimiter in used]
    # An address may hold a comma, so without a header most rows must agree on the delimiter.
    likely = [table for table in tables if 2 * table.fit > (0 if table.header else len(table.rows))]
    return max(likely, key=lambda table: (len(table.header), table.fit), default=None)


def _parse(lines: Sequence[str], delimiter: str) -> Table:
    rows = list(_rows(lines, delimiter))
    broken = {row.line for row, is_broken in rows if is_broken}
    return replace(split_header([row for row, _ in rows]), broken=broken)


def split_header(rows: Sequence[TableRow]) -> Table:
    """Split off the header: the widest row of headings above the first address. Rows above it are titles."""
    first = next((at for at, row in enumerate(rows) if _has_address(row)), 0)
    top = rows[: min(first, MAX_TITLE_ROWS)]
    headers = [(sum(map(bool, row.cells)), at) for at, row in enumerate(top) if is_header(row.cells)]
    if not headers:
        return Table((), rows)
    _, at = max(headers)
    return Table(rows[at].cells, rows[at + 1 :])


def _rows(lines: Sequence[str], delimiter: str) -> Iterator[tuple[TableRow, bool]]:
    """Yield each row, and whether it is broken. Each gets its own reader, so a stray quote spoils only one line."""
    start = 0
    while start < len(lines):
        rest = lines[start : start + MAX_LINES_PER_ROW]
        reader = csv.reader(rest, delimiter=delimiter, skipinitialspace=True, strict=True)
        try:
            cells = [] if COMMENT.match(lines[start]) else [unescape_cell(cell) for cell in next(reader)[:MAX_COLUMNS]]
            is_broken = reader.line_num > 1 and _are_rows(rest[: reader.line_num], delimiter)
        except csv.Error:
            is_broken = True
        if is_broken:
            cells = [cell.strip().strip('"') for cell in lines[start].split(delimiter)[:MAX_COLUMNS]]
            start += 1
            yield TableRow(start, cells), True
            continue
        if any(map(str.isalnum, "".join(cells))):
            yield TableRow(start + 1, cells), False
        start += max(reader.line_num, 1)


def _are_rows(lines: Sequence[str], delimiter: str) -> bool:
    """Return whether lines that two stray quotes have joined are rows: two have an address in the same column."""
    split = [line.split(delimiter) for line in lines if delimiter in line]
    places = [at for cells in split for at, cell in enumerate(cells) if starts_with_address(cell.strip())]
    return len(set(places)) < len(places)


def _has_address(row: TableRow) -> bool:
    return any(map(starts_with_address, row.cells))


def _has_other_cells(row: TableRow) -> bool:
    """Return whether a row has a cell that is not an address or a part of one.

    "www.example.org,www.example.net" has none (it is two sites), nor has "example.org/?y=2020,2021" (it is one).
    """
    first, *rest = row.cells
    return not is_address(first) or any(any(map(str.isalpha, cell)) and not is_address(cell) for cell in rest)


def _cells(row: TableRow, columns: Columns, field: str) -> list[str]:
    """Return the row's cells for a field, except the empty ones."""
    return [row.cells[at] for at in columns.get(field, ()) if at < len(row.cells) and row.cells[at]]


def _name(row: TableRow, columns: Columns) -> str:
    return " ".join(_cells(row, columns, "given") + (_cells(row, columns, "family") or _cells(row, columns, "name")))


def _add_row(row: TableRow, columns: Columns, found: Watchlist) -> None:
    """Take the row's site and its ORCID iD. If it has one of them, a placeholder such as "n/a" may be the other."""
    urls, ids = _cells(row, columns, "url"), _cells(row, columns, "orcid")
    url = next(filter(find_addresses, urls), urls[0] if urls else "")
    orcid = next(filter(is_orcid, ids), next((cell for cell in ids if any(map(str.isdecimal, cell))), ""))
    name, tags = _name(row, columns), [tag for cell in _cells(row, columns, "tags") for tag in split_tags(cell)]
    options = {option: "".join(_cells(row, columns, option)) for option in OPTIONS}
    if not orcid or find_addresses(url) or "." in url.rstrip("."):
        found.take(row.line, url, name, tags, **options)
    if orcid and expand_ids(orcid) != expand_ids(url):
        found.take(row.line, orcid, name, tags, paused=options["paused"])
