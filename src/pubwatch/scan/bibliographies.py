"""The .bib files of a site's lists: each asked for once in a scan, and never lost to a failure."""

from collections.abc import Iterable

from pubwatch.crawl.scope import Scope
from pubwatch.errors import FetchError
from pubwatch.fetch.failures import Failure, is_gone
from pubwatch.fetch.fetcher import Fetcher
from pubwatch.fetch.media import text_of
from pubwatch.lists.completion import has_bibtex
from pubwatch.page.limits import LimitError, check_bibtex
from pubwatch.scan.results import Bibliography, PageState


class Bibliographies:
    def __init__(self, fetcher: Fetcher, scope: Scope, last: Iterable[PageState]) -> None:
        self._fetcher, self._scope = fetcher, scope
        self._known = {file.url: file for page in last for file in page.bibliographies if file.text}
        self._fetched: dict[str, Bibliography] = {}
        self.failures: list[Failure] = []

    async def of(self, page: PageState) -> tuple[Bibliography, ...]:
        """The files that a list links to, as they are now or else as they last were."""
        for url in (file.url for file in page.bibliographies):
            if url not in self._fetched and self._scope.admits_file(url, page.url):
                self._fetched[url] = await self._fetch(self._known.get(url, Bibliography(url)), page.url)
        return tuple(self._fetched.get(file.url, file) for file in page.bibliographies)

    async def _fetch(self, old: Bibliography, source: str) -> Bibliography:
        known = {old.found_at: old} if old.text else {}
        try:
            response = await self._fetcher.fetch(
                old.url, known, lambda target: self._scope.admits_file(target, source), any_type=True
            )
            text = old.text if response.body_hash == old.body_hash else text_of(response.body, response.content_type)
            check_bibtex(old.url, text)
        except (FetchError, LimitError) as problem:
            self.failures.append(Failure(old.url, str(problem), is_gone(problem)))
            return old
        if not has_bibtex(text):  # an error page or a login wall that answers "200 OK"
            self.failures.append(Failure(old.url, f"{old.url} holds no BibTeX.", gone=False))
            return old
        return Bibliography(old.url, response.url, response.etag, response.last_modified, response.body_hash, text)
