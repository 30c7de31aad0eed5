"""Write sites as CSV that can be imported again, and in which no cell runs as a formula."""

import csv
import io
from collections.abc import Iterable, Mapping, Sequence

from pubwatch.formats.spreadsheet import BYTE_ORDER_MARK, escape_cell


def write_csv(fields: Sequence[str], records: Iterable[Mapping[str, object]]) -> str:
    sheet = io.StringIO()
    writer = csv.DictWriter(sheet, fields)
    writer.writeheader()
    writer.writerows({field: _cell(value) for field, value in record.items()} for record in records)
    return BYTE_ORDER_MARK + sheet.getvalue()


def _cell(value: object) -> str:
    return escape_cell("; ".join(value) if isinstance(value, list) else value)
