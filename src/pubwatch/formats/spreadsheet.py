"""Write CSV in which a spreadsheet runs no cell as a formula and turns none into a date."""

import csv
import io
import re
import unicodedata
from collections.abc import Mapping, Sequence
from hashlib import blake2b
from typing import get_args

from pubwatch.citations.citation import Citation, LinkKind
from pubwatch.citations.names import all_authors, split_names
from pubwatch.formats.records import ET_AL, Record, normalise, one_line, order_note, origin_note, retraction_note

#: Without it, Excel reads UTF-8 in the computer's old code page.
BYTE_ORDER_MARK = "\ufeff"
FORMULA_STARTS = tuple("=+-@＝＋－＠")
#: What a spreadsheet would round or rewrite: "012345", "12e3", "4.10", "3:15".
FRAGILE_NUMBER = re.compile(r"0\d+|\d{12,}|\d+(?:[eE.,:]\d+)+")
LINK_COLUMNS: dict[str, LinkKind] = {f"{kind}_url": kind for kind in get_args(LinkKind)}
#: The columns that `pubwatch correct` reads back, apart from "hide". Files in use depend on their order.
EDITABLE_COLUMNS = (
    *("type", "title", "authors", "editors", "year", "month", "venue", "volume", "issue", "pages", "article_number"),
    *("publisher", "status", "doi", "arxiv", "url", "pdf_url", *LINK_COLUMNS),
    *("edition", "translators", "abstract", "researchers"),
)
#: This column has a hash of the id and of each editable cell, by which the cells that a user has edited are found.
HASH_COLUMN = "as_exported"
HASH_VERSION = "v1"


def write_csv(records: Sequence[Record]) -> str:
    sheet = io.StringIO()
    writer = csv.writer(sheet)
    writer.writerow(list_columns())
    writer.writerows([*cells.values(), _hash_row(cells)] for cells in map(as_cells, records))
    return BYTE_ORDER_MARK + sheet.getvalue()


def list_columns() -> list[str]:
    return [*_row(Record(Citation())), HASH_COLUMN]


def as_cells(record: Record) -> dict[str, str]:
    """Return a record's cells by column, without that of the hashes."""
    return {column: escape_cell(value) for column, value in _row(record).items()}


def hash_cell(cell: str) -> str:
    """Return a short hash, which is empty for an empty cell. Spacing and a leading apostrophe do not change it."""
    if not cell:
        return ""
    text = unicodedata.normalize("NFC", one_line(cell.replace(BYTE_ORDER_MARK, ""))).lstrip("'")
    return text and blake2b(text.encode(), digest_size=3).hexdigest()


def _hash_row(cells: Mapping[str, str]) -> str:
    hashes = (hash_cell(cells[column]) for column in ("id", *EDITABLE_COLUMNS))
    return cells["id"] and ".".join([HASH_VERSION, *hashes, "end"])


def split_hashes(cell: str) -> dict[str, str] | None:
    """Return the hashes in a cell of `HASH_COLUMN` by column, or None if it is damaged."""
    version, *hashes = cell.lower().split(".")
    if version != HASH_VERSION or len(hashes) != len(EDITABLE_COLUMNS) + 2:
        return None
    return dict(zip(("id", *EDITABLE_COLUMNS), hashes, strict=False))


def _row(record: Record) -> dict[str, object]:
    citation = normalise(record.citation)
    authors = [name.inverted for name in all_authors(citation)]
    links = {link.kind: link.url for link in reversed(citation.links)}
    return {
        "key": record.key,
        "type": citation.type,
        "title": citation.title,
        "authors": "; ".join([*authors, ET_AL] if authors and citation.et_al else authors),
        "editors": "; ".join(name.inverted for name in split_names(citation.editors)),
        "year": citation.year,
        "month": citation.month,
        "venue": citation.venue,
        "volume": protect_number(citation.volume),
        "issue": protect_number(citation.issue),
        "pages": protect_number(citation.pages),
        "article_number": protect_number(citation.article_number),
        "publisher": citation.publisher,
        "status": citation.status,
        "doi": citation.doi,
        "arxiv": citation.arxiv and f"arXiv:{citation.arxiv}",
        "url": citation.url,
        "pdf_url": citation.pdf_url,
        "confidence": None if citation.confidence is None else round(citation.confidence, 3),
        "id": record.id,
        "researcher": record.researcher,
        "site": record.site,
        "source": citation.source,
        "first_seen": record.first_seen,
        "section": citation.section,
        "text": citation.text,
        **{column: links.get(kind) for column, kind in LINK_COLUMNS.items()},
        "edition": citation.edition,
        "translators": "; ".join(name.inverted for name in split_names(citation.translators)),
        "note": "; ".join(filter(None, [retraction_note(citation), order_note(citation)])),
        "abstract": citation.abstract,
        "completed_from": origin_note(citation),
        "researchers": "; ".join(record.researchers),
        "changed_at": record.changed_at,
        "hide": None,
    }


def protect_number(printed: str | None) -> str | None:
    """Keep a spreadsheet from converting a number or a range. "3-12" would become a date, but "3–12" stays text."""
    if printed and FRAGILE_NUMBER.fullmatch(printed):
        return f"no. {printed}"
    return printed and re.sub(r"(?<=\w) ?[-/]+ ?(?=\w)", "–", printed)


def escape_cell(value: object) -> str:
    """Return a value as a one-line cell that no spreadsheet runs as a formula."""
    text = "" if value is None else one_line(value)
    return f"'{text}" if text.startswith(FORMULA_STARTS) else text


def unescape_cell(cell: str) -> str:
    """Strip a cell, and remove the apostrophe that stops a spreadsheet from running it as a formula."""
    cell = cell.strip()
    return cell[1:] if cell.startswith("'") and cell[1:].startswith(FORMULA_STARTS) else cell
