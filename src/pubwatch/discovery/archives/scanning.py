"""Give each researcher's papers in a crawl: discover the homepages, then replay a scan of each site."""

import hashlib
import marshal
import sqlite3
import zlib
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from itertools import groupby, islice
from pathlib import Path
from typing import Any
from uuid import uuid4

from pubwatch.codec import from_json, to_json
from pubwatch.crawl.crawler import LIKELY_PRIORITY
from pubwatch.discovery.archives.pipeline import classify_sites, list_files, open_spool, sketch_files
from pubwatch.discovery.archives.replaying import replay_sites
from pubwatch.discovery.archives.results import ResearcherScan
from pubwatch.discovery.archives.spool import Spool
from pubwatch.discovery.archives.territories import Territory, divide_host
from pubwatch.discovery.homepages.addresses import parse_address
from pubwatch.discovery.homepages.method import Method
from pubwatch.discovery.homepages.records import Candidate
from pubwatch.engine import Engine, TaskStatus, map_tasks, open_engine
from pubwatch.errors import StorageError
from pubwatch.lists import link_score
from pubwatch.lists.owner import name_key
from pubwatch.scan import Site
from pubwatch.settings import MAX_PAGES, Settings
from pubwatch.warc.batches import batched
from pubwatch.warc.index import IndexEntry, folder_key, index_key
from pubwatch.warc.pages import normalise_archived_url
from pubwatch.warc.reader import MessageCallback

#: A worker process is worth starting for each this many bytes of input.
BYTES_PER_WORKER = 500_000
#: The sites are scanned in waves of this many for each worker, and this many tasks share them.
SITES_PER_WORKER, TASKS_PER_WORKER = 96, 6
#: A site is scanned again, up to this many times in all, if it asked for captures that were not sent with it.
MAX_ATTEMPTS = 10
#: A host with more candidates and lists is divided in parts, in address order.
MAX_HOST_LEADS = 50_000
SCRATCH = """
    CREATE TABLE leads (host BLOB, place BLOB, lead BLOB);
    CREATE INDEX leads_in_order ON leads (host, place);
    CREATE TABLE reported (list BLOB, person TEXT, PRIMARY KEY (list, person));
"""


@dataclass(slots=True, eq=False)
class _Job:
    territory: Territory
    digest: str
    #: The index keys of the captures to send with it.
    keys: dict[bytes, None] = field(default_factory=dict)
    attempts: int = 0
    #: Its task has killed two workers. It is now scanned alone, to find out whether it was to blame.
    is_suspect: bool = False
    is_done: bool = False
    scan: ResearcherScan | None = None


class _Bundle:
    """The sites of one task. Most sites are so small that a task for each would cost as much as their scans."""

    def __init__(self, loaded: Sequence[tuple[_Job, list[IndexEntry]]]) -> None:
        self.waiting = deque(job for job, _ in loaded)
        self.sites = [(job.territory, entries) for job, entries in loaded]
        self.size = sum(_count_bytes(entries) for _, entries in loaded)


