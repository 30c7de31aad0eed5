"""The one fetcher. Every page comes through here, and each hop of a redirect meets robots.txt and the guard."""

import hashlib
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from types import MappingProxyType
from typing import Protocol

from ada_url import join_url
from aiohttp import ClientResponse

from pubwatch.errors import FetchError
from pubwatch.fetch.connection import Allowance, Connection
from pubwatch.fetch.failures import NotFollowedError, StatusError, UnreachableError
from pubwatch.fetch.guard import Guard
from pubwatch.fetch.hosts import Hosts
from pubwatch.fetch.media import HEAD_BYTES, check_content, check_type
from pubwatch.fetch.robots import MAX_ROBOTS_BYTES, Robots
from pubwatch.fetch.urls import host_of, origin_of
from pubwatch.page.limits import MAX_PAGE_BYTES
from pubwatch.settings import Settings

MAX_REDIRECTS = 10
#: The client decompresses as much at a time as it is asked for.
CHUNK_BYTES = 262_144
REDIRECTS = frozenset({301, 302, 303, 307, 308})
#: The scripts and data of a page are parts of one visit, so they wait only this share of the delay between pages.
SHARE_FOR_RESOURCES = 0.1


class Version(Protocol):
    """What is known of a page from the last time."""

    @property
    def etag(self) -> str | None: ...
    @property
    def last_modified(self) -> str | None: ...
    @property
    def body_hash(self) -> str: ...


NOTHING_KNOWN: Mapping[str, Version] = MappingProxyType({})


@dataclass(frozen=True, slots=True)
class Response:
    #: Where the page was found, after redirects.
    url: str
    #: Empty if the server said that the known version is current.
    body: bytes = field(repr=False)
    body_hash: str
    etag: str | None
    last_modified: str | None
    content_type: str | None = None


@dataclass(frozen=True, slots=True)
class Resource:
    """A script, or the data that a script has asked for."""

    url: str
    body: bytes = field(repr=False)
    content_type: str | None
    #: Whose scripts may read it, besides those of its own site.
    allowed_origin: str | None


class Fetcher:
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
        """The page at `url`, asked for conditionally wherever `known` has a version of it. Raises `FetchError`.

        `any_type` admits text that is not declared as HTML, since servers give a .bib file every type there is.
        """
        async with self._follow(url, known, may_follow) as (at, reply):
            if (last := known.get(at)) and reply.status == 304:
                return Response(at, b"", last.body_hash, last.etag, last.last_modified)
            return await _page(at, reply, any_type)

    async def fetch_bytes(self, url: str, limit: int, may_follow: Callable[[str], bool]) -> bytes:
        """The first `limit` bytes of a file of any kind."""
        async with self._follow(url, NOTHING_KNOWN, may_follow) as (at, reply):
            _check_status(at, reply)
            return await _read(reply, limit)

    async def fetch_resource(self, url: str, headers: Mapping[str, str], spend: Callable[[int], None]) -> Resource:
        """What a page in a browser asks for. `spend` hears the size of each piece, and raises to stop the rest."""
        async with self._follow(url, NOTHING_KNOWN, lambda _: True, resource_headers=headers) as (at, reply):
            if not 200 <= reply.status < 300:
                raise StatusError(at, reply.status)
            pieces = []
            while piece := await reply.content.read(CHUNK_BYTES):
                spend(len(piece))
                pieces.append(piece)
            allowed_origin = _header(reply, "Access-Control-Allow-Origin")
            return Resource(at, b"".join(pieces), _header(reply, "Content-Type"), allowed_origin)

    async def robots(self, url: str) -> Robots:
        """The robots.txt that holds for a URL. It is read once for all the sites of a round."""
        origin, known = origin_of(url), self._hosts.robots
        async with self._hosts.reading_robots[origin]:
            if origin not in known or known[origin].is_stale:
                try:
                    known[origin] = await self._read_robots(f"{origin}/robots.txt")
                except UnreachableError as problem:
                    known[origin] = Robots(trouble=str(problem))
                self._hosts[host_of(url)].slow_to(known[origin].crawl_delay)
        return known[origin]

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
    ) -> AsyncIterator[tuple[str, ClientResponse]]:
        """Where the redirects from `url` end, and the reply there."""
        at, allowance = url, Allowance()
        for _ in range(MAX_REDIRECTS + 1):
            robots = await self.robots(at)
            robots.check(at)
            if resource_headers is not None:
                allowance.share_of_delay = 1 if robots.crawl_delay else SHARE_FOR_RESOURCES
            async with self._connection.get(at, allowance, resource_headers or _conditions(known.get(at))) as reply:
                if reply.status not in REDIRECTS:
                    yield at, reply
                    return
                at = _redirect_target(at, reply)
            if not may_follow(at):
                raise NotFollowedError(f"{url} redirects to {at}, which is not followed.")
        raise FetchError(f"{url} redirects without end.")

    async def _read_robots(self, url: str) -> Robots:
        """As in RFC 9309, a missing file allows everything, and a failing server allows nothing."""
        allowance = Allowance()
        for _ in range(MAX_REDIRECTS + 1):
            async with self._connection.get(url, allowance) as reply:
                if reply.status >= 500:
                    return Robots(
                        trouble=f"{url} gave a server error (HTTP {reply.status}), so its site is left alone."
                    )
                if reply.status not in REDIRECTS:
                    return Robots.parse(await _read(reply, MAX_ROBOTS_BYTES + 1)) if reply.status < 300 else Robots()
                url = _redirect_target(url, reply)
        return Robots()


