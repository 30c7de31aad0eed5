"""Many sites at once: different hosts side by side, and the sites of one host in turn."""

import asyncio
from collections import defaultdict
from collections.abc import Callable, Container, Generator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial

from pubwatch.crawl import host_of
from pubwatch.crawl.background import stream
from pubwatch.crawl.fetcher import open_fetcher
from pubwatch.crawl.hosts import Hosts
from pubwatch.crawl.sitemaps import Sitemaps
from pubwatch.scan.results import PageState, Scan, Site
from pubwatch.scan.site import SiteScan
from pubwatch.settings import Settings

#: A site, and its pages as last seen.
Job = tuple[Site, Sequence[PageState]]
Emit = Callable[[Scan | tuple[Site, PageState]], None]

HOSTS_AT_ONCE = 32


def scan_sites(
    jobs: Sequence[Job],
    settings: Settings,
    *,
    one_off: bool,
    recrawl: Container[Site] = (),
    on_page: Callable[[Site, PageState], None] | None = None,
) -> Generator[Scan, None, None]:
    """Yield one scan for each job, as each is finished.

    `one_off` says that the user typed these URLs just now, so each site may reach its own host even if it is private.
    `recrawl` names the sites to crawl whole. So is one with no last pages, or whose lists are not where they were.
    `on_page` hears of each page. It is called in the caller's thread, where no event loop is running.
    """
    whole = {site for site, _ in jobs if site in recrawl}
    with closing(stream(partial(_scan_all, jobs, whole, settings, one_off))) as results:
        for result in results:
            if isinstance(result, Scan):
                yield result
            elif on_page:
                on_page(*result)


async def _scan_all(jobs: Sequence[Job], whole: set[Site], settings: Settings, one_off: bool, emit: Emit) -> None:
    hosts, room = Hosts(settings.delay), asyncio.Semaphore(HOSTS_AT_ONCE)
    by_host = defaultdict(list)
    for job in jobs:
        by_host[host_of(job[0].url).removeprefix("www.")].append(job)

    async def scan(site: Site, last: Sequence[PageState], sitemaps: Sitemaps) -> Scan:
        async with open_fetcher(site.url, settings, hosts, one_off=one_off) as fetcher:
            return await SiteScan(
                site,
                last,
                fetcher,
                recrawl=site in whole,
                sitemaps=sitemaps,
                judge=judge,
                on_page=lambda page: emit((site, page)),
            ).run()

    async def scan_in_turn(host_jobs: Sequence[Job]) -> None:
        async with room:
            sitemaps = Sitemaps()
            for site, last in host_jobs:
                emit(await scan(site, last, sitemaps))

    # One thread, so that only one page at a time takes the memory that the models need.
    with ThreadPoolExecutor(1, "pubwatch-reading") as judge:
        await asyncio.gather(*map(scan_in_turn, by_host.values()))
