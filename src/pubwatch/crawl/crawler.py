"""Crawl one site within its scope and its page budget."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import Generic, NamedTuple, Protocol, TypeVar

from pubwatch.crawl.frontier import MAX_ANCHORS, Frontier, PageRequest
from pubwatch.crawl.scope import Scope
from pubwatch.errors import FetchError
from pubwatch.fetch.failures import Failure, NotAPageError, NotFollowedError, is_gone, is_transient
from pubwatch.fetch.fetcher import Fetcher, Response, Version
from pubwatch.fetch.media import OTHER_FILE
from pubwatch.fetch.urls import PageKey, page_key
from pubwatch.page import Link

#: A link with at least this priority clearly names the caller's target, and may lead out of the scope.
TARGET_PRIORITY = 0.9
#: The priority of a target's next page, which is fetched before any link that is not a target.
NEXT_PAGE_PRIORITY = 0.85
#: A suggested page is fetched after all linked pages, unless its URL alone has at least this priority.
LIKELY_PRIORITY = 0.6
#: Links that give no new page do not count towards the page budget. This limit ends a crawl that has only such links.
MAX_WASTED_REQUESTS = 1000
MAX_SITE_BYTES = 200_000_000


class LinkedPage(Protocol):
    @property
    def url(self) -> str: ...
    @property
    def links(self) -> Sequence[Link]: ...


P = TypeVar("P", bound=LinkedPage)


class PageReader(Protocol[P]):
    """The caller's side of a crawl: it ranks links, supplies pages from the last crawl, and reads responses."""

    @property
    def known(self) -> Mapping[str, Version]:
        """The pages to request conditionally, by URL."""

    def priority(self, text: str, url: str) -> float:
        """Return how likely a link is to lead to the caller's target, from 0 to 1."""

    def continues(self, page: P, link: Link) -> bool:
        """Return whether a link leads to more of what the caller found on the page."""

    def wants(self, request: PageRequest, /) -> bool:
        """Return whether to fetch a page during a partial crawl."""

    def recall(self, request: PageRequest, /) -> P | None:
        """Return the page from the last crawl, for use when it is not fetched or its server fails temporarily."""

    async def read(self, response: Response, request: PageRequest, /) -> P:
        """Turn a response into a page. Raise `FetchError` to reject it."""


class FailedRequest(NamedTuple):
    lead: PageRequest
    problem: FetchError

    @property
    def failure(self) -> Failure:
        return Failure(self.lead.url, str(self.problem), is_gone(self.problem))


