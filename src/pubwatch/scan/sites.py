"""Scans many sites at once: different hosts side by side, and the sites of one host in turn."""

from collections.abc import Container, Generator, Sequence
from dataclasses import replace
from typing import NamedTuple

from pubwatch.engine import open_engine
from pubwatch.fetch.hosts import host_key
from pubwatch.scan.results import Scan, ScanJob, Site
from pubwatch.scan.scheduler import Scheduler
from pubwatch.scan.state import PageState
from pubwatch.scan.tasks import OnPage
from pubwatch.settings import Settings

#: A site, and its pages as last seen.
Job = tuple[Site, Sequence[PageState]]
#: One more worker process is worth starting for this many hosts.
HOSTS_PER_WORKER = 16


class ScanOrder(NamedTuple):
    """An order whose result is the scan itself."""

    job: ScanJob

    @property
    def site(self) -> Site:
        return self.job.site

    def load(self) -> ScanJob:
        return self.job

    def finish(self, job: ScanJob, scan: Scan) -> Scan:
        return scan


def scan_sites(
    jobs: Sequence[Job],
    settings: Settings,
    *,
    one_off: bool,
    recrawl: Container[Site] = (),
    on_page: OnPage | None = None,
    is_stored: bool = True,
) -> Generator[Scan, None, None]:
    """Yield one scan for each job, as each is finished. All of it is done on this machine.

    `one_off` says that the user typed these URLs just now, so each site may reach its own host even if it is private.
    `recrawl` names the sites to crawl whole. So is one with no last pages, or whose lists are not where they were.
    `on_page` is called for each page, in the caller's thread, where no event loop is running.
    Without `is_stored`, the pages lack what only a later scan would need.
    """
    orders = [ScanOrder(ScanJob(site, last, site in recrawl, is_stored=is_stored)) for site, last in jobs]
    useful_workers = len({host_key(site.url) for site, _ in jobs}) // HOSTS_PER_WORKER
    with open_engine(replace(settings, cluster=None), useful_workers) as engine:
        for scans in Scheduler[Scan](engine, settings, one_off=one_off, on_page=on_page).run([orders]):
            for scan in scans:
                if on_page and not engine.is_in_process:
                    for page in scan.pages:
                        on_page(scan.site, page)
                yield scan
