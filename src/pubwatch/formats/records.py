"""The record that every writer takes, and the normalisation that the writers share."""

import re
from dataclasses import dataclass, replace

from pubwatch.citations.citation import STANDALONE, Citation, Type
from pubwatch.citations.names import all_authors, split_names
from pubwatch.metadata.record import is_edited_book
from pubwatch.text.words import find_kinds

#: Written as the last author of a truncated list, in formats that have no marker of their own.
ET_AL = "et al."
STATUS_WORDS = {"submitted": "submitted", "to_appear": "forthcoming"}
UNKNOWN_ORDER = "The order of authors is not known"
RETRACTED = "Retracted"
CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


@dataclass(frozen=True, slots=True)
class Record:
    """A citation, with the facts about it that are not on its page."""

    citation: Citation
    #: Its permanent citation key. If None, a key is built from its fields.
    key: str | None = None
    #: The permanent id of its publication.
    id: str | None = None
    site: str | None = None
    researcher: str | None = None
    first_seen: str | None = None
    #: The names of the followed researchers who wrote it.
    researchers: tuple[str, ...] = ()
    changed_at: str | None = None
    #: The absolute path of its saved full text.
    file: str | None = None

    @property
    def provenance(self) -> list[str]:
        """The lines of a note that say where a publication in a folder or a crawl was found, and what completed it."""
        facts = {
            "id": self.id,
            "researcher": self.researcher,
            "site": None if self.id else self.site,
            "source": self.citation.source,
            "first-seen": self.first_seen,
        }
        # Zotero and pandoc would take a bare "source: ..." for a field of the work.
        facts = (facts if self.id or self.researcher else {}) | {"completed": origin_note(self.citation)}
        return [f"pubwatch-{name}: {fact}" for name, fact in facts.items() if fact]


def normalise(citation: Citation) -> Citation:
    """Prepare a citation for export: infer a missing type, and remove a venue that repeats the publisher."""
    if is_edited_book(citation):
        citation = replace(citation, type=citation.type or "book", omits_owner=False)
    type_ = citation.type or _infer_type(citation)
    if type_ in STANDALONE and citation.venue:
        publisher = citation.publisher or citation.venue
        is_repeated = citation.venue.casefold() in publisher.casefold()
        return replace(citation, type=type_, publisher=publisher, venue=None if is_repeated else citation.venue)
    return replace(citation, type=type_)


def order_note(citation: Citation) -> str | None:
    """Return a note if the page's owner is put before co-authors, since "with X" does not say who comes first."""
    is_added = citation.omits_owner and len(all_authors(citation)) > len(split_names(citation.authors)) > 0
    return UNKNOWN_ORDER if is_added else None


def retraction_note(citation: Citation) -> str | None:
    return RETRACTED if citation.is_retracted else None


def origin_note(citation: Citation) -> str | None:
    """Return which index gave which fields, as in "doi, volume from crossref; pdf_url from openalex"."""
    given: dict[str, list[str]] = {}
    for field, index in citation.completed_from:
        given.setdefault(index, []).append(field)
    return "; ".join(f"{', '.join(fields)} from {index}" for index, fields in given.items()) or None


def address(citation: Citation) -> str | None:
    """Return the best link, for formats that have only one URL field."""
    return citation.url or citation.pdf_url or (citation.arxiv and f"https://arxiv.org/abs/{citation.arxiv}")


def one_line(value: object) -> str:
    """Return a value as text without line breaks or control characters, which could end a field."""
    return " ".join(CONTROL.sub(" ", str(value)).split())


def _infer_type(citation: Citation) -> Type | None:
    venue = citation.venue or ""
    named = find_kinds("heading", venue)
    for type_ in ("thesis", "report", "preprint", "conference"):
        if type_ in named:
            return type_
    if "arxiv" in venue.lower() or (not venue and (citation.arxiv or citation.status == "submitted")):
        return "preprint"
    if venue and citation.editors:
        return "chapter"
    if citation.publisher and venue in ("", citation.publisher):
        return "book"
    return "article" if venue else None
