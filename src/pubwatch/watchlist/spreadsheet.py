"""Sites as CSV in which no cell is run as a formula, and which `read` takes back."""

import csv
import io
from collections.abc import Iterable, Mapping, Sequence

from pubwatch.formats.records import one_line
from pubwatch.formats.spreadsheet import BYTE_ORDER_MARK, FORMULA_STARTS


def write_csv(fields: Sequence[str], records: Iterable[Mapping[str, object]]) -> str:
    sheet = io.StringIO()
    writer = csv.DictWriter(sheet, fields)
    writer.writeheader()
    writer.writerows({field: _cell(value) for field, value in record.items()} for record in records)
    return BYTE_ORDER_MARK + sheet.getvalue()


def _cell(value: object) -> str:
    text = one_line("; ".join(value) if isinstance(value, list) else "" if value is None else value)
    return f"'{text}" if text.startswith(FORMULA_STARTS) else text
