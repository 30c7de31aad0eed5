"""Scans one site: either its known lists and the pages that lead to them, or all of it."""

import asyncio
from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from contextlib import suppress
from dataclasses import replace

from ada_url import join_url

from pubwatch.crawl.crawler import Crawler
from pubwatch.crawl.scope import Scope
from pubwatch.crawl.sitemaps import Sitemaps
from pubwatch.errors import FetchError
from pubwatch.fetch import page_key
from pubwatch.fetch.browser.renderer import Renderer
from pubwatch.fetch.failures import BrowserError, BusyError, ForbiddenError
from pubwatch.fetch.fetcher import Fetcher
from pubwatch.lists import extractor_version
from pubwatch.scan.bibliographies import Bibliographies, list_bibliographies
from pubwatch.scan.errors import page_errors
from pubwatch.scan.files.following import FileFollower
from pubwatch.scan.last_scan import LastScan, select_retries
from pubwatch.scan.moves import MAX_PROBE_PAGES, Move, is_same_site, select_addresses
from pubwatch.scan.notices import describe_forbidden, explain_no_list
from pubwatch.scan.owners import attribute_lists
from pubwatch.scan.reading import read_stored
from pubwatch.scan.results import Scan, ScanJob, Site
from pubwatch.scan.state import PageState
from pubwatch.scan.steering import ListReader

#: This share of the page budget goes to links. For the rest, links compete with the pages of a sitemap.
SHARE_OF_LINKS = 0.8


async def scan_one_site(
    job: ScanJob, fetcher: Fetcher, *, sitemaps: Sitemaps, thread: Executor, on_page: Callable[[PageState], None]
) -> Scan:
    """After an upgrade the stored pages are read again first, so that the scan is compared with a like reading."""
    upgraded = None
    if any(map(_is_outdated, job.last)):
        upgraded = await asyncio.wrap_future(thread.submit(_upgrade, job.site, job.last, job.names))
        job = job._replace(last=upgraded)
    scan = _SiteScan(job, fetcher, sitemaps, thread, on_page)
    result = replace(await scan.run(is_upgraded=upgraded is not None), upgraded=upgraded)
    move = await scan.find_move(result.pages)
    return replace(result, move=move, notice=move.notice) if move else result


def _is_outdated(page: PageState) -> bool:
    """A document is fetched again instead, since only a part of it is stored."""
    return page.format != "document" and page.content is not None and page.extraction.version != extractor_version()


def _upgrade(site: Site, pages: Sequence[PageState], names: Sequence[str]) -> tuple[PageState, ...]:
    """A page that today's extractor refuses stays as it was, and the scan will say why."""
    upgraded = [page for page in pages if page.format != "bibliography"]
    for at, page in enumerate(upgraded):
        if _is_outdated(page):
            with suppress(FetchError), page_errors(page.url):
                upgraded[at] = read_stored(page, page.bibliographies)
    upgraded = attribute_lists(site, upgraded, pages, names)
    return (*upgraded, *list_bibliographies(upgraded, ()))


