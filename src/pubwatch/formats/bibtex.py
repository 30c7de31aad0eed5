"""BibTeX, in UTF-8, with the entry types that BibTeX and biblatex share."""

import re
from collections.abc import Sequence
from pathlib import Path

from pubwatch.citations.names import Name, all_authors, split_names
from pubwatch.formats.latex import escape, verbatim
from pubwatch.formats.records import (
    CONTROL,
    STATUS_WORDS,
    Record,
    address,
    normalise,
    one_line,
    order_note,
    retraction_note,
)

#: For each type: the entry's type, the field for the venue, and the field for the publisher.
ENTRIES = {
    "article": ("article", "journal", "publisher"),
    "conference": ("inproceedings", "booktitle", "publisher"),
    "chapter": ("incollection", "booktitle", "publisher"),
    "book": ("book", "series", "publisher"),
    "thesis": ("phdthesis", "type", "school"),
    "report": ("techreport", "type", "institution"),
    "preprint": ("misc", "howpublished", "publisher"),
    None: ("misc", "howpublished", "publisher"),
}
MONTHS = dict(enumerate(("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"), 1))
#: Text that BibTeX would read as a separator between names or between the parts of one.
NAME_SEPARATOR = re.compile(r"(?i),|(?<!\S)and(?!\S)|^others$")
DOCTORAL = re.compile(r"(?i)ph\.? ?d|d\.? ?phil|do[ck]tor|dout|dott|博士|박사")
#: What Zotero and JabRef expect to be escaped in a `file` field.
FILE_SYNTAX = re.compile(r"[\\:;$]")
#: A pair of braces that BibTeX, Zotero and JabRef all leave in a path, as in "{2026}".
PLAIN_BRACES = re.compile(r"(?<!\\)\{[^{}\\]+\}")


def write_bibtex(records: Sequence[Record]) -> str:
    return "\n".join(map(_entry, records))


def _entry(record: Record) -> str:
    citation = normalise(record.citation)
    kind, venue_field, publisher_field = ENTRIES[citation.type]
    venue = citation.venue
    if citation.type == "thesis" and not venue and not DOCTORAL.search(citation.text):
        venue = "Thesis"  # or styles would call every thesis a PhD thesis
    fields = {
        "author": _names(all_authors(citation), citation.et_al),
        "editor": _names(split_names(citation.editors)),
        "translator": _names(split_names(citation.translators)),
        "title": _protect_case(citation.title),
        venue_field: _protect_case(venue) if venue_field in ("booktitle", "series") else _text(venue),
        "year": _text(citation.year),
        "month": MONTHS.get(citation.month or 0),
        "volume": _text(citation.volume),
        "number": _text(citation.issue),
        "pages": citation.pages and re.sub("-+", "--", _text(citation.pages) or ""),
        "eid": _text(citation.article_number),
        "edition": _text(citation.edition),
        publisher_field: _publisher(citation.publisher),
        "doi": _address(citation.doi),
        "eprint": _address(citation.arxiv),
        "archiveprefix": citation.arxiv and "{arXiv}",
        "url": _address(address(citation)),
        "pdf": None if record.file else _address(citation.pdf_url),  # Zotero would attach both
        "file": record.file and _attachment(record.file),
        "pubstate": _text(STATUS_WORDS.get(citation.status or "")),
        "note": _text("; ".join(filter(None, [retraction_note(citation), None if citation.title else citation.text]))),
        "abstract": _text(citation.abstract),
        "annote": _text("; ".join(filter(None, [order_note(citation), *record.provenance]))),
    }
    lines = (f"  {name} = {value},\n" for name, value in fields.items() if value)
    return f"@{kind}{{{record.key},\n{''.join(lines)}}}\n"


def _text(value: str | int | None) -> str | None:
    return f"{{{escape(one_line(value))}}}" if value else None


def _protect_case(title: str | None) -> str | None:
    """Wrap a title in double braces, which stop styles from changing its capitals."""
    return f"{{{_text(title)}}}" if title else None


def _publisher(publisher: str | None) -> str | None:
    """Protect a publisher such as "Taylor and Francis", which biblatex would split in two."""
    return _protect_case(publisher) if " and " in (publisher or "") else _text(publisher)


def _address(value: str | None) -> str | None:
    return f"{{{verbatim(one_line(value))}}}" if value else None


def _attachment(path: str) -> str:
    """Format a path as "description:path:type". One that BibTeX cannot hold becomes a URI, which Zotero reads."""
    if re.search("[{}]", PLAIN_BRACES.sub("", path)) or CONTROL.search(path):
        path = Path(path).as_uri()
    escaped = FILE_SYNTAX.sub(r"\\\g<0>", path)
    return f"{{Full text:{escaped}:PDF}}"


def _names(names: Sequence[Name], et_al: bool = False) -> str | None:
    return f"{{{' and '.join([*map(_name, names), *['others'] * et_al])}}}" if names else None


def _name(name: Name) -> str:
    if name.is_organisation or not name.given:
        return f"{{{escape(one_line(name.inverted))}}}"
    parts = (escape(one_line(part)) for part in (name.surname, name.suffix, name.given) if part)
    return ", ".join(f"{{{part}}}" if NAME_SEPARATOR.search(part) else part for part in parts)
