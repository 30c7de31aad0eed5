"""The task that scans some sites of one host, in turn."""

import asyncio
import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from pubwatch.crawl.sitemaps import Sitemaps
from pubwatch.fetch.fetcher import open_fetcher
from pubwatch.fetch.hosts import Hosts, NotOwnedError, Pace
from pubwatch.scan.results import PageState, Scan, Site
from pubwatch.scan.site_scan import SiteScan
from pubwatch.settings import Settings


class Order(NamedTuple):
    site: Site
    #: Its pages as last seen.
    last: Sequence[PageState]
    recrawl: bool


class Seen(NamedTuple):
    site: Site
    page: PageState


class HandedBack(NamedTuple):
    """The site leads to hosts that the task does not own."""

    hosts: frozenset[str]


Emit = Callable[[Seen | Scan | HandedBack | list[Pace]], None]


class _Bursts:
    """Waking the coordinator costs as much as a request, so pages that come quickly are told together."""

    SECONDS = 0.1

    def __init__(self, emit: Emit) -> None:
        self._emit = emit
        self._waiting: list[Seen] = []

    def add(self, seen: Seen) -> None:
        if not self._waiting:
            asyncio.get_running_loop().call_later(self.SECONDS, self.flush)
        self._waiting.append(seen)

    def flush(self) -> None:
        waiting, self._waiting = self._waiting, []
        for seen in waiting:
            self._emit(seen)


@dataclass(frozen=True, slots=True)
class Visitor:
    """What the tasks of a round have in common."""

    settings: Settings
    one_off: bool

    async def visit_here(self, orders: Sequence[Order], hosts: Hosts, emit: Emit) -> None:
        """In the coordinator's process, where all tasks share `hosts`, and each page is told."""
        sitemaps, bursts = Sitemaps(), _Bursts(emit)
        for order in orders:
            scan = await self._scan(order, hosts, sitemaps, bursts.add)
            bursts.flush()
            emit(scan)
        hosts.forget_robots(orders[0].site.url)

    async def visit(self, orders: Sequence[Order], owned: frozenset[str] | None, paces: list[Pace], emit: Emit) -> None:
        """On a worker. It emits one thing for each site, and at last the pace of its hosts."""
        hosts, sitemaps = Hosts(self.settings.delay, owned), Sitemaps()
        hosts.adopt(paces)
        for order in orders:
            with suppress(NotOwnedError):
                scan = await self._scan(order, hosts, sitemaps, lambda seen: None)
            emit(HandedBack(frozenset(hosts.refused)) if hosts.refused else scan)
            hosts.refused.clear()
        emit(hosts.paces())

    async def _scan(self, order: Order, hosts: Hosts, sitemaps: Sitemaps, emit: Callable[[Seen], None]) -> Scan:
        site = order.site
        async with open_fetcher(site.url, self.settings, hosts, one_off=self.one_off) as fetcher:
            return await SiteScan(
                site,
                order.last,
                fetcher,
                recrawl=order.recrawl,
                sitemaps=sitemaps,
                thread=_reading_thread(os.getpid()),
                on_page=lambda page: emit(Seen(site, page)),
            ).run()


@cache
def _reading_thread(process: int) -> ThreadPoolExecutor:
    """One thread, so that only one page at a time takes the memory that the models need. A fork needs its own."""
    return ThreadPoolExecutor(1, "pubwatch-reading")
