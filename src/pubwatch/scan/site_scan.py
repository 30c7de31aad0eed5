"""The scan of one site: its lists and the way to them, or all of it, and then what completes those lists."""

from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from dataclasses import replace

from ada_url import join_url

from pubwatch.crawl.crawler import Crawler
from pubwatch.crawl.scope import Scope
from pubwatch.crawl.sitemaps import Sitemaps
from pubwatch.errors import FetchError
from pubwatch.fetch import page_key
from pubwatch.fetch.browser.renderer import Renderer
from pubwatch.fetch.failures import BrowserError, BusyError, Failure, ForbiddenError
from pubwatch.fetch.fetcher import Fetcher
from pubwatch.lists import extractor_version
from pubwatch.scan.bibliographies import Bibliographies
from pubwatch.scan.last_scan import Memory, worth_retrying
from pubwatch.scan.notices import forbidden, notice_for
from pubwatch.scan.page_errors import refusing
from pubwatch.scan.reading import owner_for
from pubwatch.scan.results import PageState, Scan, Site
from pubwatch.scan.steering import ListReader

#: Links have this share of the page budget to themselves. For the rest they compete with the pages of a sitemap.
SHARE_OF_LINKS = 0.8


class SiteScan:
    def __init__(
        self,
        site: Site,
        last: Sequence[PageState],
        fetcher: Fetcher,
        *,
        recrawl: bool,
        sitemaps: Sitemaps,
        thread: Executor,
        on_page: Callable[[PageState], None],
    ) -> None:
        self._site, self._fetcher, self._sitemaps = site, fetcher, sitemaps
        self._scope = Scope(site.url, site.scope, external=site.external)
        self._memory = Memory(last, extractor_version(), has_browser=site.render)
        renderer = Renderer(fetcher) if site.render else None
        self._reader = ListReader(self._memory, thread, on_page, is_marked=site.scope == "list", renderer=renderer)
        is_whole = recrawl or not self._memory.is_enough
        self._crawler = Crawler(fetcher, self._scope, self._reader, is_whole=is_whole, skips_copies=not site.render)
        self._files = Bibliographies(fetcher, self._scope, last)

    async def run(self) -> Scan:
        try:
            with refusing(self._site.url):
                await self._crawl()
                for _, problem in self._crawler.misses:
                    if isinstance(problem, BrowserError):
                        raise problem
                return await self._result()
        except FetchError as problem:
            notice = forbidden(self._site.url) if isinstance(problem, ForbiddenError) else None
            rest = problem.seconds if isinstance(problem, BusyError) else None
            return Scan(self._site, error=str(problem), notice=notice, retry_after=rest)

    async def _crawl(self) -> None:
        crawler, budget = self._crawler, self._site.max_pages
        entry = await crawler.enter(self._site.url)
        if not crawler.is_whole:
            await crawler.follow(budget)
            crawler.suggest(self._memory.from_sitemap)
            await crawler.follow(budget)
            if self._memory.lists <= self._list_urls():
                return
            crawler.widen()
        await crawler.follow(int(budget * SHARE_OF_LINKS))
        crawler.suggest(filter(self._memory.is_watched, self._memory.from_sitemap))
        crawler.suggest(await self._sitemap_pages(entry.url))
        await crawler.follow(budget)

    def _list_urls(self) -> set[str]:
        return {page.url for page in self._crawler.pages.values() if page.verdict.index}

    async def _sitemap_pages(self, entry: str) -> list[str]:
        """A sitemap that robots.txt does not name is looked for only if links have led to no list."""
        if self._site.scope in ("page", "list"):
            return []
        sitemaps = (await self._fetcher.robots(entry)).sitemaps
        if not sitemaps and not self._list_urls() and self._scope.contains(usual := join_url(entry, "sitemap.xml")):
            sitemaps = [usual]
        return await self._sitemaps.pages(self._fetcher, sitemaps, entry)

    async def _result(self) -> Scan:
        crawler = self._crawler
        # A list whose server is in trouble has shown the way to other pages, but it has not been seen.
        seen = [page for page in crawler.pages.values() if not (page.verdict.index and page.url in crawler.recalled)]
        seen[0] = replace(seen[0], to_retry=worth_retrying(crawler.misses))
        pages, failures = [], [miss.failure for miss in crawler.misses]
        for page in seen:
            try:
                pages.append(await self._completed(page, seen) if page.verdict.index else page)
            except FetchError as problem:  # the list as it is printed is still good
                pages.append(page)
                failures.append(Failure(page.url, str(problem), gone=False))
        return Scan(
            self._site,
            tuple(pages),
            (*failures, *self._files.failures),
            budget_spent=crawler.budget_spent,
            notice=None if self._list_urls() else notice_for(pages, crawler.misses, self._reader.lacks),
            is_whole=crawler.is_whole,
            retry_after=self._rest_asked(),
        )

    def _rest_asked(self) -> float | None:
        host = page_key(self._site.url).host
        own = (problem for lead, problem in self._crawler.misses if page_key(lead.url).host == host)
        return max((problem.seconds for problem in own if isinstance(problem, BusyError)), default=None)

    async def _completed(self, page: PageState, pages: Sequence[PageState]) -> PageState:
        page = replace(page, bibliographies=await self._files.of(page))
        return await self._reader.complete(page, owner_for(page, pages))
