"""CSL-JSON, as pandoc and Zotero read it."""

from collections.abc import Sequence

from pubwatch.citations.names import Name, all_authors, split_names
from pubwatch.formats.jsonl import json_line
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

#: For each type: the CSL type, and the variable for the venue. Zotero rejects a whole file for one type it does not
#: know.
TYPES = {
    "article": ("article-journal", "container-title"),
    "conference": ("paper-conference", "container-title"),
    "chapter": ("chapter", "container-title"),
    "book": ("book", "collection-title"),
    "thesis": ("thesis", "genre"),
    "report": ("report", "genre"),
    "preprint": ("article", "publisher"),
    None: ("article", "publisher"),
}


def write_csl(records: Sequence[Record]) -> str:
    return "[" + ",".join(f"\n  {json_line(_item(record))}" for record in records) + "\n]\n"


def _item(record: Record) -> dict[str, object]:
    citation = normalise(record.citation)
    type_, venue_variable = TYPES[citation.type]
    authors = [*map(_name, all_authors(citation))]
    arxiv = citation.arxiv and f"arXiv:{citation.arxiv}"
    is_preprint = citation.type == "preprint"
    notes = [
        retraction_note(citation),
        None if citation.title else citation.text,
        None if is_preprint else arxiv,
        order_note(citation),
        *record.provenance,
    ]
    texts = {
        "id": record.key,
        "type": type_,
        "title": citation.title,
        "publisher": citation.publisher,
        **({venue_variable: citation.venue} if citation.venue else {}),
        "volume": citation.volume,
        "issue": citation.issue,
        "page": citation.pages or citation.article_number,
        "edition": citation.edition,
        "number": arxiv if is_preprint else None,
        "status": STATUS_WORDS.get(citation.status or ""),
        "DOI": citation.doi,
        "URL": address(citation),
        "abstract": citation.abstract,
    }
    others = {
        "author": [*authors, {"literal": ET_AL}] if authors and citation.et_al else authors,
        "editor": [*map(_name, split_names(citation.editors))],
        "translator": [*map(_name, split_names(citation.translators))],
        "issued": citation.year and {"date-parts": [[*filter(None, [citation.year, citation.month])]]},
        "note": "\n".join(one_line(note) for note in notes if note),
    }
    credit = {"researchers": list(record.researchers), "changed_at": record.changed_at}
    item: dict[str, object] = {name: text and one_line(text) for name, text in texts.items()}
    item |= others
    # `custom` is the place that CSL gives to a program's own data.
    item["custom"] = credit if record.changed_at else None
    return {name: value for name, value in item.items() if value}


def _name(name: Name) -> dict[str, str]:
    if name.is_organisation:
        return {"literal": name.family}
    parts = {"family": name.family, "given": name.given, "non-dropping-particle": name.particle, "suffix": name.suffix}
    return {part: text for part, text in parts.items() if text}
