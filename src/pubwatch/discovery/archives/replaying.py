"""The task that scans some researchers' sites in a crawl."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from dataclasses import replace
from typing import NamedTuple

from pubwatch.crawl.sitemaps import Sitemaps
from pubwatch.discovery.archives.ownership import find_sole_owner, is_mostly_by
from pubwatch.discovery.archives.results import ResearcherScan
from pubwatch.discovery.archives.territories import Territory
from pubwatch.discovery.department.wording import are_different_people
from pubwatch.fetch import page_key
from pubwatch.fetch.background import stream
from pubwatch.fetch.fetcher import Fetcher
from pubwatch.identity import distinct
from pubwatch.scan import PageState, Scan, Site
from pubwatch.scan.results import ScanJob
from pubwatch.scan.site_scan import scan_one_site
from pubwatch.warc.index import IndexEntry
from pubwatch.warc.replay import NOT_ARCHIVED, ReplayFetcher

#: A scan starts from at most this many of a researcher's pages.
MAX_STARTS = 5


class Replayed(NamedTuple):
    #: None if the site turned out not to be one researcher's.
    scan: ResearcherScan | None
    #: The URLs that the scan asked for and was not given. The crawl may have them all the same.
    missing: frozenset[str]


def replay_sites(sites: Sequence[tuple[Territory, Sequence[IndexEntry]]], options: Site) -> Iterator[Replayed]:
    """Yield one result for each site, in their order."""

    async def replay(emit: Callable[[Replayed], None]) -> None:
        with ThreadPoolExecutor(1, "pubwatch-reading") as thread:
            for territory, entries in sites:
                fetcher = ReplayFetcher(entries, territory.admits)
                scan = await _Replay(territory, fetcher, thread, options).run()
                emit(Replayed(scan, frozenset(fetcher.missing)))

    yield from stream(replay)


class _Replay:
    def __init__(self, territory: Territory, fetcher: ReplayFetcher, thread: Executor, options: Site) -> None:
        self._territory, self._fetcher, self._thread, self._options = territory, fetcher, thread, options
        self._candidate = territory.candidate

    async def run(self) -> ResearcherScan | None:
        candidate, scans = self._candidate, []
        if self._territory.outer and self._is_theirs(outer := await self._scan(self._territory.outer)):
            scans.append(outer)
        for url in self._territory.pages[:MAX_STARTS]:
            if all(page_key(page.url) != page_key(url) for scan in scans for page in scan.pages):
                scans.append(await self._scan(url))
        pages = list({page.url: page for scan in scans for page in scan.pages}.values())
        citations = [citation for scan in scans for citation in scan.citations]
        citations = distinct(citations) if len(scans) > 1 else citations
        owner = find_sole_owner(pages, citations, candidate.name)
        if candidate.verdict != "homepage" and not owner:
            return None
        is_confirmed = candidate.verdict == "homepage" and candidate.name and is_mostly_by(citations, candidate.name)
        return ResearcherScan(
            candidate.name if is_confirmed else owner or candidate.name,
            candidate.url,
            candidate.affiliation,
            candidate.orcid,
            tuple(citations),
            tuple(PageState(page.url, page.verdict) for page in pages),
            tuple(dict.fromkeys(warning for scan in scans for warning in _warnings(scan))),
            candidate.verdict == "homepage",
        )

    async def _scan(self, url: str) -> Scan:
        name = self._candidate.name if self._candidate.verdict == "homepage" else None
        site = replace(self._options, url=url)
        job = ScanJob(site, (), recrawl=True, names=[name] if name else [], is_stored=False)
        unlinked = _ArchivedPages(self._fetcher.page_urls())
        scan = await scan_one_site(job, self._fetcher, sitemaps=unlinked, thread=self._thread, on_page=lambda _: None)
        return replace(scan, pages=tuple(map(self._without_others, scan.pages)))

    def _without_others(self, page: PageState) -> PageState:
        """Outside a folder of their own, a list may be a colleague's: even that of one whom discovery missed."""
        name, verdict, territory = self._candidate.name, page.verdict, self._territory
        if not (name and verdict.index) or page.hints.is_entry or territory.has_own_folder:
            return page
        is_signed_by_other = are_different_people(page.extraction.masthead.owner, name)
        if not is_signed_by_other and (not territory.is_shared or is_mostly_by(verdict.citations, name)):
            return page
        return replace(page, verdict=replace(verdict, index=None, reasons=("lists colleagues' papers",), blocks=()))

    def _is_theirs(self, scan: Scan) -> bool:
        name = self._candidate.name
        owner = find_sole_owner(scan.pages, scan.citations, name)
        return bool(owner and (not are_different_people(owner, name) or is_mostly_by(scan.citations, name or owner)))


def _warnings(scan: Scan) -> Iterator[str]:
    """Few crawls hold every page that is linked, so a missing page is not worth a warning."""
    sentences = [scan.error, *(failure.sentence for failure in scan.failures)]
    yield from (each for each in sentences if each and NOT_ARCHIVED not in each)
    if scan.budget_spent and len(scan.pages) >= scan.site.max_pages:
        yield f"The scan of {scan.site.url} stopped at its page budget of {scan.site.max_pages:,}."


class _ArchivedPages(Sitemaps):
    """Takes the place of a sitemap, so that archived pages are scanned even if no link leads to them."""

    def __init__(self, urls: Sequence[str]) -> None:
        super().__init__()
        self._urls = urls

    async def pages(self, fetcher: Fetcher, sitemaps: Sequence[str], site: str) -> list[str]:
        return list(self._urls)
