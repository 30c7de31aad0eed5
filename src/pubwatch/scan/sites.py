"""Scans many sites at once: different hosts side by side, and the sites of one host in turn."""

from collections.abc import Container, Generator, Sequence

from pubwatch.engine import in_process
from pubwatch.scan.results import Scan, ScanJob, Site
from pubwatch.scan.scheduler import OnPage, Scheduler
from pubwatch.scan.state import PageState
from pubwatch.settings import Settings

#: A site, and its pages as last seen.
Job = tuple[Site, Sequence[PageState]]


def scan_sites(
    jobs: Sequence[Job],
    settings: Settings,
    *,
    one_off: bool,
    recrawl: Container[Site] = (),
    on_page: OnPage | None = None,
) -> Generator[Scan, None, None]:
    """Yield one scan for each job, as each is finished. All of it is done in this process.

    `one_off` says that the user typed these URLs just now, so each site may reach its own host even if it is private.
    `recrawl` names the sites to crawl whole. So is one with no last pages, or whose lists are not where they were.
    `on_page` is called for each page, in the caller's thread, where no event loop is running.
    """
    orders = [ScanJob(site, last, site in recrawl) for site, last in jobs]
    with in_process() as engine:
        yield from Scheduler(engine, settings, one_off=one_off, on_page=on_page).scans([orders])