@asynccontextmanager
async def open_fetcher(url: str, settings: Settings, hosts: Hosts, *, one_off: bool) -> AsyncIterator[Fetcher]:
    """A fetcher for the site at `url`. In a one-off command it may reach that host even if it is private."""
    fetcher = Fetcher(await Guard.for_site(url, settings.allow_private, one_off=one_off), hosts, settings)
    try:
        yield fetcher
    finally:
        await fetcher.close()


def _conditions(last: Version | None) -> dict[str, str]:
    wanted = {"If-None-Match": last.etag, "If-Modified-Since": last.last_modified} if last else {}
    return {name: value for name, value in wanted.items() if value}


def _redirect_target(url: str, reply: ClientResponse) -> str:
    try:
        target = join_url(url, reply.headers["Location"]).partition("#")[0]
    except (KeyError, ValueError):
        target = ""
    if not target.startswith(("http://", "https://")):
        raise FetchError(f"{url} redirects to something that is not a web address.")
    if "@" in host_of(target):
        raise FetchError(f"{url} redirects to an address that holds a login.")
    return target


def _check_status(url: str, reply: ClientResponse) -> None:
    if reply.status not in (200, 203):
        raise StatusError(url, reply.status)


async def _page(url: str, reply: ClientResponse, any_type: bool) -> Response:
    _check_status(url, reply)
    content_type = _header(reply, "Content-Type")
    if not any_type:
        check_type(url, content_type)
    body = await _read(reply, HEAD_BYTES)
    check_content(url, body)  # before the rest is downloaded
    body += await _read(reply, MAX_PAGE_BYTES + 1 - len(body))
    check_content(url, body)
    body_hash = hashlib.sha256(body).hexdigest()
    return Response(url, body, body_hash, _header(reply, "ETag"), _header(reply, "Last-Modified"), content_type)


async def _read(reply: ClientResponse, limit: int) -> bytes:
    """The next `limit` bytes of the body, or all that is left of it."""
    chunks = []
    while limit and (chunk := await reply.content.read(min(limit, CHUNK_BYTES))):
        chunks.append(chunk)
        limit -= len(chunk)
    return b"".join(chunks)


def _header(reply: ClientResponse, name: str) -> str | None:
    """A header's value, unless it holds bytes that could be neither stored nor sent back."""
    value = reply.headers.get(name)
    return value if value and value.isprintable() else None
