"""What the indexes say of a citation."""

from dataclasses import dataclass

from pubwatch.citations import Citation

#: Each index's name as it is shown to users.
LABELS = {"crossref": "Crossref", "datacite": "DataCite", "arxiv": "arXiv", "openalex": "OpenAlex", "orcid": "ORCID"}


@dataclass(frozen=True, slots=True)
class IndexRecord:
    #: The name of the index, as in PUBWATCH_INDEXES.
    index: str
    citation: Citation


@dataclass(frozen=True, slots=True)
class Lookup:
    """The answers about one citation. It can be stored as JSON."""

    #: Each index's matching record, the most authoritative first.
    records: tuple[IndexRecord, ...] = ()
    #: The published form of a preprint.
    published: IndexRecord | None = None
    #: The indexes that could not be asked. Without them, no records means that the paper was not found.
    failed: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Work:
    """A record as a client read it, before it is matched."""

    citation: Citation
    #: The same with the other titles, venue names and years that the index gives.
    variants: tuple[Citation, ...] = ()
    #: For a preprint, the DOI of its article.
    published_doi: str | None = None
