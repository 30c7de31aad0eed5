"""Write sites as CSV that can be imported again, and in which no cell runs as a formula."""

import csv
import io
from collections.abc import Iterable, Mapping, Sequence

from pubwatch.formats.spreadsheet import BYTE_ORDER_MARK, escape_cell
from pubwatch.watchlist.labels import join_tags


def write_csv(fields: Sequence[str], records: Iterable[Mapping[str, object]]) -> str:
    sheet = io.StringIO()
    writer = csv.DictWriter(sheet, fields)
    writer.writeheader()
    writer.writerows({field: _cell(field, value) for field, value in record.items()} for record in records)
    return BYTE_ORDER_MARK + sheet.getvalue()


def _cell(field: str, value: object) -> str:
    if isinstance(value, list):
        value = join_tags(value, "; ") if field == "tags" else " ".join(value)
    return escape_cell(value)
