"""Says where each field of a folder's paper came from."""

from typing import NamedTuple

from pubwatch.citations import Citation
from pubwatch.indexes.results import LABELS
from pubwatch.service.display_text import format_authors
from pubwatch.service.folder.entries import FolderEntry, find_lookup, printed_citation

FIELD_LABELS = {
    "title": "Title",
    "authors": "Authors",
    "editors": "Editors",
    "translators": "Translators",
    "venue": "Venue",
    "year": "Year",
    "month": "Month",
    "volume": "Volume",
    "issue": "Issue",
    "pages": "Pages",
    "article_number": "Article number",
    "edition": "Edition",
    "publisher": "Publisher",
    "type": "Type",
    "status": "Status",
    "doi": "DOI",
    "arxiv": "arXiv",
    "pdf_url": "Full text",
    "url": "Link",
}


class SourcedField(NamedTuple):
    label: str
    value: str
    source: str


def list_fields(entry: FolderEntry) -> list[SourcedField]:
    """Return the fields that have a value, if an index gave any of them."""
    citation = entry.citation
    if not citation.completed_from:
        return []
    values = {name: getattr(citation, name) for name in FIELD_LABELS} | {
        "authors": format_authors(citation) if citation.authors else "",
        "editors": ", ".join(citation.editors),
        "translators": ", ".join(citation.translators),
        "status": (citation.status or "").replace("_", " "),
    }
    return [
        SourcedField(FIELD_LABELS[name], str(value), find_source(entry, name))
        for name, value in values.items()
        if value
    ]


def find_article(entry: FolderEntry) -> Citation | None:
    """Return the article that an index links the paper to, while its sites list only the preprint."""
    lookup = find_lookup(printed_citation(entry.row, entry.versions), entry.versions)
    article = lookup.published.citation if lookup and lookup.published else None
    return article if article and article.doi != entry.citation.doi else None


def find_source(entry: FolderEntry, field: str) -> str:
    if field in entry.row.edits:
        return "You"
    index = dict(entry.citation.completed_from).get(field)
    return LABELS.get(index, index) if index else "You" if entry.row.is_added and not entry.versions else "The site"
