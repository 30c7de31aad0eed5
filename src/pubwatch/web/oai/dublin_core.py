"""Write a citation as unqualified Dublin Core, with the info:eu-repo terms that repositories use."""

from collections.abc import Iterable
from urllib.parse import quote
from xml.etree.ElementTree import Element

from pubwatch.citations import Citation
from pubwatch.citations.names import all_authors, split_names
from pubwatch.formats.bibtex import DOCTORAL
from pubwatch.formats.records import STATUS_WORDS, normalise, order_note, retraction_note
from pubwatch.web.filters import web_link
from pubwatch.web.oai.elements import add_text, schema_attributes

PREFIX = "oai_dc"
NAMESPACE = "http://www.openarchives.org/OAI/2.0/oai_dc/"
SCHEMA = "http://www.openarchives.org/OAI/2.0/oai_dc.xsd"
#: Each record declares its own namespaces, since harvesters store it apart from the reply.
ATTRIBUTES = {
    "xmlns:oai_dc": NAMESPACE,
    "xmlns:dc": "http://purl.org/dc/elements/1.1/",
    **schema_attributes(NAMESPACE, SCHEMA),
}
SEMANTICS = "info:eu-repo/semantics/"
TYPES = {
    "article": "article",
    "conference": "conferenceObject",
    "preprint": "preprint",
    "book": "book",
    "chapter": "bookPart",
    "thesis": "doctoralThesis",
    "report": "report",
    None: "other",
}
VERSIONS = {"submitted": "submittedVersion", "to_appear": "acceptedVersion", "published": "publishedVersion"}
INCOMPLETE_AUTHORS = "The list of authors is incomplete"


def write_dublin_core(printed: Citation) -> Element:
    citation = normalise(printed)
    terms = (_type_term(citation), VERSIONS.get(citation.status or ""))
    identifiers = {"doi": citation.doi, "arxiv": citation.arxiv}
    notes = (retraction_note(citation), INCOMPLETE_AUTHORS if citation.et_al else None, order_note(citation))
    fields: dict[str, Iterable[str | None]] = {
        "title": [citation.title or citation.text],
        "creator": [name.inverted for name in all_authors(citation)],
        "contributor": [name.inverted for name in split_names((*citation.editors, *citation.translators))],
        "description": [citation.abstract, *notes],
        "publisher": [citation.publisher],
        "date": [_format_date(citation)],
        "type": [SEMANTICS + term for term in terms if term],
        "identifier": _list_links(citation),
        "source": [_format_source(citation)],
        "relation": [f"{SEMANTICS}altIdentifier/{scheme}/{value}" for scheme, value in identifiers.items() if value],
    }
    record = Element("oai_dc:dc", ATTRIBUTES)
    for name, values in fields.items():
        for value in filter(None, values):
            add_text(record, f"dc:{name}", value)
    return record


def _type_term(citation: Citation) -> str:
    """The vocabulary has no term for a thesis whose degree is unknown."""
    is_other_thesis = citation.type == "thesis" and not DOCTORAL.search(f"{citation.venue or ''} {citation.text}")
    return TYPES[None if is_other_thesis else citation.type]


def _format_date(citation: Citation) -> str | None:
    if not citation.year:
        return None
    return f"{citation.year:04}-{citation.month:02}" if citation.month else f"{citation.year:04}"


def _list_links(citation: Citation) -> list[str]:
    """Return the most lasting link first, since repositories show the first."""
    doi = citation.doi and f"https://doi.org/{quote(citation.doi)}"
    arxiv = citation.arxiv and f"https://arxiv.org/abs/{quote(citation.arxiv)}"
    return list(dict.fromkeys(map(web_link, (doi, arxiv, citation.url, citation.pdf_url))))


def _format_source(citation: Citation) -> str | None:
    """Cite where it appeared, as in "Marine Geology, 12(3), 45-67 (2021)"."""
    if not citation.venue:
        return None
    numbers = (citation.volume or "") + (f"({citation.issue})" if citation.issue else "")
    place = ", ".join(filter(None, (citation.venue, numbers, citation.pages or citation.article_number)))
    when = ", ".join(filter(None, (str(citation.year or ""), STATUS_WORDS.get(citation.status or ""))))
    return f"{place} ({when})" if when else place
