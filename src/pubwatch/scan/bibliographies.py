"""Fetches the .bib files of a site's lists. Each is requested once in a scan, and a failure keeps the last copy."""

from collections.abc import Iterable

from pubwatch.crawl.scope import Scope
from pubwatch.errors import FetchError
from pubwatch.fetch.failures import Failure, is_gone
from pubwatch.fetch.fetcher import Fetcher
from pubwatch.lists.completion import has_bibtex
from pubwatch.page.limits import LimitError, check_bibtex
from pubwatch.scan.state import Bibliography, PageState, Validators
from pubwatch.text.decoding import decode, find_invalid_line


class Bibliographies:
    def __init__(
        self, fetcher: Fetcher, scope: Scope, last: Iterable[PageState], *, is_conditional: bool = True
    ) -> None:
        self._fetcher, self._scope, self._is_conditional = fetcher, scope, is_conditional
        self._known = {file.url: file for page in last for file in page.bibliographies if file.text}
        self._fetched: dict[str, Bibliography] = {}
        self.failures: list[Failure] = []

    async def fetch_for(self, page: PageState) -> tuple[Bibliography, ...]:
        """Return the files that a list links to, as they are now or else as they last were."""
        for url in (file.url for file in page.bibliographies):
            if url not in self._fetched and self._scope.admits_file(url, page.url):
                self._fetched[url] = await self._fetch(self._known.get(url, Bibliography(url)), page.url)
        return tuple(self._fetched.get(file.url, file) for file in page.bibliographies)

    async def _fetch(self, old: Bibliography, source: str) -> Bibliography:
        known = {old.found_at: old.validators} if old.text and self._is_conditional else {}
        try:
            response = await self._fetcher.fetch(
                old.url, known, lambda target: self._scope.admits_file(target, source), any_type=True
            )
            is_unchanged = response.body_hash == old.validators.body_hash
            text = old.text if is_unchanged else decode(response.body, response.content_type).replace("\0", "")
            check_bibtex(old.url, text)
        except (FetchError, LimitError) as error:
            self.failures.append(Failure(old.url, str(error), is_gone(error)))
            return old
        if not has_bibtex(text):  # an error page or a login wall that answers "200 OK"
            self.failures.append(Failure(old.url, f"{old.url} holds no BibTeX.", gone=False))
            return old
        if line := find_invalid_line(text):
            sentence = f"Line {line} of {old.url} has letters that could not be read: the file is not valid UTF-8."
            self.failures.append(Failure(old.url, sentence, gone=False))
        validators = Validators(response.etag, response.last_modified, response.body_hash)
        return Bibliography(old.url, response.url, validators, text)
