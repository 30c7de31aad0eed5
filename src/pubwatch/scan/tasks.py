"""The task that scans the sites of one host, one after another."""

import asyncio
import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from pubwatch.crawl.sitemaps import Sitemaps
from pubwatch.fetch.hosts import Hosts, HostState, NotOwnedError
from pubwatch.fetch.http import open_fetcher
from pubwatch.fetch.orcid_ids import id_at
from pubwatch.scan.files.local import is_local, scan_local_file
from pubwatch.scan.orcid import scan_record
from pubwatch.scan.results import Scan, ScanJob, Site
from pubwatch.scan.site_scan import scan_one_site
from pubwatch.scan.state import PageState
from pubwatch.settings import Settings


class PageRead(NamedTuple):
    site: Site
    page: PageState


class HandedBack(NamedTuple):
    """The site links to hosts that the task does not own, so the coordinator must schedule it again."""

    hosts: frozenset[str]


Emit = Callable[[PageRead | Scan | HandedBack | list[HostState]], None]


class _Batcher:
    """Waking the coordinator costs as much as a request, so pages that come quickly are reported together."""

    SECONDS = 0.1

    def __init__(self, emit: Emit) -> None:
        self._emit = emit
        self._waiting: list[PageRead] = []

    def add(self, seen: PageRead) -> None:
        if not self._waiting:
            asyncio.get_running_loop().call_later(self.SECONDS, self.flush)
        self._waiting.append(seen)

    def flush(self) -> None:
        waiting, self._waiting = self._waiting, []
        for seen in waiting:
            self._emit(seen)


@dataclass(frozen=True, slots=True)
class Scanner:
    """Runs the scan tasks of one round."""

    settings: Settings
    one_off: bool

    async def visit_here(self, orders: Sequence[ScanJob], hosts: Hosts, emit: Emit) -> None:
        """Scan in the coordinator's process, where all tasks share `hosts`, and report each page."""
        sitemaps, batcher = Sitemaps(), _Batcher(emit)
        for order in orders:
            scan = await self._scan(order, hosts, sitemaps, batcher.add)
            batcher.flush()
            emit(scan)
        hosts.forget_robots(orders[0].site.url)

    async def visit(
        self, orders: Sequence[ScanJob], owned: frozenset[str] | None, paces: list[HostState], emit: Emit
    ) -> None:
        """Scan on a worker. Emit one result for each site, and finally the pace of the hosts."""
        hosts, sitemaps = Hosts(self.settings.delay, owned), Sitemaps()
        hosts.adopt(paces)
        for order in orders:
            with suppress(NotOwnedError):
                scan = await self._scan(order, hosts, sitemaps, lambda seen: None)
            emit(HandedBack(frozenset(hosts.refused)) if hosts.refused else scan)
            hosts.refused.clear()
        emit(hosts.paces())

    async def _scan(self, order: ScanJob, hosts: Hosts, sitemaps: Sitemaps, emit: Callable[[PageRead], None]) -> Scan:
        site, thread = order.site, _reading_thread(os.getpid())

        def on_page(page: PageState) -> None:
            emit(PageRead(site, page))

        if is_local(site.url):
            return await asyncio.wrap_future(thread.submit(scan_local_file, order))
        if orcid := id_at(site.url):
            return await scan_record(order, orcid, self.settings, hosts, thread=thread, on_page=on_page)
        async with open_fetcher(site.url, self.settings, hosts, one_off=self.one_off) as fetcher:
            return await scan_one_site(order, fetcher, sitemaps=sitemaps, thread=thread, on_page=on_page)


@cache
def _reading_thread(process: int) -> ThreadPoolExecutor:
    """One thread, so that only one page at a time takes the memory that the models need. A fork needs its own."""
    return ThreadPoolExecutor(1, "pubwatch-reading")
