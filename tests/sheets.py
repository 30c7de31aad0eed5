"""Export a folder as CSV, and save it again as a spreadsheet would."""

import csv
import io

from pubwatch.formats.spreadsheet import write_csv
from pubwatch.service.folder import entries


def export_rows(user):
    found = sorted(entries.iter_entries(entries.select(user)), key=lambda entry: entry.row.id)
    return parse_rows(write_csv([entry.record for entry in found]))


def parse_rows(text):
    return list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"), newline="")))


def save_rows(rows, encoding="utf-8-sig", **dialect):
    text = io.StringIO()
    writer = csv.DictWriter(text, list(rows[0]), **dialect)
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue().encode(encoding, "replace")
