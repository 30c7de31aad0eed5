"""The fetcher for the live web. Every request, including each redirect, is checked against robots.txt and the guard."""

import hashlib
import time
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import asynccontextmanager

from aiohttp import ClientResponse

from pubwatch.errors import FetchError
from pubwatch.fetch.body import CHUNK_BYTES, Body
from pubwatch.fetch.connection import Connection, TimeBudget
from pubwatch.fetch.failures import NotFollowedError, StatusError, UnreachableError
from pubwatch.fetch.fetcher import NOTHING_KNOWN, Fetcher, Response, Subresource, Version
from pubwatch.fetch.guard import Guard
from pubwatch.fetch.hosts import Hosts
from pubwatch.fetch.media import HEAD_BYTES, check_content, check_type
from pubwatch.fetch.redirects import REDIRECTS, redirect_target, with_refresh
from pubwatch.fetch.robots import MAX_ROBOTS_BYTES, Robots
from pubwatch.fetch.urls import host_of, origin_of
from pubwatch.page.limits import MAX_PAGE_BYTES
from pubwatch.settings import Settings

MAX_REDIRECTS = 10
#: A page's scripts and data belong to one visit, so they wait only this fraction of the delay between pages.
SUBRESOURCE_DELAY_FRACTION = 0.1
#: A download has stalled if one chunk of this size takes longer than this.
DOWNLOAD_CHUNK_BYTES, STALL_SECONDS = 65_536, 30.0
PDF_HEADERS = {"Accept": "application/pdf,*/*;q=0.1"}


class HttpFetcher(Fetcher):
    def __init__(self, guard: Guard, hosts: Hosts, settings: Settings) -> None:
        self.guard, self._hosts, self.settings = guard, hosts, settings
        self._connection = Connection(guard, hosts)

    async def fetch(
        self,
        url: str,
        known: Mapping[str, Version] = NOTHING_KNOWN,
        may_follow: Callable[[str], bool] = lambda target: True,
        *,
        any_type: bool = False,
    ) -> Response:
        async with self._follow(url, known, may_follow) as (at, reply):
            if (last := known.get(at)) and reply.status == 304:
                return Response(at, b"", last.body_hash, last.etag, last.last_modified)
            return await _read_response(at, reply, any_type)

    async def fetch_bytes(self, url: str, limit: int, may_follow: Callable[[str], bool]) -> bytes:
        async with self._follow(url, NOTHING_KNOWN, may_follow) as (at, reply):
            _check_status(at, reply)
            return await Body(reply).read(limit)

    async def download(self, url: str, write: Callable[[bytes], None], max_bytes: int, max_seconds: float) -> None:
        """Pass a file to `write` in chunks, asking for a PDF. `write` may raise anything but `OSError` to stop."""
        budget = TimeBudget()
        async with self._follow(url, NOTHING_KNOWN, lambda _: True, headers=PDF_HEADERS, budget=budget) as (at, reply):
            _check_status(at, reply)
            body, size, deadline = Body(reply), 0, time.monotonic() + max_seconds
            while max(size, reply.content_length or 0) <= max_bytes:
                if time.monotonic() > deadline:
                    raise FetchError(f"{at} took more than {max_seconds:g} seconds to download.")
                budget.restart(STALL_SECONDS)
                if not (chunk := await body.read(DOWNLOAD_CHUNK_BYTES)):
                    return
                write(chunk)
                size += len(chunk)
            raise FetchError(f"{at} is larger than {max_bytes / 1e6:g} MB.")

    async def fetch_subresource(
        self, url: str, headers: Mapping[str, str], on_chunk: Callable[[int], None]
    ) -> Subresource:
        async with self._follow(url, NOTHING_KNOWN, lambda _: True, resource_headers=headers) as (at, reply):
            if not 200 <= reply.status < 300:
                raise StatusError(at, reply.status)
            body, pieces = Body(reply), []
            while piece := await body.read(CHUNK_BYTES):
                on_chunk(len(piece))
                pieces.append(piece)
            allowed_origin = _header(reply, "Access-Control-Allow-Origin")
            received = {name.lower(): ", ".join(reply.headers.getall(name)) for name in set(reply.headers)}
            return Subresource(at, b"".join(pieces), _header(reply, "Content-Type"), allowed_origin, received)

    async def robots(self, url: str) -> Robots:
        """Return the robots.txt for a URL. All the sites of a round share one copy of it."""
        origin, known = origin_of(url), self._hosts.robots
        async with self._hosts.reading_robots[origin]:
            if origin not in known or known[origin].is_stale:
                try:
                    known[origin] = await self._read_robots(f"{origin}/robots.txt")
                except UnreachableError as error:
                    known[origin] = Robots(error=str(error))
                self._hosts[host_of(url)].apply_crawl_delay(known[origin].crawl_delay)
        return known[origin]

    def may_look_up(self, url: str) -> bool:
        return self.guard.may_look_up(url)

    async def close(self) -> None:
        await self._connection.close()

    @asynccontextmanager
    async def _follow(
        self,
        url: str,
        known: Mapping[str, Version],
        may_follow: Callable[[str], bool],
        *,
        resource_headers: Mapping[str, str] | None = None,
        headers: Mapping[str, str] | None = None,
        budget: TimeBudget | None = None,
    ) -> AsyncIterator[tuple[str, ClientResponse]]:
        """Follow the redirects from `url`, and yield the final URL with its reply."""
        at, budget = url, budget or TimeBudget()
        for _ in range(MAX_REDIRECTS + 1):
            robots = await self.robots(at)
            robots.check(at)
            if resource_headers is not None:
                budget.delay_fraction = 1 if robots.crawl_delay else SUBRESOURCE_DELAY_FRACTION
            async with self._connection.get(
                at, budget, resource_headers or headers or _conditional_headers(known.get(at))
            ) as reply:
                if reply.status not in REDIRECTS:
                    yield at, reply
                    return
                at = redirect_target(at, reply)
            if resource_headers and origin_of(at) != origin_of(url):  # as in a browser, a login stays with its origin
                resource_headers = {k: v for k, v in resource_headers.items() if k.lower() != "authorization"}
            if not may_follow(at):
                raise NotFollowedError(f"{url} redirects to {at}, which is not followed.")
        raise FetchError(f"{url} redirects without end.")

    async def _read_robots(self, url: str) -> Robots:
        """Fetch a robots.txt. As in RFC 9309, a missing file allows everything, and a server error allows nothing."""
        budget = TimeBudget()
        for _ in range(MAX_REDIRECTS + 1):
            async with self._connection.get(url, budget) as reply:
                if reply.status >= 500:
                    return Robots(error=f"{url} gave a server error (HTTP {reply.status}), so its site is left alone.")
                if reply.status < 300:
                    return Robots.parse(await Body(reply).read(MAX_ROBOTS_BYTES + 1))
                if reply.status not in REDIRECTS:
                    return Robots()
                url = redirect_target(url, reply)
        return Robots()


