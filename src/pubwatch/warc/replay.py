"""The fetcher that answers from a crawl. It opens no connection and never waits."""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping

from pubwatch.errors import FetchError, InputError
from pubwatch.fetch.failures import NotFollowedError
from pubwatch.fetch.fetcher import NOTHING_KNOWN, Fetcher, Response, Subresource, Version
from pubwatch.fetch.media import check_content, check_type
from pubwatch.fetch.robots import Robots
from pubwatch.fetch.urls import page_key
from pubwatch.settings import Settings
from pubwatch.warc.index import IndexEntry, index_key
from pubwatch.warc.reader import read_body

MAX_REDIRECTS = 10
NOT_ARCHIVED = "is not in the archive."


class ReplayFetcher(Fetcher):
    def __init__(self, entries: Iterable[IndexEntry], admits: Callable[[str], bool] = lambda url: True) -> None:
        """Of two entries for one URL the later is used. A URL that `admits` rejects is not served."""
        self.settings, self._admits = Settings(delay=0), admits
        self._entries: defaultdict[bytes, list[IndexEntry]] = defaultdict(list)
        for entry in entries:
            self._entries[index_key(entry.url)].append(entry)
        #: The URLs that were asked for and have no entry.
        self.missing: set[str] = set()

    async def fetch(
        self,
        url: str,
        known: Mapping[str, Version] = NOTHING_KNOWN,
        may_follow: Callable[[str], bool] = lambda target: True,
        *,
        any_type: bool = False,
    ) -> Response:
        at, body, content_type = self._read(url, may_follow)
        if not any_type:
            check_type(at, content_type)
        check_content(at, body, any_type=any_type)
        return Response(at, body, hashlib.sha256(body).hexdigest(), None, None, content_type)

    async def fetch_bytes(self, url: str, limit: int, may_follow: Callable[[str], bool]) -> bytes:
        return self._read(url, may_follow)[1][:limit]

    async def fetch_subresource(
        self, url: str, headers: Mapping[str, str], on_chunk: Callable[[int], None]
    ) -> Subresource:
        at, body, content_type = self._read(url, lambda target: True)
        on_chunk(len(body))
        return Subresource(at, body, content_type, None)

    async def robots(self, url: str) -> Robots:
        """Allow everything: robots.txt was the crawler's to obey."""
        return Robots()

    def may_look_up(self, url: str) -> bool:
        return self._admits(url)

    def page_urls(self) -> list[str]:
        return [entry.url for entries in self._entries.values() for entry in entries if entry.is_page]

    def _read(self, url: str, may_follow: Callable[[str], bool]) -> tuple[str, bytes, str | None]:
        at = url
        for _ in range(MAX_REDIRECTS + 1):
            if not self._admits(at) or (at != url and not may_follow(at)):
                raise NotFollowedError(f"{at} is not part of this site.")
            if not (entry := self._find(at)):
                self.missing.add(at)
                raise FetchError(f"{at} {NOT_ARCHIVED}")
            if entry.redirect:
                at = entry.redirect
                continue
            if not (capture := entry.read()):
                raise FetchError(f"{entry.url} cannot be read from {entry.path}, which has changed or gone.")
            try:
                return entry.url, read_body(entry.url, capture), capture.content_type
            except InputError as error:
                raise FetchError(str(error)) from None
        raise FetchError(f"{url} redirects without end.")

    def _find(self, url: str) -> IndexEntry | None:
        """Prefer this very page to another spelling of its address, and content to a redirect."""
        key = page_key(url)

        def rank(entry: IndexEntry) -> tuple[bool, bool, bool, bool]:
            is_circular = bool(entry.redirect) and index_key(entry.redirect) == index_key(url)
            return not is_circular, page_key(entry.url) == key, not entry.redirect, entry.url == url

        return max(reversed(self._entries.get(index_key(url), [])), key=rank, default=None)
