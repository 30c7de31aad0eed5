"""One walk through a site, within its scope and its page budget."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import Generic, NamedTuple, Protocol, TypeVar

from pubwatch.crawl.frontier import MAX_ANCHORS, Frontier, Lead
from pubwatch.crawl.scope import Scope
from pubwatch.errors import FetchError
from pubwatch.fetch.failures import Failure, NotAPageError, NotFollowedError, is_gone, is_passing
from pubwatch.fetch.fetcher import Fetcher, Response, Version
from pubwatch.fetch.media import OTHER_FILE
from pubwatch.fetch.urls import PageKey, page_key
from pubwatch.page import Link

#: From this priority on a link is plainly worded as what the caller looks for, and may lead out of the scope.
SOUGHT = 0.9
#: The next page of what was sought goes before all that is not.
CONTINUED = 0.85
#: A page that is only suggested goes after every link, unless its address alone has this priority.
LIKELY = 0.6
#: Links that give no new page do not spend the page budget, but a site that has nothing else must still end.
MAX_FRUITLESS_LINKS = 1000
MAX_SITE_BYTES = 200_000_000


class Linking(Protocol):
    @property
    def url(self) -> str: ...
    @property
    def links(self) -> Sequence[Link]: ...


P = TypeVar("P", bound=Linking)


class Reader(Protocol[P]):
    """The caller's part in a crawl: what it looks for, what it remembers, and what it makes of a page."""

    @property
    def known(self) -> Mapping[str, Version]:
        """The pages to ask for conditionally."""

    def priority(self, text: str, url: str) -> float:
        """From 0 to 1, how likely a link leads to what the caller looks for."""

    def continues(self, page: P, link: Link) -> bool:
        """Whether a link leads to more of what the caller has found on the page."""

    def wants(self, lead: Lead) -> bool:
        """Whether a page is to be fetched although the crawl is not whole."""

    def recall(self, lead: Lead) -> P | None:
        """The page as it last was. It stands in for one that is not wanted, or whose server is in trouble."""

    async def read(self, response: Response, lead: Lead) -> P:
        """Raises `FetchError` to refuse the page."""


class Miss(NamedTuple):
    lead: Lead
    problem: FetchError

    @property
    def failure(self) -> Failure:
        return Failure(self.lead.url, str(self.problem), is_gone(self.problem))


