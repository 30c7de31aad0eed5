"""Stand-ins for Crossref, DataCite, arXiv and OpenAlex on loopback, which a test fills with invented works.

with IndexServers() as servers:
    servers.install(monkeypatch, "crossref,openalex")  # or Indexes(servers.settings())
    servers.crossref.add(Work("10.5555/tides.1", "Tidal mixing in narrow estuaries", ("Mei Li",), 2023))
    servers.openalex.fault = 503
    ...
    assert len(servers.crossref.requests) == 1
"""

import json
import re
import threading
from dataclasses import dataclass
from urllib.parse import parse_qs, unquote, urlsplit
from xml.sax.saxutils import escape

from pubwatch.settings import INDEXES, Settings
from tests.conftest import LocalSite, Reply


@dataclass(frozen=True)
class Work:
    """A paper, which any of the stand-ins can serve. One on arXiv has `arxiv`, and needs no DOI."""

    doi: str | None
    title: str
    authors: tuple = ()
    year: int | None = None
    venue: str | None = None
    volume: str | None = None
    issue: str | None = None
    pages: str | None = None
    #: As Crossref names it. A preprint is "posted-content".
    type: str = "journal-article"
    abstract: str | None = None
    arxiv: str | None = None
    pdf_url: str | None = None
    is_retracted: bool = False
    #: For a preprint, the DOI of its article.
    published_doi: str | None = None
    #: Keys to add to its JSON record, or to replace there.
    extra: dict | None = None

    @property
    def key(self):
        return (self.doi or f"10.48550/arxiv.{self.arxiv}").lower()


class IndexServer:
    """One index.

    `fault` is given in place of every answer, and `faults` in place of the next ones. Each is a status, a `Reply`,
    or "silence" for no answer at all. `headers` are added to every answer.
    """

    def __init__(self):
        self.works, self.headers, self.fault, self.faults = {}, {}, None, []
        self._site, self._stopped = LocalSite({}), threading.Event()
        self._site.pages = self
        self.url = self._site.url("")

    def add(self, *works):
        self.works |= {work.key: work for work in works}

    @property
    def requests(self):
        """The paths asked for so far, with their queries, decoded."""
        return [unquote(request.path) for request in self._site.requests]

    def stop(self):
        self._stopped.set()
        self._site.stop()

    def get(self, path, default):
        if fault := (self.faults.pop(0) if self.faults else self.fault):
            return (lambda handler: self._stopped.wait()) if fault == "silence" else fault
        url = urlsplit(path)
        reply = self.answer(unquote(url.path), {name: value for name, [value, *_] in parse_qs(url.query).items()})
        return Reply(reply.status, reply.body, reply.headers | self.headers)


def as_json(value, status=200):
    return Reply(status, json.dumps(value), {"Content-Type": "application/json"})


def words(text):
    return set(re.findall(r"\w{3,}", text.lower()))


class Crossref(IndexServer):
    def answer(self, path, query):
        if path == "/works":  # like the real search, it offers whatever shares a word
            asked = words(query["query.bibliographic"])
            scored = [(len(asked & words(work.title)), work) for work in self.works.values()]
            found = [work for score, work in sorted(scored, key=lambda pair: -pair[0]) if score]
            return as_json({"status": "ok", "message": {"items": [*map(self.record, found[: int(query["rows"])])]}})
        if work := self.works.get(path.removeprefix("/works/").lower()):
            return as_json({"status": "ok", "message": self.record(work)})
        return Reply(404, "Resource not found.", {"Content-Type": "text/plain"})

    @staticmethod
    def record(work):
        return {
            "DOI": work.key,
            "type": work.type,
            "title": [work.title],
            "author": [dict(zip(("given", "family"), name.rsplit(" ", 1), strict=True)) for name in work.authors],
            "issued": {"date-parts": [[work.year]]},
            "container-title": [work.venue] if work.venue else [],
            "volume": work.volume,
            "issue": work.issue,
            "page": work.pages,
            "abstract": work.abstract and f"<jats:title>Abstract</jats:title><jats:p>{work.abstract}</jats:p>",
            "updated-by": [{"type": "retraction", "DOI": f"{work.key}.notice"}] * work.is_retracted,
            "relation": {"is-preprint-of": [{"id-type": "doi", "id": work.published_doi}] * bool(work.published_doi)},
        } | (work.extra or {})


