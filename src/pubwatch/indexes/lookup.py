"""Decides which indexes to ask about a citation, and remembers their answers and failures."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from typing import Self

from pubwatch.citations import Citation
from pubwatch.errors import FetchError, InputError
from pubwatch.identity import Features, relate
from pubwatch.identity.features import ARXIV_DOI, is_preprint
from pubwatch.indexes import arxiv, crossref, datacite, openalex
from pubwatch.indexes.client import Client
from pubwatch.indexes.matching import find_match, is_stated_preprint
from pubwatch.indexes.results import LABELS, IndexRecord, Lookup, Work
from pubwatch.indexes.values import NonsenseError
from pubwatch.settings import INDEXES, Settings

Request = Callable[[Client, str], list[Work]]
MAX_CACHED_ANSWERS = 5000
MAX_QUERY_AUTHORS = 3


class Indexes:
    """The indexes that `settings.indexes` names. Use one object for one run, from one thread."""

    def __init__(self, settings: Settings) -> None:
        for name in set(settings.indexes) - set(INDEXES):
            raise InputError(f"There is no index {name!r}; use crossref, datacite, arxiv or openalex.")
        self._clients = {name: Client(name, settings) for name in settings.indexes}
        self._request = lru_cache(MAX_CACHED_ANSWERS)(self._send)
        #: One sentence for each index that has failed. It is not asked again.
        self.errors: dict[str, str] = {}
        #: The seconds for which a failed index has asked to be left alone.
        self.retry_after: dict[str, float] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._request.cache_clear()

    def look_up(self, citation: Citation) -> Lookup:
        """Ask the indexes about a citation. This waits for their rate limits, and their failures do not raise."""
        return _Inquiry(self, citation).run()

    def ask(self, index: str, request: Request, argument: str) -> list[Work] | None:
        """Return an index's answer, which is empty if the index is turned off, or None if it has failed."""
        if index not in self._clients:
            return []
        if index in self.errors:
            return None
        try:
            return self._request(index, request, argument)
        except NonsenseError:
            reason = "Its reply is not in the format of its API."
        except FetchError as error:
            reason = str(error)
        self.errors[index] = f"{LABELS[index]} could not be asked: {reason.replace('Its ', 'its ', 1)}"
        if seconds := self._clients[index].retry_after:
            self.retry_after[index] = seconds
        return None

    def _send(self, index: str, request: Request, argument: str) -> list[Work]:
        return request(self._clients[index], argument)


class _Inquiry:
    """The requests about one citation."""

    def __init__(self, indexes: Indexes, citation: Citation) -> None:
        self._indexes, self._citation = indexes, citation
        self._records: dict[str, Work] = {}
        self._published: IndexRecord | None = None
        self._failed: dict[str, None] = {}

    def run(self) -> Lookup:
        citation, number = self._citation, Features(self._citation).arxiv
        doi = (citation.doi or "").lower()
        doi = "" if doi.startswith(ARXIV_DOI) else doi
        if doi and (found := self._by_doi(doi)) and not self._accept(*found):
            return Lookup(failed=tuple(self._failed))  # the printed DOI is another paper's
        if number:
            self._by_number(number)
        self._follow_link()
        if not doi and not self._published and all(is_stated_preprint(w.citation) for w in self._records.values()):
            self._search()
        works = sorted(self._records.items(), key=lambda record: is_stated_preprint(record[1].citation))
        records = [IndexRecord(index, work.citation) for index, work in works]
        known = records[0].citation if records else citation
        if known.doi and not known.doi.lower().startswith(ARXIV_DOI):
            copies = self._ask("openalex", openalex.by_doi, known.doi.lower())
            if work := find_match(replace(known, text=known.text or known.title or ""), copies):
                records.append(IndexRecord("openalex", work.citation))
        return Lookup(tuple(records), self._published, tuple(self._failed))

    def _ask(self, index: str, request: Request, argument: str) -> list[Work]:
        if (works := self._indexes.ask(index, request, argument)) is None:
            self._failed[index] = None
        return works or []

    def _accept(self, index: str, works: list[Work]) -> bool:
        if work := find_match(self._citation, works):
            self._records.setdefault(index, work)
        return work is not None

    def _by_doi(self, doi: str) -> tuple[str, list[Work]] | None:
        """A DOI is registered with one agency, so the first that knows it is the only one."""
        for index, request in (("crossref", crossref.by_doi), ("datacite", datacite.by_doi)):
            if works := self._ask(index, request, doi):
                return index, works
        return None

    def _by_number(self, number: str) -> None:
        """DataCite has the same papers as arXiv, and may be asked five times as often."""
        if works := self._ask("datacite", datacite.by_doi, ARXIV_DOI + number):
            self._accept("datacite", works)
        else:
            self._accept("arxiv", self._ask("arxiv", arxiv.by_number, number))

    def _follow_link(self) -> None:
        """Fetch the article that a preprint's record links to. Authors type such links, so it is checked too."""
        preprint = next((work for work in self._records.values() if work.published_doi), None)
        if not preprint or not preprint.published_doi or Features(self._citation).doi == preprint.published_doi:
            return
        if found := self._by_doi(preprint.published_doi):
            index, [article, *_] = found
            linked = replace(preprint.citation, doi=preprint.published_doi, venue=None)
            is_same = relate(Features(linked), Features(article.citation)).answer == "same"  # under any title
            if is_same and not is_stated_preprint(article.citation):
                self._add_article(index, article)

    def _search(self) -> None:
        citation = self._citation
        if not citation.title:
            return
        parts = [*citation.authors[:MAX_QUERY_AUTHORS], citation.title, citation.venue, citation.year]
        works = self._ask("crossref", crossref.search, " ".join(str(part) for part in parts if part))
        if article := find_match(citation, [work for work in works if not is_stated_preprint(work.citation)]):
            self._add_article("crossref", article)
        if is_preprint(citation) and not self._records:
            self._accept("crossref", [work for work in works if is_stated_preprint(work.citation)])
            if not article:
                self._follow_link()

    def _add_article(self, index: str, article: Work) -> None:
        if is_stated_preprint(self._citation):
            self._published = IndexRecord(index, article.citation)
        elif is_preprint(self._citation) or find_match(self._citation, [article]):
            self._records[index] = article