class Crawler(Generic[P]):
    def __init__(
        self, fetcher: Fetcher, scope: Scope, reader: PageReader[P], *, is_whole: bool = True, skips_copies: bool = True
    ) -> None:
        """Pass `skips_copies=False` to read pages with identical bytes too, since scripts may make them differ."""
        self._fetcher, self._scope, self._reader = fetcher, scope, reader
        self._priority = cache(reader.priority)
        self._frontier = Frontier()
        self._deferred: dict[PageKey, PageRequest] = {}
        self._body_hashes: set[str] = set()
        self._wasted = self._bytes = 0
        self._skips_copies, self.is_whole = skips_copies, is_whole
        #: By URL, in the order reached.
        self.pages: dict[str, P] = {}
        #: The pages taken from the last crawl instead of being fetched: the request for each, by URL.
        self.recalled: dict[str, PageRequest] = {}
        self.misses: list[FailedRequest] = []
        #: The links that led to something other than a page.
        self.downloads: set[str] = set()

    @property
    def budget_spent(self) -> bool:
        return bool(self._frontier)

    async def enter(self, url: str, *, any_type: bool = False) -> P:
        """Fetch and read the entry page. Raises `FetchError` if that fails; errors on inner pages go to `misses`."""
        response = await self._fetcher.fetch(url, self._reader.known, any_type=any_type)
        self._scope.move_entry(response.url)
        self._frontier.mark_visited(url)
        return await self._read(response, PageRequest(url, is_entry=True))

    async def follow(self, max_pages: int) -> None:
        """Follow links until none are left, or `max_pages` pages have been fetched in total."""
        while self._frontier and self._has_room(max_pages):
            request = self._frontier.pop()
            if self.is_whole or self._reader.wants(request):
                await self._visit(request)
                continue
            self._deferred.setdefault(page_key(request.url), request)
            if not self._recall(request):
                self._frontier.forget(request.url)  # a page read later may make it wanted

    def suggest(self, urls: Iterable[str]) -> None:
        """Queue pages that may have no link to them, such as those of a sitemap."""
        for url in urls:
            if self._scope.contains(url) and self._should_request(url):
                priority = self._priority("", url)
                self._frontier.add(PageRequest(url, priority if priority >= LIKELY_PRIORITY else priority - 1))

    def add_links(self, part: P) -> None:
        """Queue the links of a part that a script adds to a page, such as its menu."""
        self._queue_links(part, PageRequest(part.url))

    def widen(self) -> None:
        """Turn a partial crawl into a full one. Pages that were already fetched are not fetched again."""
        self.is_whole = True
        for url, request in list(self.recalled.items()):
            if page_key(request.url) in self._deferred:
                del self.pages[url], self.recalled[url]
                self._frontier.forget(url)
                self._frontier.forget(request.url)
        for request in self._deferred.values():
            self._frontier.add(request)

    def _has_room(self, max_pages: int) -> bool:
        fetched = len(self.pages) - len(self.recalled)
        return fetched < max_pages and self._wasted < MAX_WASTED_REQUESTS and self._bytes < MAX_SITE_BYTES

    async def _visit(self, request: PageRequest) -> None:
        try:
            response = await self._fetcher.fetch(request.url, self._reader.known, partial(self._may_follow, request))
            if not (self._skips_copies and response.body_hash in self._body_hashes):
                await self._read(response, request)
                return
        except (NotAPageError, NotFollowedError) as error:
            if isinstance(error, NotAPageError):
                self.downloads.add(request.url)
            if request.url in self._reader.known:  # it was a page, and may now be a login wall or an error in text
                self.misses.append(FailedRequest(request, error))
        except FetchError as error:
            self.misses.append(FailedRequest(request, error))
            if is_transient(error):  # the pages that it links to may still work
                self._recall(request)
        self._wasted += 1

    def _may_follow(self, request: PageRequest, target: str) -> bool:
        if page_key(target) == page_key(request.url):  # as from http to https
            return True
        is_next_page = request.priority == NEXT_PAGE_PRIORITY and self._scope.admits_next_page(target, request.url)
        is_admitted = is_next_page or self._scope.admits_redirect(target, is_sought=_is_sought(request))
        return is_admitted and self._should_request(target)

    async def _read(self, response: Response, request: PageRequest) -> P:
        page = await self._reader.read(response, request)
        self._body_hashes.add(response.body_hash)
        self._bytes += len(response.body)
        self._add_page(page, request)
        return page

    def _recall(self, request: PageRequest) -> bool:
        page = self._reader.recall(request)
        if page is None or page.url in self.pages:
            return False
        self.recalled[page.url] = request
        self._add_page(page, request)
        return True

    def _add_page(self, page: P, request: PageRequest) -> None:
        self.pages[page.url] = page
        self._frontier.mark_visited(page.url)
        self._queue_links(page, request)

    def _queue_links(self, page: P, request: PageRequest) -> None:
        for link in page.links:
            if not self._should_request(link.url):
                continue
            if link.kind == "refresh" and request.is_entry:
                self._scope.move_entry(link.url, keep_old=True)
            onward = self._request_for(link, request)
            onward.source = page.url
            if self._reader.continues(page, link) and self._scope.admits_next_page(link.url, page.url):
                # A link that says only "2026" inherits the anchor texts of the page that it is on.
                anchors = (*onward.anchors, *request.anchors)[:MAX_ANCHORS]
                self._frontier.add(replace(onward, priority=max(onward.priority, NEXT_PAGE_PRIORITY), anchors=anchors))
            elif self._admits(link, page.url, from_entry=request.is_entry, is_sought=_is_sought(onward)):
                self._frontier.add(onward)

    def _should_request(self, url: str) -> bool:
        if self._frontier.has_visited(url):
            return False
        key = page_key(url)
        return "@" not in key.host and not OTHER_FILE.search(key.path) and self._fetcher.may_look_up(url)

    def _request_for(self, link: Link, source: PageRequest) -> PageRequest:
        """Return the request for a link. A frame or a refresh inherits the priority and anchor texts of its page."""
        priority = self._priority(link.text, link.url)
        if link.kind == "link":
            return PageRequest(link.url, priority, (link.text,) if link.text else ())
        is_foreign = link.kind == "frame" and page_key(link.url).host != page_key(source.url).host
        if is_foreign and not self._scope.contains(link.url):  # a map or a video
            return PageRequest(link.url, priority)
        return PageRequest(link.url, max(priority, source.priority), source.anchors, source.is_entry)

    def _admits(self, link: Link, source: str, *, from_entry: bool, is_sought: bool) -> bool:
        if link.kind == "refresh":
            return self._scope.admits_redirect(link.url, is_sought=is_sought)
        admits = self._scope.admits_frame if link.kind == "frame" else self._scope.admits_link
        return admits(link.url, source, from_entry=from_entry, is_sought=is_sought)


def _is_sought(request: PageRequest) -> bool:
    return request.priority >= TARGET_PRIORITY
