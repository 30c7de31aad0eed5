"""The client of ORCID's public API. It reads one record's name and publications."""

import asyncio
import hashlib
import re
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, replace

from pubwatch.errors import FetchError
from pubwatch.fetch.body import Body
from pubwatch.fetch.connection import BUSY_STATUSES, Connection, TimeBudget
from pubwatch.fetch.failures import BusyError
from pubwatch.fetch.guard import Guard
from pubwatch.fetch.hosts import Hosts
from pubwatch.fetch.orcid_ids import DIGITS, id_at, record_url
from pubwatch.fetch.redirects import REDIRECTS
from pubwatch.fetch.urls import canonical_url, host_of
from pubwatch.indexes.orcid_works import Work, add_details, read_bulk, read_name, read_summaries
from pubwatch.indexes.values import NonsenseError, read_json
from pubwatch.settings import Settings

#: ORCID allows 12 requests a second, 100 works in one request, and 10,000 works in a record.
MIN_DELAY, MAX_BULK, MAX_WORKS = 0.1, 100, 10_000
MAX_REPLY_BYTES = 50_000_000
REPLY_SECONDS = 60.0
MAX_MERGES = 5
#: After a "busy" reply without Retry-After: the wait before a second try, and the pause if that fails too.
RETRY_SECONDS, PAUSE_SECONDS = 1.0, 300.0
STATUS_WORDS = {
    404: "does not exist",
    409: "is locked or deactivated",
    410: "has been removed",
}


@dataclass(frozen=True, slots=True)
class OrcidRecord:
    """A record as last read. It is stored as JSON."""

    id: str
    name: str = ""
    works: tuple[Work, ...] = ()

    @property
    def digest(self) -> str:
        """A hash that changes whenever a publication is added, edited or removed."""
        return hashlib.sha256(" ".join(sorted(work.revision for work in self.works)).encode()).hexdigest()


class _MergedError(Exception):
    def __init__(self, orcid: str) -> None:
        self.orcid = orcid


class OrcidClient:
    """Its methods raise `FetchError`. The API is made for robots, so no robots.txt is read."""

    def __init__(self, base_url: str, connection: Connection, hosts: Hosts) -> None:
        self._base_url, self._connection, self._host = base_url.rstrip("/"), connection, hosts[host_of(base_url)]
        self._host.apply_crawl_delay(MIN_DELAY)

    async def read(self, orcid: str, last: OrcidRecord | None, *, retries_details: bool = False) -> OrcidRecord:
        """Return the record, or the one into which it was merged. If it is as it `last` was, that takes one request.

        `retries_details` asks again for the details that ORCID did not give before.
        """
        current = orcid
        for _ in range(MAX_MERGES):
            try:
                return await self._read(current, last if last and last.id == current else None, retries_details)
            except _MergedError as merged:
                current = merged.orcid
        raise FetchError(f"ORCID redirects the record {orcid} without end.")

    async def _read(self, orcid: str, last: OrcidRecord | None, retries_details: bool) -> OrcidRecord:
        summaries = await asyncio.to_thread(read_summaries, await self._get(orcid, "works", "group"))
        if len(summaries) > MAX_WORKS:
            raise FetchError(f"The ORCID record {orcid} has more than {MAX_WORKS:,} works, the limit.")
        known = {
            each.revision: each for each in (last.works if last else ()) if each.has_details or not retries_details
        }
        wanted = [work for work in summaries if work.revision not in known]
        for start in range(0, len(wanted), MAX_BULK):
            batch = wanted[start : start + MAX_BULK]
            details = read_bulk(await self._get(orcid, f"works/{','.join(work.code for work in batch)}", "bulk"))
            known |= {work.revision: add_details(work, details.get(work.code)) for work in batch}
        record = OrcidRecord(orcid, works=tuple(known[work.revision] for work in summaries))
        if last and record.digest == last.digest:
            return replace(record, name=last.name)
        return replace(record, name=read_name(await self._get(orcid, "person")))

    async def _get(self, orcid: str, path: str, list_key: str | None = None) -> object:
        """Return a reply's JSON object. It must have `list_key`, or an error in JSON would pass for an empty record."""
        body = await self._download(orcid, path)
        if len(body) > MAX_REPLY_BYTES:
            raise FetchError(f"The ORCID record {orcid} is larger than {MAX_REPLY_BYTES // 1_000_000} MB, the limit.")
        with suppress(NonsenseError):
            reply = read_json(body)
            if not list_key or isinstance(reply.get(list_key, ""), list | None):
                return reply
        raise FetchError(f"ORCID's reply for the record {orcid} could not be read.")

    async def _download(self, orcid: str, path: str, *, may_retry: bool = True) -> bytes:
        url, headers = f"{self._base_url}/{orcid}/{path}", {"Accept": "application/json"}
        async with self._connection.get(url, TimeBudget(REPLY_SECONDS), headers) as reply:
            if reply.status == 200:
                return await Body(reply).read(MAX_REPLY_BYTES + 1)
        if reply.status in BUSY_STATUSES:
            now = time.monotonic()
            if may_retry and "Retry-After" not in reply.headers:  # with that header, the connection has retried
                self._host.back_off(RETRY_SECONDS, now)
                return await self._download(orcid, path, may_retry=False)
            self._host.back_off(seconds := max(PAUSE_SECONDS, self._host.retry_at - now), now)
            raise BusyError(self._host.name, seconds)
        # Only the iD is taken from a redirect, so that no request leaves the base URL.
        named = re.search(DIGITS, reply.headers.get("Location", "")) if reply.status in REDIRECTS else None
        if named and (heir := id_at(record_url(named["id"]))) and heir != orcid:
            raise _MergedError(heir)
        words = STATUS_WORDS.get(reply.status, "was not served")
        raise FetchError(f"The ORCID record {orcid} {words} (HTTP {reply.status}).")


@asynccontextmanager
async def open_orcid(settings: Settings, hosts: Hosts) -> AsyncIterator[OrcidClient]:
    """The operator chose the base URL, so its host may be private."""
    base_url = canonical_url(settings.orcid_url)
    connection = Connection(await Guard.for_site(base_url, settings.allow_private, one_off=True), hosts)
    try:
        yield OrcidClient(base_url, connection, hosts)
    finally:
        await connection.close()
