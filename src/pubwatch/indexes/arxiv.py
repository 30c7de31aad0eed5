"""arXiv, whose API answers in Atom."""

from dataclasses import replace
from urllib.parse import urlencode
from xml.etree import ElementTree

from pubwatch.citations.identifiers import find_arxiv
from pubwatch.identity.features import ARXIV_DOI
from pubwatch.indexes import values
from pubwatch.indexes.client import Client, Endpoint
from pubwatch.indexes.results import Work
from pubwatch.indexes.values import NonsenseError, string, text
from pubwatch.metadata.record import RawRecord

BY_NUMBER = Endpoint("id", 3)
ATOM, ARXIV = "{http://www.w3.org/2005/Atom}", "{http://arxiv.org/schemas/atom}"


class _TreeBuilder(ElementTree.TreeBuilder):
    def doctype(self, name: str, pubid: str | None, system: str | None) -> None:
        """Refuse a document type, whose entities could expand without limit. arXiv sends none."""
        raise NonsenseError


def by_number(client: Client, number: str) -> list[Work]:
    body = client.find(BY_NUMBER, f"?{urlencode({'id_list': number, 'max_results': 1})}")
    return [] if body is None else read_feed(body)


def read_feed(body: bytes) -> list[Work]:
    try:
        feed = ElementTree.fromstring(body, ElementTree.XMLParser(target=_TreeBuilder()))
    except (ElementTree.ParseError, ValueError, LookupError) as error:  # the last two: an unknown encoding
        raise NonsenseError from error
    if feed.tag != f"{ATOM}feed":
        raise NonsenseError
    return list(filter(None, map(_read_entry, feed.findall(f"{ATOM}entry"))))


def _read_entry(entry: ElementTree.Element) -> Work | None:
    """Return None for the entry that stands for an error, which has no arXiv number."""
    number = find_arxiv(string(entry.findtext(f"{ATOM}id")), ())
    raw = RawRecord(
        title=text(entry.findtext(f"{ATOM}title")),
        authors=[text(author.findtext(f"{ATOM}name")) for author in entry.findall(f"{ATOM}author")],
        date=string(entry.findtext(f"{ATOM}published")),
        venue="arXiv",
        type="preprint",
        pdf_url=f"https://arxiv.org/pdf/{number}",
    )
    if not number or not (citation := raw.citation()):
        return None
    abstract = values.abstract(entry.findtext(f"{ATOM}summary"))
    citation = replace(citation, arxiv=number, doi=ARXIV_DOI + number, abstract=abstract)
    return Work(citation, published_doi=values.doi(entry.findtext(f"{ARXIV}doi")))