class DataCite(IndexServer):
    def answer(self, path, query):
        if not (work := self.works.get(path.removeprefix("/dois/").lower())):
            return as_json({"errors": [{"status": "404"}]}, 404)
        first, _, last = (work.pages or "").partition("-")
        kinds = {"journal-article": "JournalArticle", "proceedings-article": "ConferencePaper"}
        link = {"relationType": "IsVersionOf", "relatedIdentifier": work.published_doi}
        record = {
            "doi": work.key,
            "titles": [{"title": work.title}],
            "creators": [{"name": ", ".join(reversed(name.rsplit(" ", 1)))} for name in work.authors],
            "publicationYear": work.year,
            "publisher": "arXiv" if work.arxiv else "Harbour Press",
            "container": {"title": work.venue, "volume": work.volume, "firstPage": first, "lastPage": last},
            "types": {"resourceTypeGeneral": "Preprint" if work.arxiv else kinds.get(work.type, "Preprint")},
            "descriptions": [{"descriptionType": "Abstract", "description": work.abstract}],
            "relatedIdentifiers": [link] * bool(work.published_doi),
        }
        return as_json({"data": {"attributes": record | (work.extra or {})}})


class Arxiv(IndexServer):
    def answer(self, path, query):
        entries = "".join(
            f"<entry><id>http://arxiv.org/abs/{work.arxiv}v2</id><title>{escape(work.title)}</title>"
            f"<published>{work.year}-03-04T10:00:00Z</published><summary>{escape(work.abstract or '')}</summary>"
            + "".join(f"<author><name>{escape(name)}</name></author>" for name in work.authors)
            + f"<arxiv:doi>{escape(work.published_doi or '')}</arxiv:doi></entry>"
            for work in self.works.values()
            if work.arxiv in query["id_list"].split(",")
        )
        feed = f'<feed xmlns="http://www.w3.org/2005/Atom" xmlns:arxiv="http://arxiv.org/schemas/atom">{entries}</feed>'
        return Reply(200, feed, {"Content-Type": "application/atom+xml"})


class OpenAlex(IndexServer):
    def answer(self, path, query):
        if not (work := self.works.get(path.removeprefix("/works/doi:").lower())):
            return Reply(404, "<h1>Not Found</h1>")
        positions = {}
        for at, word in enumerate((work.abstract or "").split()):
            positions.setdefault(word, []).append(at)
        record = {
            "id": "https://openalex.org/W1",
            "doi": f"https://doi.org/{work.key}",
            "title": work.title,
            "authorships": [{"author": {"display_name": name}} for name in work.authors],
            "publication_year": work.year,
            "primary_location": {"source": None, "raw_source_name": work.venue},
            "biblio": {"volume": work.volume, "issue": work.issue},
            "best_oa_location": work.pdf_url and {"is_oa": True, "pdf_url": work.pdf_url},
            "abstract_inverted_index": positions or None,
            "is_retracted": work.is_retracted,
        }
        return as_json(record | (work.extra or {}))


class IndexServers:
    """All four, each on a port of its own."""

    def __init__(self):
        self.crossref, self.datacite, self.arxiv, self.openalex = Crossref(), DataCite(), Arxiv(), OpenAlex()

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        for name in INDEXES:
            getattr(self, name).stop()

    @property
    def requests(self):
        return [request for name in INDEXES for request in getattr(self, name).requests]

    def environment(self, indexes=",".join(INDEXES)):  # noqa: B008
        """Every base URL is set, whichever indexes are turned on, so that no request can leave the machine."""
        urls = {f"PUBWATCH_{name.upper()}_URL": getattr(self, name).url for name in INDEXES}
        return urls | {"PUBWATCH_INDEXES": indexes, "PUBWATCH_DELAY": "0"}

    def settings(self, *indexes):
        return Settings.from_environment(self.environment(*indexes))

    def install(self, monkeypatch, *indexes):
        for variable, value in self.environment(*indexes).items():
            monkeypatch.setenv(variable, value)
