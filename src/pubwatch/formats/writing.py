"""Write records in the requested format."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import Literal

from pubwatch.citations.citation import Citation
from pubwatch.errors import InputError
from pubwatch.formats.bibtex import write_bibtex
from pubwatch.formats.csl import write_csl
from pubwatch.formats.jsonl import as_record, json_line
from pubwatch.formats.keys import assign_keys
from pubwatch.formats.records import Record
from pubwatch.formats.ris import write_ris
from pubwatch.formats.spreadsheet import write_csv

Format = Literal["bibtex", "ris", "csl-json", "csv", "jsonl"]

BIBLIOGRAPHIES: dict[str, Callable[[Sequence[Record]], str]] = {
    "bibtex": write_bibtex,
    "ris": write_ris,
    "csl-json": write_csl,
}
RECORDS_PER_PART = 500
BETWEEN_ENTRIES = {"bibtex": "\n", "ris": "\r\n"}


def export(citations: Iterable[Citation], format: Format) -> str:
    """Return the citations as the text of one file. Save it as UTF-8, without translating its line endings."""
    return write([Record(citation) for citation in citations], format)


def write(records: Sequence[Record], format: Format) -> str:
    if format == "jsonl":
        return "".join(f"{json_line(as_record(record.citation))}\n" for record in records)
    if format == "csv":
        return write_csv(assign_keys(records))
    if format not in BIBLIOGRAPHIES:
        raise InputError(f"There is no format {format!r}; use bibtex, ris, csl-json, csv or jsonl.")
    # A blank line given to `parse` keeps its row in JSON Lines and CSV, but gets no bibliography entry.
    works = [record for record in records if record.citation.title or record.citation.text]
    return BIBLIOGRAPHIES[format](assign_keys(works))


def write_in_parts(records: Iterable[Record], format: Format) -> Iterator[str]:
    """Yield the text of `write` in parts, for more records than fit in memory. They must already have keys."""
    rest = iter(records)
    text = write(list(islice(rest, RECORDS_PER_PART)), format)
    while some := list(islice(rest, RECORDS_PER_PART)):
        more = write(some, format)
        if format == "csl-json":  # two arrays become one
            text, more = text.rstrip("]\n") + ",", more.removeprefix("[")
        elif format == "csv":
            more = more.partition("\n")[2]
        else:
            more = BETWEEN_ENTRIES.get(format, "") + more
        yield text
        text = more
    yield text
