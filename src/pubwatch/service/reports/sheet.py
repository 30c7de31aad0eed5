"""The report as CSV, with one row for each output."""

import csv
import io
from collections.abc import Iterable, Iterator

from pubwatch.formats.apa import best_url, plain_text
from pubwatch.formats.spreadsheet import BYTE_ORDER_MARK, escape_cell
from pubwatch.service.reports.outputs import Output, iter_outputs
from pubwatch.service.reports.scope import Scope

COLUMNS = (
    *("counted", "reason", "type", "year", "status", "retracted", "researchers", "to_claim"),
    *("citation", "title", "venue", "doi", "url", "note", "key", "id"),
)


def write_sheet(scope: Scope) -> Iterator[str]:
    yield BYTE_ORDER_MARK + _line(COLUMNS)
    for output in iter_outputs(scope):
        cells = _cells(output)
        yield _line(escape_cell(cells[column]) for column in COLUMNS)


def _cells(output: Output) -> dict[str, object]:
    citation = output.citation
    return {
        "counted": "yes" if output.standing.is_counted else "no",
        "reason": output.standing.value,
        "type": citation.type,
        "year": citation.year,
        "status": citation.status,
        "retracted": "yes" if citation.is_retracted else "no",
        "researchers": "; ".join(each.researcher.name for each in output.credited),
        "to_claim": "; ".join(each.researcher.name for each in output.waiting),
        "citation": plain_text(output.reference),
        "title": citation.title,
        "venue": citation.venue or citation.publisher,
        "doi": citation.doi,
        "url": best_url(citation),
        "note": " ".join(output.cautions),
        "key": output.entry.key,
        "id": output.entry.id,
    }


def _line(cells: Iterable[str]) -> str:
    line = io.StringIO()
    csv.writer(line).writerow(cells)
    return line.getvalue()
