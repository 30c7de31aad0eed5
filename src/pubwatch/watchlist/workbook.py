"""Read the sheets of an Excel workbook (.xlsx) as tables."""

import io
import re
import warnings
from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple
from xml.etree.ElementTree import fromstring
from zipfile import ZipFile

from openpyxl import load_workbook
from openpyxl.packaging.relationship import get_dependents
from openpyxl.utils import range_boundaries
from openpyxl.xml.constants import REL_NS

from pubwatch.errors import InputError
from pubwatch.watchlist.addresses import is_address, is_explicit_address
from pubwatch.watchlist.entries import MAX_LINES, Watchlist
from pubwatch.watchlist.table import MAX_COLUMNS, Table, TableRow, split_header

MAX_UNPACKED_BYTES = 20_000_000
MAX_SHEETS = 100
LINK_FORMULA = re.compile(r'HYPERLINK\(\s*"([^"]+)"\s*[,;)]', re.IGNORECASE)  # HYPERLINK("https://…", "Nils Berg")
#: The targets of a sheet's links, by row (from 1) and column (from 0).
Links = dict[int, dict[int, str]]


class Sheet(NamedTuple):
    title: str
    #: The rows that have cells. A hidden sheet has none.
    rows: list[TableRow]
    links: Links


def load_sheets(body: bytes, name: str) -> list[Sheet]:
    """Return the sheets that are hidden or have cells."""
    try:
        with warnings.catch_warnings(action="ignore"):  # openpyxl warns of the styles and extensions that it skips
            return list(_iter_sheets(body, name))
    except InputError:
        raise
    except Exception:  # openpyxl has no error of its own for a damaged file
        raise InputError(f"{name} is not an Excel workbook that can be read: save it as .xlsx or CSV.") from None


def read_workbook(body: bytes, name: str) -> Watchlist:
    found, sheets = Watchlist(), load_sheets(body, name)
    for title, rows, links in sheets:
        table = _build_table(rows, links) if rows else None
        found.sheet = title if len(sheets) > 1 else ""
        if table and table.has_address:
            table.read_into(found)
        else:
            found.note("It has no web address, and was passed over." if table else "It is hidden, and was passed over.")
    return found


def _iter_sheets(body: bytes, name: str) -> Iterator[Sheet]:
    with ZipFile(io.BytesIO(body)) as archive:
        room = MAX_UNPACKED_BYTES - sum(part.file_size for part in archive.infolist())
        too_large = InputError(
            f"{name} unpacks to more than {MAX_UNPACKED_BYTES // 1_000_000} MB, the limit: save it as CSV."
        )
        if room < 0:
            raise too_large
        # Any other mode would create a cell for each place in a merged or linked range, which can be billions.
        sheets: list[Any] = load_workbook(io.BytesIO(body), read_only=True, data_only=True, keep_links=False).worksheets
        if len(sheets) > MAX_SHEETS:
            raise InputError(f"{name} has more than {MAX_SHEETS} sheets, the limit for a workbook.")
        if sum(archive.getinfo(sheet._worksheet_path).file_size for sheet in sheets) > MAX_UNPACKED_BYTES:
            raise too_large  # its sheets share one part
        rows_left = MAX_LINES
        for sheet in sheets:
            if sheet.sheet_state != "visible":
                yield Sheet(sheet.title, [], {})
                continue
            sheet.reset_dimensions()  # some programs state a wrong size
            values = list(islice(sheet.iter_rows(max_col=MAX_COLUMNS, values_only=True), rows_left + 1))
            if (rows_left := rows_left - len(values)) < 0:
                raise InputError(f"{name} has more than {MAX_LINES:,} rows, the limit for a workbook.")
            if rows := [TableRow(line, cells) for line, row in enumerate(values, 1) if (cells := _texts(row))]:
                yield Sheet(sheet.title, rows, _find_links(archive, sheet._worksheet_path))


def _texts(values: tuple[object, ...]) -> list[str]:
    cells = ["" if value is None else str(value).strip() for value in values]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _find_links(archive: ZipFile, path: str) -> Links:
    """Read the links from the sheet's XML, since openpyxl skips them in read-only mode."""
    folder, _, file = path.rpartition("/")
    relations, sheet = f"{folder}/_rels/{file}.rels", fromstring(archive.read(path))
    related = get_dependents(archive, relations) if relations in archive.namelist() else ()
    targets = {each.Id: each.Target for each in related}
    places = [(each.get("ref"), targets.get(each.get(f"{{{REL_NS}}}id"))) for each in sheet.iterfind(".//{*}hyperlink")]
    for cell in sheet.iterfind(".//{*}c"):
        if formula := LINK_FORMULA.match(cell.findtext("{*}f", "")):
            places.append((cell.get("r"), formula[1]))
    links: Links = {}
    for place, target in places:
        if place and target and is_explicit_address(target):
            column, row, _, _ = range_boundaries(place)
            if row and column:
                links.setdefault(row, {})[column - 1] = target
    return links


def _build_table(rows: list[TableRow], links: Links) -> Table:
    """Give links columns of their own, after the others. A cell that shows an address keeps it, as does a title."""
    width = max(len(row.cells) for row in rows)
    start = next((row.line for row in rows if sum(map(bool, row.cells)) > 1), 0)
    hidden = {
        (line, at): target
        for line, cells in rows
        for at, target in links.get(line, {}).items()
        if line >= start and at < width and not any(map(is_address, cells[at : at + 1]))
    }
    linked = sorted({at for _, at in hidden})
    table = split_header(
        [
            TableRow(line, [*cells, *[""] * (width - len(cells)), *(hidden.get((line, at), "") for at in linked)])
            for line, cells in rows
        ]
    )
    if not table.header:
        return table
    headings = table.header[:width]
    rest = [row for row in table.rows if row.cells != table.header]
    return Table([*headings, *(f"{headings[at]} (link)" for at in linked)], rest)