class _SiteScan:
    def __init__(
        self, job: ScanJob, fetcher: Fetcher, sitemaps: Sitemaps, thread: Executor, on_page: Callable[[PageState], None]
    ) -> None:
        site = job.site
        self._job, self._site, self._fetcher, self._sitemaps, self._thread = job, site, fetcher, sitemaps, thread
        self._scope = Scope(site.url, site.scope, external=site.external)
        self._last = LastScan(job.last, has_browser=site.render, is_conditional=not job.recrawl)
        self._files = Bibliographies(fetcher, self._scope, job.last, is_conditional=not job.recrawl)
        self._follower = FileFollower(fetcher, self._scope, self._last, thread, names=job.names)
        self._on_page, self._wants_all_files = on_page, False
        renderer = Renderer(fetcher) if site.render else None
        self._reader = ListReader(
            self._last,
            self._files,
            thread,
            on_page,
            is_marked=site.scope == "list",
            is_stored=job.is_stored,
            renderer=renderer,
        )
        is_whole = job.recrawl or not self._last.is_complete
        self._crawler = Crawler(fetcher, self._scope, self._reader, is_whole=is_whole, skips_copies=not site.render)

    async def run(self, *, is_upgraded: bool = False) -> Scan:
        """After an upgrade, unchanged pages may name files that were never asked for."""
        self._wants_all_files = is_upgraded
        try:
            with page_errors(self._site.url):
                await self._crawl()
                for _, error in self._crawler.misses:
                    if isinstance(error, BrowserError):
                        raise error
                return self._build_result()
        except FetchError as error:
            notice = describe_forbidden(self._site.url) if isinstance(error, ForbiddenError) else None
            retry_after = error.seconds if isinstance(error, BusyError) else None
            return Scan(self._site, error=str(error), notice=notice, retry_after=retry_after)

    async def find_move(self, pages: Sequence[PageState]) -> Move | None:
        """Return where the scanned pages say that the site has moved, after a look at that address if one is due."""
        job, site = self._job, self._site
        urls = list(filter(self._fetcher.may_look_up, select_addresses(pages, self._scope)))
        if not urls:
            return None
        if not job.probes_moves or urls[0] == job.probed:
            return Move(urls[0])
        for url in urls:
            if site.external or page_key(url).host == page_key(site.url).host:
                there = replace(site, url=url, max_pages=min(site.max_pages, MAX_PROBE_PAGES))
                # The same fetcher, so that the old site's guard decides which addresses may be reached.
                probe = ScanJob(there, (), recrawl=True, names=job.names)
                found = await _SiteScan(probe, self._fetcher, self._sitemaps, self._thread, lambda page: None).run()
                if is_same_site([*job.last, *pages], found.pages, self._scope):
                    return Move(url, is_probed=True, is_confirmed=True)
        return Move(urls[0], is_probed=True)

    async def _crawl(self) -> None:
        crawler, budget = self._crawler, self._site.max_pages
        entry = await crawler.enter(self._site.url, any_type=True)
        if entry.format:  # the site is one file
            return
        if not crawler.is_whole:
            await crawler.follow(budget)
            crawler.suggest(self._last.from_sitemap)
            await crawler.follow(budget)
            await self._follow_files()
            if self._last.lists <= self._list_urls():
                return
            crawler.widen()
        await crawler.follow(int(budget * SHARE_OF_LINKS))
        crawler.suggest(filter(self._last.is_watched, self._last.from_sitemap))
        crawler.suggest(await self._read_sitemaps(entry.url))
        await crawler.follow(budget)
        await self._follow_files()

    async def _follow_files(self) -> None:
        """Fetch the files that the pages name, then the pages that a fetched menu links to, and their files."""
        crawler, follower, count = self._crawler, self._follower, -1
        while count != len(crawler.pages):
            count, reported = len(crawler.pages), len(follower.files)
            is_whole = crawler.is_whole or self._wants_all_files
            await follower.follow(list(crawler.pages.values()), is_whole=is_whole, downloads=crawler.downloads)
            for file in list(follower.files.values())[reported:]:
                self._on_page(file)
                if file.links:
                    self._last.note_change(file)
                    crawler.add_links(file)
            await crawler.follow(self._site.max_pages)

    def _list_urls(self) -> set[str]:
        return {
            page.url for page in (*self._crawler.pages.values(), *self._follower.files.values()) if page.verdict.index
        }

    async def _read_sitemaps(self, entry: str) -> list[str]:
        """A sitemap that robots.txt does not name is tried only if links have led to no list."""
        if self._site.scope in ("page", "list"):
            return []
        sitemaps = (await self._fetcher.robots(entry)).sitemaps
        if not sitemaps and not self._list_urls() and self._scope.contains(usual := join_url(entry, "sitemap.xml")):
            sitemaps = [usual]
        return await self._sitemaps.pages(self._fetcher, sitemaps, entry)

    def _build_result(self) -> Scan:
        crawler = self._crawler
        # A list that failed to load was recalled for its links, but it does not count as seen.
        pages = [page for page in crawler.pages.values() if not (page.verdict.index and page.url in crawler.recalled)]
        to_retry = (*select_retries(crawler.misses), *self._follower.to_retry)
        extraction = replace(pages[0].extraction, given_names=tuple(self._job.names))
        pages[0] = replace(pages[0], route=replace(pages[0].route, to_retry=to_retry), extraction=extraction)
        pages += [file for url, file in self._follower.files.items() if url not in crawler.pages]
        if crawler.is_whole or not self._is_unchanged(pages):
            pages = attribute_lists(self._site, pages, self._job.last, self._job.names)
        pages += list_bibliographies(pages, self._job.last)
        has_list = any(page.verdict.index for page in pages)
        return Scan(
            self._site,
            tuple(pages),
            (
                *(miss.failure for miss in crawler.misses),
                *self._reader.failures,
                *self._files.failures,
                *self._follower.failures,
            ),
            budget_spent=crawler.budget_spent,
            notice=None if has_list else explain_no_list(pages, crawler.misses, self._reader.render_errors),
            is_whole=crawler.is_whole,
            retry_after=self._find_retry_after(),
        )

    def _is_unchanged(self, pages: Sequence[PageState]) -> bool:
        last = {page.url: page for page in self._job.last if page.format != "bibliography"}
        return last == {page.url: page for page in pages}

    def _find_retry_after(self) -> float | None:
        host = page_key(self._site.url).host
        own = (error for lead, error in self._crawler.misses if page_key(lead.url).host == host)
        return max((error.seconds for error in own if isinstance(error, BusyError)), default=None)
