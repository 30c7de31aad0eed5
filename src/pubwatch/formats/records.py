"""What every format is given, and what the formats of reference managers make of it alike."""

import re
from dataclasses import dataclass, replace

from pubwatch.citations.citation import STANDALONE, Citation, Type
from pubwatch.text.words import kinds_in

#: Stands as the last author where the list is cut short, in the formats that have no mark of their own.
ET_AL = "et al."
STATUS_WORDS = {"submitted": "submitted", "to_appear": "forthcoming"}
CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


@dataclass(frozen=True, slots=True)
class Record:
    """A citation, and what is known of it besides what the page prints."""

    citation: Citation
    #: The key that it was given for good. Without one, it gets the key that its fields make.
    key: str | None = None
    #: The permanent id of its publication.
    id: str | None = None
    site: str | None = None
    researcher: str | None = None
    first_seen: str | None = None

    @property
    def provenance(self) -> list[str]:
        """For a note, the lines that trace a publication in a folder back to where it was found."""
        facts = {
            "id": self.id,
            "researcher": self.researcher,
            "source": self.citation.source,
            "first-seen": self.first_seen,
        }
        # Zotero and pandoc would take a bare "source: ..." for a field of the work.
        return [f"pubwatch-{name}: {fact}" for name, fact in facts.items() if fact] if self.id else []


def catalogued(citation: Citation) -> Citation:
    """As a catalogue wants it: with a type if the fields show one, and with no publisher given twice."""
    type_ = citation.type or _likely_type(citation)
    if type_ in STANDALONE and citation.venue:
        publisher = citation.publisher or citation.venue
        is_repeated = citation.venue.casefold() in publisher.casefold()
        return replace(citation, type=type_, publisher=publisher, venue=None if is_repeated else citation.venue)
    return replace(citation, type=type_)


def address(citation: Citation) -> str | None:
    """The one link, for formats that have room for one."""
    return citation.url or citation.pdf_url or (citation.arxiv and f"https://arxiv.org/abs/{citation.arxiv}")


def one_line(value: object) -> str:
    """Without line ends or control characters, either of which could end a field."""
    return " ".join(CONTROL.sub(" ", str(value)).split())


def _likely_type(citation: Citation) -> Type | None:
    venue = citation.venue or ""
    named = kinds_in("heading", venue)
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
