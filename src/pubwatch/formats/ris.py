"""RIS, with the tags as Zotero and EndNote read them."""

from collections.abc import Sequence
from pathlib import Path

from pubwatch.citations.names import Name, all_authors, split_names
from pubwatch.formats.records import (
    ET_AL,
    STATUS_WORDS,
    Record,
    address,
    normalise,
    one_line,
    order_note,
    retraction_note,
)

#: For each type: its code, and the tag for the venue. Zotero takes UNPB, which it does not know, for an article.
TYPES = {
    "article": ("JOUR", "T2"),
    "conference": ("CONF", "T2"),
    "chapter": ("CHAP", "T2"),
    "book": ("BOOK", "T2"),
    "thesis": ("THES", "M3"),
    "report": ("RPRT", "M3"),
    "preprint": ("MANSCPT", "T2"),
    None: ("GEN", "T2"),
}


def write_ris(records: Sequence[Record]) -> str:
    return "\r\n".join(map(_reference, records))


def _reference(record: Record) -> str:
    citation = normalise(record.citation)
    code, venue_tag = TYPES[citation.type]
    authors = [*map(_name, all_authors(citation))]
    first_page, _, last_page = (citation.pages or citation.article_number or "").partition("-")
    status = STATUS_WORDS.get(citation.status or "")
    notes = [
        retraction_note(citation),
        None if citation.title else citation.text,
        status,
        order_note(citation),
        *record.provenance,
    ]
    tags: list[tuple[str, object]] = [
        ("TY", code),
        ("ID", record.key),
        *(("AU", name) for name in authors),
        ("AU", authors and citation.et_al and ET_AL),
        *(("ED", _name(name)) for name in split_names(citation.editors)),
        *(("A4", _name(name)) for name in split_names(citation.translators)),
        ("TI", citation.title),
        (venue_tag, citation.venue),
        ("C3", citation.type == "conference" and citation.venue),  # the proceedings, where T2 is the conference
        ("PY", citation.year),
        ("DA", citation.year and citation.month and f"{citation.year}/{citation.month:02}//"),
        ("VL", citation.volume),
        ("IS", citation.issue),
        ("SP", first_page),
        ("EP", last_page),
        ("ET", citation.edition),
        ("PB", citation.publisher),
        ("DO", citation.doi),
        ("AN", citation.arxiv and f"arXiv:{citation.arxiv}"),
        ("UR", address(citation)),
        ("L1", Path(record.file).as_uri() if record.file else citation.pdf_url),
        ("AB", citation.abstract),
        ("N1", "; ".join(filter(None, notes))),
    ]
    return "".join(f"{tag}  - {one_line(value)}\r\n" for tag, value in tags if value) + "ER  - \r\n"


def _name(name: Name) -> str:
    """Format a name. A trailing comma marks an organisation, whose name must not be inverted."""
    return f"{name.family.replace(',', '')}," if name.is_organisation else name.inverted