@asynccontextmanager
async def open_fetcher(url: str, settings: Settings, hosts: Hosts, *, one_off: bool) -> AsyncIterator[HttpFetcher]:
    """Open a fetcher for the site at `url`. In a one-off command it may reach that host even if it is private."""
    fetcher = HttpFetcher(await Guard.for_site(url, settings.allow_private, one_off=one_off), hosts, settings)
    try:
        yield fetcher
    finally:
        await fetcher.close()


def _conditional_headers(last: Version | None) -> dict[str, str]:
    wanted = {"If-None-Match": last.etag, "If-Modified-Since": last.last_modified} if last else {}
    return {name: value for name, value in wanted.items() if value}


def _check_status(url: str, reply: ClientResponse) -> None:
    if reply.status not in (200, 203):
        raise StatusError(url, reply.status)


async def _read_response(url: str, reply: ClientResponse, any_type: bool) -> Response:
    _check_status(url, reply)
    content_type = _header(reply, "Content-Type")
    if not any_type:
        check_type(url, content_type)
    stream = Body(reply)
    body = await stream.read(HEAD_BYTES)
    check_content(url, body, any_type=any_type)  # before the rest is downloaded
    body += await stream.read(MAX_PAGE_BYTES + 1 - len(body))
    check_content(url, body, any_type=any_type)
    body = with_refresh(body, reply)
    body_hash = hashlib.sha256(body).hexdigest()
    return Response(url, body, body_hash, _header(reply, "ETag"), _header(reply, "Last-Modified"), content_type)


def _header(reply: ClientResponse, name: str) -> str | None:
    """Return a header's last value, or None if it has bytes that could not be stored or sent back."""
    value = reply.headers.getall(name, [""])[-1]
    return value if value and value.isprintable() else None
