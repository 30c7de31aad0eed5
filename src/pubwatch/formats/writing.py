"""Records to the text of a file, in the format asked for."""

from collections.abc import Callable, Iterable, Sequence
from typing import Literal

from pubwatch.citations.record import Citation
from pubwatch.errors import InputError
from pubwatch.formats.bibtex import write_bibtex
from pubwatch.formats.csl import write_csl
from pubwatch.formats.jsonl import as_record, json_line
from pubwatch.formats.keys import keyed
from pubwatch.formats.records import Record
from pubwatch.formats.ris import write_ris
from pubwatch.formats.spreadsheet import write_csv

Format = Literal["bibtex", "ris", "csl-json", "csv", "jsonl"]

BIBLIOGRAPHIES: dict[str, Callable[[Sequence[Record]], str]] = {
    "bibtex": write_bibtex,
    "ris": write_ris,
    "csl-json": write_csl,
}


def export(citations: Iterable[Citation], format: Format) -> str:
    """The citations as the text of one file. Save it as UTF-8, with its line ends as they are."""
    return write([Record(citation) for citation in citations], format)


def write(records: Sequence[Record], format: Format) -> str:
    if format == "jsonl":
        return "".join(f"{json_line(as_record(record.citation))}\n" for record in records)
    if format == "csv":
        return write_csv(keyed(records))
    if format not in BIBLIOGRAPHIES:
        raise InputError(f"There is no format {format!r}; use bibtex, ris, csl-json, csv or jsonl.")
    # A blank line given to `parse` keeps its row in a table, but is no work.
    works = [record for record in records if record.citation.title or record.citation.text]
    return BIBLIOGRAPHIES[format](keyed(works))
