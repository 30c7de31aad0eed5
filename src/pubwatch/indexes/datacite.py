"""DataCite, which registers the DOIs of arXiv, Zenodo, LIPIcs and many repositories."""

from dataclasses import replace
from urllib.parse import quote

from pubwatch.citations.citation import Type
from pubwatch.citations.identifiers import find_arxiv
from pubwatch.identity.features import ARXIV_DOI
from pubwatch.indexes import values
from pubwatch.indexes.client import Client, Endpoint
from pubwatch.indexes.results import Work
from pubwatch.indexes.values import NonsenseError, items, string, text
from pubwatch.metadata.record import RawRecord, page_range

#: 500 requests in five minutes.
BY_DOI = Endpoint("doi", 0.6)
TYPES: dict[str, Type] = {
    "JournalArticle": "article",
    "DataPaper": "article",
    "ConferencePaper": "conference",
    "Preprint": "preprint",
    "Book": "book",
    "BookChapter": "chapter",
    "Dissertation": "thesis",
    "Report": "report",
}


def by_doi(client: Client, doi: str) -> list[Work]:
    body = client.find(BY_DOI, f"/dois/{quote(doi, safe='')}")
    return [] if body is None else read_work(values.read_json(body, "data", "attributes"))


def read_work(item: object) -> list[Work]:
    """Return the work, or nothing if it has no title."""
    if not (doi := values.doi(item, "doi")):
        raise NonsenseError
    arxiv = find_arxiv(f"arXiv:{doi.removeprefix(ARXIV_DOI)}", ()) if doi.startswith(ARXIV_DOI) else None
    kind = "preprint" if arxiv else TYPES.get(string(item, "types", "resourceTypeGeneral"))
    publisher = text(item, "publisher") or text(item, "publisher", "name")
    titles = sorted(items(item, "titles"), key=lambda title: bool(string(title, "titleType")))
    raw = RawRecord(
        title=text(titles[0], "title") if titles else "",
        authors=[_name(creator) for creator in items(item, "creators")],
        date=string(item, "publicationYear"),
        venue=text(item, "container", "title") or (publisher if kind == "preprint" else ""),
        volume=text(item, "container", "volume"),
        issue=text(item, "container", "issue"),
        pages=page_range(text(item, "container", "firstPage"), text(item, "container", "lastPage")),
        publisher="" if kind in ("preprint", "article") else publisher,
        type=kind,
        pdf_url=f"https://arxiv.org/pdf/{arxiv}" if arxiv else "",
    )
    if not (citation := raw.citation()):
        return []
    abstracts = (
        values.abstract(each, "description")
        for each in items(item, "descriptions")
        if string(each, "descriptionType") == "Abstract"
    )
    articles = (
        values.doi(each, "relatedIdentifier")
        for each in items(item, "relatedIdentifiers")
        if arxiv and string(each, "relationType") == "IsVersionOf"  # at Zenodo it names the DOI of all versions
    )
    citation = replace(citation, doi=doi, arxiv=arxiv, abstract=next(filter(None, abstracts), None))
    return [Work(citation, published_doi=next(filter(None, articles), None))]


def _name(creator: object) -> str:
    given, family = text(creator, "givenName"), text(creator, "familyName")
    return f"{given} {family}" if given and family else text(creator, "name") or family