def scan_crawl(
    sources: Sequence[str],
    settings: Settings,
    on_error: MessageCallback,
    on_skip: MessageCallback,
    on_page: Callable[[int], None] = lambda count: None,
    *,
    work: Path | None = None,
    external: bool = True,
    max_pages: int = MAX_PAGES,
) -> Generator[ResearcherScan, None, None]:
    """Yield each researcher in the WARC files, host by host. The callbacks are those of `discover_homepages`."""
    method, files = Method(), list_files(sources, settings, on_error)
    versions = [(file.location, file.version or uuid4().hex) for file in files]
    with (
        open_spool(work, method, is_indexed=True) as spool,
        open_engine(settings, sum(file.size for file in files) // BYTES_PER_WORKER) as engine,
        closing(sqlite3.connect("")) as scratch,  # a temporary file
    ):
        pages = 0
        for pages in sketch_files(engine, files, method, spool, on_error, on_skip, is_indexed=True):
            on_page(pages)
        run = hashlib.sha256(ascii((versions, pages, external, max_pages)).encode()).hexdigest()
        scanner = _Scanner(engine, spool, run, on_error, Site("", None, external, max_pages))
        try:
            scratch.executescript(SCRATCH)
            _store_leads(scratch, classify_sites(engine, spool, method, on_error), spool)
            territories = _find_territories(scratch, spool)
            while wave := list(islice(territories, SITES_PER_WORKER * engine.size)):
                yield from filter(None, (_without_repeats(scan, scratch) for scan in scanner.scan(wave)))
        except sqlite3.OperationalError as error:
            raise StorageError(
                f"A temporary file cannot be written ({error}): set TMPDIR to a folder with room."
            ) from None


def _store_leads(scratch: sqlite3.Connection, candidates: Iterable[Candidate], spool: Spool) -> None:
    """Store the candidates, and the URLs of the pages that are named like a list."""

    def store(url: str, lead: Any) -> None:
        host = parse_address(url).site.encode(errors="surrogatepass")
        scratch.execute("INSERT INTO leads VALUES (?, ?, ?)", [host, index_key(url), marshal.dumps(lead)])

    for candidate in candidates:
        store(normalise_archived_url(candidate.url), asdict(replace(candidate, evidence=())))
    for url in map(normalise_archived_url, spool.page_urls()):
        if link_score("", url) >= LIKELY_PRIORITY:
            store(url, url)


def _find_territories(scratch: sqlite3.Connection, spool: Spool) -> Iterator[Territory]:
    def find_page(url: str) -> str | None:
        return next((entry.url for entry in reversed(spool.find_entries(index_key(url))) if entry.is_page), None)

    for _, rows in groupby(scratch.execute("SELECT host, lead FROM leads ORDER BY host, place"), lambda row: row[0]):
        while leads := [marshal.loads(lead) for _, lead in islice(rows, MAX_HOST_LEADS)]:
            candidates = [Candidate(**lead) for lead in leads if isinstance(lead, dict)]
            yield from divide_host(candidates, [lead for lead in leads if isinstance(lead, str)], find_page)


def _without_repeats(scan: ResearcherScan, scratch: sqlite3.Connection) -> ResearcherScan | None:
    """Leave out the lists that were given before: for this person, or for anybody if the homepage is in doubt.

    A department's profile often links to the list on the researcher's own site.
    """
    person, new = ascii(sorted(name_key(scan.name)) if scan.name else scan.homepage), set()
    for source in {citation.source or scan.homepage for citation in scan.citations}:
        row = source.encode(errors="surrogatepass"), person
        query = "SELECT 1 FROM reported WHERE list = ? AND (person = ? OR ?)"
        if not scratch.execute(query, [*row, not scan.is_certain]).fetchone():
            scratch.execute("INSERT INTO reported VALUES (?, ?)", row)
            new.add(source)
    citations = tuple(citation for citation in scan.citations if (citation.source or scan.homepage) in new)
    return replace(scan, citations=citations) if citations or not scan.citations else None


@dataclass(frozen=True, slots=True)
class _Scanner:
    """Sends each site to a worker with the index of its folder, since a worker may be on another machine."""

    engine: Engine
    spool: Spool
    #: Identifies the files and options, so that a saved scan is used only for the same ones.
    run: str
    on_error: MessageCallback
    #: The options of every site's scan.
    options: Site

    def scan(self, territories: Sequence[Territory]) -> Iterator[ResearcherScan]:
        """Yield the scans in the given order."""
        jobs = list(map(self._prepare, territories))
        while jobs:
            for _ in self._attempt([job for job in jobs if not job.is_done]):
                yield from _take_done(jobs)
            yield from _take_done(jobs)

    def _prepare(self, territory: Territory) -> _Job:
        job = _Job(territory, hashlib.sha256(ascii((self.run, territory.pages)).encode()).hexdigest())
        if saved := self.spool.find_scan(job.digest):
            data, job.is_done = marshal.loads(zlib.decompress(saved)), True
            job.scan = data and from_json(ResearcherScan, data)
        return job

    def _attempt(self, jobs: Sequence[_Job]) -> Iterator[None]:
        """Scan each site once, and yield after each."""
        count = 1 if any(job.is_suspect for job in jobs) else len(jobs) // (TASKS_PER_WORKER * self.engine.size)
        loaded = ((job, self._load_entries(job)) for job in jobs)
        bundles = map(_Bundle, batched(loaded, lambda each: _count_bytes(each[1]), count))
        for bundle, item in map_tasks(
            self.engine,
            bundles,
            lambda bundle: partial(replay_sites, bundle.sites, self.options),
            size_of=lambda bundle: bundle.size,
        ):
            if item is TaskStatus.DIED:
                self._recover(bundle)
            elif not isinstance(item, TaskStatus):
                self._record(bundle.waiting.popleft(), item.scan, item.missing)
            yield

    def _recover(self, bundle: _Bundle) -> None:
        for job in bundle.waiting:
            job.is_suspect, job.is_done = True, len(bundle.sites) == 1
            if job.is_done:
                self.on_error(f"{job.territory.pages[0]} could not be scanned: its worker process died twice.")

    def _load_entries(self, job: _Job) -> list[IndexEntry]:
        if not job.attempts:
            territory = job.territory
            starts = [*filter(None, [territory.outer]), *territory.pages]
            self._add(job, starts + list(territory.lists))
        job.attempts += 1
        entries = (entry for key in sorted(job.keys) for entry in self.spool.find_entries(key))
        return [entry for entry in entries if job.territory.admits(entry.url)]

    def _add(self, job: _Job, urls: Sequence[str]) -> None:
        """Add the captures of these URLs, and those beside them, which the scan is likely to want next."""
        job.keys |= dict.fromkeys(map(index_key, urls))
        # In a directory that colleagues share, only what is named after the researcher's page is likely.
        is_shared = job.territory.is_shared
        for start in {index_key(url).removesuffix(b"/") if is_shared else folder_key(url) for url in urls}:
            job.keys |= dict.fromkeys(self.spool.find_keys(start))

    def _record(self, job: _Job, scan: ResearcherScan | None, missing: Iterable[str]) -> None:
        unsent = [url for url in missing if index_key(url) not in job.keys and self.spool.find_entries(index_key(url))]
        if unsent and job.attempts < MAX_ATTEMPTS:
            self._add(job, unsent)
            return
        if unsent and scan:
            scan = replace(
                scan, warnings=(*scan.warnings, f"The scan of {scan.homepage} stopped before {min(unsent)}.")
            )
        job.scan, job.is_done, job.keys = scan, True, {}
        self.spool.save_scan(job.digest, zlib.compress(marshal.dumps(to_json(scan)), 1))


def _take_done(jobs: list[_Job]) -> Iterator[ResearcherScan]:
    while jobs and jobs[0].is_done:
        if scan := jobs.pop(0).scan:
            yield scan


def _count_bytes(entries: Iterable[IndexEntry]) -> int:
    return sum(len(entry.copy) for entry in entries)
