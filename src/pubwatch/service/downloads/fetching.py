"""Fetches full texts from many hosts at once. It runs in the network thread, and never uses the database."""

import asyncio
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from contextlib import AsyncExitStack
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple

from pubwatch.errors import FetchError
from pubwatch.fetch.failures import BusyError, PrivateAddressError
from pubwatch.fetch.guard import Guard
from pubwatch.fetch.hosts import Hosts, HostState, host_key
from pubwatch.fetch.http import HttpFetcher
from pubwatch.service.downloads.files import PartialFile
from pubwatch.service.downloads.links import Link, PublicSiteGuard, guard_for, web_address
from pubwatch.settings import Settings

MAX_FILE_BYTES = 200_000_000
MAX_FILE_SECONDS = 600
HOSTS_AT_ONCE = 32
#: How long to wait for a host that a check is visiting, and how often to ask for it.
LEASE_WAIT_SECONDS, LEASE_POLL_SECONDS = 120.0, 1.0


class Result(NamedTuple):
    key: str
    #: "present" means that the folder had the file already, and "no link" that there was nothing to request.
    state: Literal["saved", "present", "failed", "no link"]
    path: Path
    reason: str = ""
    #: The bytes that were saved.
    size: int = 0


class LeaseRequest(NamedTuple):
    host: str
    is_granted: Future[bool]


Message = Result | LeaseRequest | HostState  # a host's state is sent when its lease may be released


@dataclass(slots=True)
class Paper:
    key: str
    path: Path
    links: Sequence[Link]
    #: The requests that are still to be tried, best first.
    requests: list[tuple[str, Guard]] = field(default_factory=list)
    reasons: list[str] = field(default_factory=list)

    @property
    def reason(self) -> str:
        return " ".join(dict.fromkeys(self.reasons))


class Downloader:
    def __init__(self, hosts: Hosts, settings: Settings, emit: Callable[[Message], None]) -> None:
        self._hosts, self._settings, self._emit = hosts, settings, emit
        self._slots = asyncio.Semaphore(HOSTS_AT_ONCE)

    async def run(self, papers: Sequence[Paper]) -> None:
        """Emit one `Result` for each paper. Every paper's first link is tried, then the second of those left."""
        sites = list({site for paper in papers for link in paper.links for site in link.sites})
        found = await asyncio.gather(*(guard_for(site, self._settings) for site in sites))
        guards = dict(zip(sites, found, strict=True))
        for paper in papers:
            _plan_requests(paper, guards)
            if not paper.requests:
                self._emit(Result(paper.key, "no link", paper.path, paper.reason or "It has no link to a PDF."))
        while papers := [paper for paper in papers if paper.requests]:
            by_host = defaultdict(list)
            for paper in papers:
                by_host[host_key(paper.requests[0][0])].append(paper)
            longest_first = sorted(by_host.items(), key=lambda each: -len(each[1]))
            await asyncio.gather(*(self._visit(host, queue) for host, queue in longest_first))

    async def _visit(self, host: str, papers: Sequence[Paper]) -> None:
        waited = 0.0
        while waited <= LEASE_WAIT_SECONDS:
            async with self._slots:
                self._emit(request := LeaseRequest(host, Future()))
                if await asyncio.wrap_future(request.is_granted):
                    if waited:  # the check may have sent its last request just now
                        self._hosts[host].answered_at = time.monotonic()
                    await self._fetch_all(papers)
                    self._emit(self._hosts.paces([host])[0])
                    return
            await asyncio.sleep(LEASE_POLL_SECONDS)
            waited += LEASE_POLL_SECONDS
        for paper in papers:
            self._fail(paper, f"Another pubwatch process is visiting {host}; try later.", is_final=True)

    async def _fetch_all(self, papers: Sequence[Paper]) -> None:
        fetchers: dict[Guard, HttpFetcher] = {}
        async with AsyncExitStack() as closing:
            for paper in papers:
                url, guard = paper.requests.pop(0)
                if guard not in fetchers:
                    fetchers[guard] = HttpFetcher(guard, self._hosts, self._settings)
                    closing.push_async_callback(fetchers[guard].close)
                await self._fetch(paper, url, fetchers[guard])

    async def _fetch(self, paper: Paper, url: str, fetcher: HttpFetcher) -> None:
        try:
            with PartialFile(url, paper.path) as file:
                await fetcher.download(url, file.write, MAX_FILE_BYTES, MAX_FILE_SECONDS)
                await file.keep()
        except PrivateAddressError as error:
            refusal = f"{error.host} is a private address, which a public site's link may not reach."
            self._fail(paper, refusal if isinstance(fetcher.guard, PublicSiteGuard) else str(error))
        except FetchError as error:
            # A busy host will serve the best link later, so a preprint must not take its place.
            self._fail(paper, str(error), is_final=isinstance(error, BusyError))
        else:
            paper.requests.clear()
            self._emit(Result(paper.key, "saved", paper.path, size=file.size))

    def _fail(self, paper: Paper, reason: str, *, is_final: bool = False) -> None:
        paper.reasons.append(reason)
        if is_final:
            paper.requests.clear()
        if not paper.requests:
            self._emit(Result(paper.key, "failed", paper.path, paper.reason))


def _plan_requests(paper: Paper, guards: dict[str | None, Guard]) -> None:
    for link in paper.links:
        if not (url := web_address(link.url)):
            paper.reasons.append(f"{link.url} is not a public web address.")
        elif usable := [guards[site] for site in link.sites if guards[site].may_look_up(url)]:
            if all(url != planned for planned, _ in paper.requests):
                paper.requests.append((url, max(usable, key=lambda guard: len(guard.allowed))))
        else:
            paper.reasons.append(f"{url} is off this machine, and only a local site gives it.")
