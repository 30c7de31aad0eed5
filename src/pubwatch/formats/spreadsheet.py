"""Write CSV in which a spreadsheet runs no cell as a formula and turns none into a date."""

import csv
import io
import re
from collections.abc import Sequence
from typing import get_args

from pubwatch.citations.citation import Citation, LinkKind
from pubwatch.citations.names import all_authors, split_names
from pubwatch.formats.records import ET_AL, Record, normalise, one_line, order_note, origin_note, retraction_note

#: Without it, Excel reads UTF-8 in the computer's old code page.
BYTE_ORDER_MARK = "\ufeff"
FORMULA_STARTS = tuple("=+-@＝＋－＠")
#: What a spreadsheet would round or rewrite: "012345", "12e3", "4.10", "3:15".
FRAGILE_NUMBER = re.compile(r"0\d+|\d{12,}|\d+(?:[eE.,:]\d+)+")


def write_csv(records: Sequence[Record]) -> str:
    sheet = io.StringIO()
    writer = csv.writer(sheet)
    writer.writerow(_row(Record(Citation())).keys())
    writer.writerows(map(escape_cell, _row(record).values()) for record in records)
    return BYTE_ORDER_MARK + sheet.getvalue()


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
        "volume": _number(citation.volume),
        "issue": _number(citation.issue),
        "pages": _number(citation.pages),
        "article_number": _number(citation.article_number),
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
        **{f"{kind}_url": links.get(kind) for kind in get_args(LinkKind)},
        "edition": citation.edition,
        "translators": "; ".join(name.inverted for name in split_names(citation.translators)),
        "note": "; ".join(filter(None, [retraction_note(citation), order_note(citation)])),
        "abstract": citation.abstract,
        "completed_from": origin_note(citation),
    }


def _number(printed: str | None) -> str | None:
    """Keep a spreadsheet from converting a number or a range. "3-12" would become a date, but "3–12" stays text."""
    if printed and FRAGILE_NUMBER.fullmatch(printed):
        return f"no. {printed}"
    return printed and re.sub(r"(?<=\w) ?[-/]+ ?(?=\w)", "–", printed)


def escape_cell(value: object) -> str:
    """Return a value as a one-line cell that no spreadsheet runs as a formula."""
    text = "" if value is None else one_line(value)
    return f"'{text}" if text.startswith(FORMULA_STARTS) else text