class Crawler(Generic[P]):
    def __init__(
        self, fetcher: Fetcher, scope: Scope, reader: Reader[P], *, is_whole: bool = True, skips_copies: bool = True
    ) -> None:
        """Without `skips_copies`, pages with the same bytes are each read, since scripts may make them differ."""
        self._fetcher, self._scope, self._reader = fetcher, scope, reader
        self._priority = cache(reader.priority)
        self._frontier = Frontier()
        self._put_off: dict[PageKey, Lead] = {}
        self._body_hashes: set[str] = set()
        self._fruitless = self._bytes = 0
        self._skips_copies, self.is_whole = skips_copies, is_whole
        #: By URL, in the order reached.
        self.pages: dict[str, P] = {}
        #: The URLs of those that were not fetched, each with the lead that they stand in for.
        self.recalled: dict[str, Lead] = {}
        self.misses: list[Miss] = []

    @property
    def budget_spent(self) -> bool:
        return bool(self._frontier)

    async def enter(self, url: str) -> P:
        """Raises `FetchError` if the entry page cannot be had. Inner pages that cannot are in `misses`."""
        response = await self._fetcher.fetch(url, self._reader.known)
        self._scope.move_entry(response.url)
        self._frontier.mark_visited(url)
        return await self._read(response, Lead(url, is_entry=True))

    async def follow(self, max_pages: int) -> None:
        """Go on until there are no more links, or `max_pages` have been fetched in all."""
        while self._frontier and self._has_room(max_pages):
            lead = self._frontier.pop()
            if self.is_whole or self._reader.wants(lead):
                await self._visit(lead)
                continue
            self._put_off.setdefault(page_key(lead.url), lead)
            if not self._recall(lead):
                self._frontier.forget(lead.url)  # a page that is still to be read may make it wanted

    def suggest(self, urls: Iterable[str]) -> None:
        """Add pages that no link need lead to, such as those of a sitemap."""
        for url in urls:
            if self._scope.contains(url) and self._is_worth_asking(url):
                priority = self._priority("", url)
                self._frontier.add(Lead(url, priority if priority >= LIKELY else priority - 1))

    def widen(self) -> None:
        """Make the crawl whole from here on. What has been fetched is not fetched again."""
        self.is_whole = True
        for url, lead in list(self.recalled.items()):
            if page_key(lead.url) in self._put_off:
                del self.pages[url], self.recalled[url]
                self._frontier.forget(url)
                self._frontier.forget(lead.url)
        for lead in self._put_off.values():
            self._frontier.add(lead)

    def _has_room(self, max_pages: int) -> bool:
        fetched = len(self.pages) - len(self.recalled)
        return fetched < max_pages and self._fruitless < MAX_FRUITLESS_LINKS and self._bytes < MAX_SITE_BYTES

    async def _visit(self, lead: Lead) -> None:
        try:
            response = await self._fetcher.fetch(lead.url, self._reader.known, lambda to: self._may_follow(lead, to))
            if not (self._skips_copies and response.body_hash in self._body_hashes):
                await self._read(response, lead)
                return
        except (NotAPageError, NotFollowedError) as problem:
            if lead.url in self._reader.known:  # it was a page, and may now be a login wall or an error in text
                self.misses.append(Miss(lead, problem))
        except FetchError as problem:
            self.misses.append(Miss(lead, problem))
            if is_passing(problem):  # the pages behind this one may be well
                self._recall(lead)
        self._fruitless += 1

    def _may_follow(self, lead: Lead, target: str) -> bool:
        if page_key(target) == page_key(lead.url):  # as from http to https
            return True
        is_sequel = lead.priority == CONTINUED and self._scope.admits_sequel(target, lead.url)
        is_admitted = is_sequel or self._scope.admits_redirect(target, is_sought=_is_sought(lead))
        return is_admitted and self._is_worth_asking(target)

    async def _read(self, response: Response, lead: Lead) -> P:
        page = await self._reader.read(response, lead)
        self._body_hashes.add(response.body_hash)
        self._bytes += len(response.body)
        self._take(page, lead)
        return page

    def _recall(self, lead: Lead) -> bool:
        page = self._reader.recall(lead)
        if page is None or page.url in self.pages:
            return False
        self.recalled[page.url] = lead
        self._take(page, lead)
        return True

    def _take(self, page: P, lead: Lead) -> None:
        self.pages[page.url] = page
        self._frontier.mark_visited(page.url)
        for link in page.links:
            if not self._is_worth_asking(link.url):
                continue
            if link.kind == "refresh" and lead.is_entry:
                self._scope.move_entry(link.url, keep_old=True)
            onward = replace(self._lead_from(link, lead), source=page.url)
            if self._reader.continues(page, link) and self._scope.admits_sequel(link.url, page.url):
                # A link that says only "2026" leads to more of whatever this page was called.
                anchors = (*onward.anchors, *lead.anchors)[:MAX_ANCHORS]
                self._frontier.add(replace(onward, priority=max(onward.priority, CONTINUED), anchors=anchors))
            elif self._admits(link, page.url, from_entry=lead.is_entry, is_sought=_is_sought(onward)):
                self._frontier.add(onward)

    def _is_worth_asking(self, url: str) -> bool:
        if self._frontier.has_visited(url):
            return False
        key = page_key(url)
        return "@" not in key.host and not OTHER_FILE.search(key.path) and self._fetcher.guard.may_look_up(url)

    def _lead_from(self, link: Link, source: Lead) -> Lead:
        """A frame or a refresh stands for the page that it is on, so what was said of that page is said of it."""
        priority = self._priority(link.text, link.url)
        if link.kind == "link":
            return Lead(link.url, priority, (link.text,) if link.text else ())
        is_foreign = link.kind == "frame" and page_key(link.url).host != page_key(source.url).host
        if is_foreign and not self._scope.contains(link.url):  # a map or a video
            return Lead(link.url, priority)
        return Lead(link.url, max(priority, source.priority), source.anchors, source.is_entry)

    def _admits(self, link: Link, source: str, *, from_entry: bool, is_sought: bool) -> bool:
        if link.kind == "refresh":
            return self._scope.admits_redirect(link.url, is_sought=is_sought)
        admits = self._scope.admits_frame if link.kind == "frame" else self._scope.admits_link
        return admits(link.url, source, from_entry=from_entry, is_sought=is_sought)


def _is_sought(lead: Lead) -> bool:
    return lead.priority >= SOUGHT
