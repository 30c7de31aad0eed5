"""The task that scans some sites of one host, one after another."""

import asyncio
import os
import pickle
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, partial
from typing import Generic, NamedTuple, Protocol, TypeVar

from pubwatch.crawl.sitemaps import Sitemaps
from pubwatch.fetch import canonical_url
from pubwatch.fetch.hosts import Hosts, HostState, NotOwnedError, host_key
from pubwatch.fetch.http import open_fetcher
from pubwatch.fetch.orcid_ids import id_at
from pubwatch.scan.files.local import is_local, scan_local_file
from pubwatch.scan.orcid import scan_record
from pubwatch.scan.results import Scan, ScanJob, Site
from pubwatch.scan.site_scan import scan_one_site
from pubwatch.scan.state import PageState
from pubwatch.settings import Settings

Result = TypeVar("Result", covariant=True)
OnPage = Callable[[Site, PageState], None]


class Order(Protocol[Result]):
    """A site to scan, and what the worker is to do before and after."""

    @property
    def site(self) -> Site: ...

    def load(self) -> ScanJob: ...

    def finish(self, job: ScanJob, scan: Scan) -> Result: ...


class HandedBack(NamedTuple):
    """The site leads to hosts that the task does not own, so the coordinator must schedule it again."""

    hosts: frozenset[str]
    #: False if its last scan showed that, so that nothing was fetched.
    was_begun: bool


@dataclass(frozen=True, slots=True)
class Visited(Generic[Result]):
    """What a task returns."""

    #: One for each order that there was time for, and at least one.
    results: Sequence[Result | HandedBack]
    paces: Sequence[HostState] = ()
    #: The robots.txt and sitemaps that have been read, for the host's next task. The coordinator leaves them pickled.
    host_files: bytes = b""


@dataclass(frozen=True, slots=True)
class Scanner:
    """Runs the scan tasks of one round."""

    settings: Settings
    one_off: bool
    #: A task begins no further site after this long, so that its results are soon stored.
    task_seconds: float

    async def scan_here(
        self, order: Order[Result], hosts: Hosts, sitemaps: Sitemaps, on_page: OnPage
    ) -> Visited[Result]:
        """Scan in the coordinator's process, where all tasks share `hosts`."""
        job = order.load()
        scan = await self._scan(job, hosts, sitemaps, partial(on_page, job.site))
        return Visited([await _finish(order, job, scan)])

    async def scan_host(
        self, orders: Sequence[Order[Result]], owned: frozenset[str] | None, paces: Sequence[HostState], files: bytes
    ) -> Visited[Result]:
        """Scan on a worker, which may ask only the `owned` hosts. None owns them all."""
        hosts, sitemaps = Hosts(self.settings.delay, owned), Sitemaps()
        hosts.adopt(paces)
        if files:
            hosts.robots, sitemaps = pickle.loads(files)
        results: list[Result | HandedBack] = []
        deadline = time.monotonic() + self.task_seconds
        for order in orders:
            if results and time.monotonic() >= deadline:
                break
            job = order.load()
            if owned is not None and (needed := self._known_hosts(job) - owned):
                results.append(HandedBack(frozenset(needed), was_begun=False))
                continue
            with suppress(NotOwnedError):
                scan = await self._scan(job, hosts, sitemaps, lambda page: None)
            refused, hosts.refused = frozenset(hosts.refused), set()
            results.append(HandedBack(refused, was_begun=True) if refused else await _finish(order, job, scan))
        return Visited(results, hosts.paces(), pickle.dumps((hosts.robots, sitemaps)))

    async def _scan(self, job: ScanJob, hosts: Hosts, sitemaps: Sitemaps, on_page: Callable[[PageState], None]) -> Scan:
        site, thread = job.site, _reading_thread(os.getpid())
        if is_local(site.url):
            return await asyncio.wrap_future(thread.submit(scan_local_file, job))
        if orcid := id_at(site.url):
            return await scan_record(job, orcid, self.settings, hosts, thread=thread, on_page=on_page)
        async with open_fetcher(site.url, self.settings, hosts, one_off=self.one_off) as fetcher:
            return await scan_one_site(job, fetcher, sitemaps=sitemaps, thread=thread, on_page=on_page)

    def _known_hosts(self, job: ScanJob) -> set[str]:
        """Return the hosts that the site led to last time."""
        if id_at(job.site.url):
            return {host_key(canonical_url(self.settings.orcid_url))}
        files = (url for page in job.last for file in page.bibliographies for url in (file.url, file.found_at))
        pages = (url for page in job.last for url in (page.url, page.route.linked_as))
        return {host_key(url) for url in {*pages, *files} if url}


async def _finish(order: Order[Result], job: ScanJob, scan: Scan) -> Result:
    """Comparing a whole crawl may take long enough to make other sites' requests time out, so a thread does it."""
    if not scan.is_whole:
        return order.finish(job, scan)
    return await asyncio.wrap_future(_reading_thread(os.getpid()).submit(order.finish, job, scan))


@cache
def _reading_thread(process: int) -> ThreadPoolExecutor:
    """One thread, so that only one page at a time takes the memory that the models need. A fork needs its own."""
    return ThreadPoolExecutor(1, "pubwatch-reading")
