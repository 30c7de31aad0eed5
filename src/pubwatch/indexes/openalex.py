"""OpenAlex, which knows of open copies. It is asked only by DOI, since searches cost a daily budget."""

from dataclasses import replace
from urllib.parse import quote

from pubwatch.citations.citation import Type
from pubwatch.indexes import values
from pubwatch.indexes.client import Client, Endpoint
from pubwatch.indexes.results import Work
from pubwatch.indexes.values import NonsenseError, get, items, string, text
from pubwatch.metadata.record import RawRecord, page_range

BY_DOI = Endpoint("doi", 0.1)
#: A list of this many authors may have been cut short.
MAX_AUTHORS = 100
#: "article" is left out, because conference papers have that type too.
TYPES: dict[str, Type] = {
    "conference-paper": "conference",
    "preprint": "preprint",
    "book": "book",
    "book-chapter": "chapter",
    "dissertation": "thesis",
    "report": "report",
}


def by_doi(client: Client, doi: str) -> list[Work]:
    body = client.find(BY_DOI, f"/works/doi:{quote(doi, safe='')}")
    return [] if body is None else read_work(values.read_json(body))


def read_work(item: object) -> list[Work]:
    """Return the work, or nothing if it has no title."""
    if not (string(item, "id") or string(item, "doi")):
        raise NonsenseError
    authors = [
        text(each, "author", "display_name") or text(each, "raw_author_name") for each in items(item, "authorships")
    ]
    place = get(item, "primary_location")
    locations = [get(item, "best_oa_location"), *(each for each in items(item, "locations") if get(each, "is_oa"))]
    files = (string(each, "pdf_url") for each in locations)
    raw = RawRecord(
        title=values.RETRACTED.sub("", text(item, "title")),
        authors=authors,
        et_al=len(authors) == MAX_AUTHORS,
        date=string(item, "publication_year"),
        venue=text(place, "source", "display_name") or text(place, "raw_source_name"),
        volume=text(item, "biblio", "volume"),
        issue=text(item, "biblio", "issue"),
        pages=page_range(text(item, "biblio", "first_page"), text(item, "biblio", "last_page")),
        type=TYPES.get(string(item, "type")),
        pdf_url=next((url for url in files if url.startswith(("http://", "https://"))), ""),
    )
    if not (citation := raw.citation()):
        return []
    is_retracted = get(item, "is_retracted") is True
    return [Work(replace(citation, doi=values.doi(item, "doi"), abstract=_abstract(item), is_retracted=is_retracted))]


def _abstract(item: object) -> str | None:
    """The abstract is sent as a map from each word to its positions."""
    if not isinstance(inverted := get(item, "abstract_inverted_index"), dict):
        return None
    words = {at: word[:100] for word, places in inverted.items() for at in items(places) if isinstance(at, int)}
    return values.abstract(" ".join(words[at] for at in sorted(words)[: values.MAX_TEXT_LENGTH]))
