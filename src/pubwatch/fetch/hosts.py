"""The state that all sites on a host share: its rate limit and its robots.txt."""

import asyncio
import math
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import NamedTuple

from pubwatch.errors import PubwatchError
from pubwatch.fetch.failures import BusyError
from pubwatch.fetch.robots import Robots
from pubwatch.fetch.urls import host_of, origin_of

#: In seconds. A longer Crawl-delay is capped at this, or a site of 200 pages could take days.
MAX_CRAWL_DELAY = 30
#: If Retry-After is longer than this, requests to the host fail at once until it has passed.
MAX_RETRY_WAIT = 60
MAX_RETRY_AFTER = 7 * 24 * 3600


@dataclass(slots=True)
class Host:
    """The rate limit of one server. Times come from `time.monotonic`."""

    name: str
    #: Seconds from the end of one request to the start of the next.
    delay: float
    answered_at: float = -math.inf
    retry_at: float = -math.inf
    _lock: asyncio.Lock = field(default_factory=asyncio.Lock)

    def apply_crawl_delay(self, crawl_delay: float) -> None:
        self.delay = max(self.delay, min(crawl_delay, MAX_CRAWL_DELAY))

    def back_off(self, seconds: float, now: float) -> None:
        self.retry_at = now + seconds

    def wait(self, now: float, fraction: float = 1) -> float:
        """Return the seconds until the next request may start. Raises `BusyError` during a long Retry-After."""
        if self.retry_at > now + MAX_RETRY_WAIT:
            raise BusyError(self.name, self.retry_at - now)
        return max(0, self.answered_at + self.delay * fraction - now, self.retry_at - now)

    @asynccontextmanager
    async def turn(self, fraction: float = 1) -> AsyncIterator[None]:
        """Wait for this `fraction` of the host's delay, then hold the host's lock, which all its sites share."""
        async with self._lock:
            if seconds := self.wait(time.monotonic(), fraction):
                await asyncio.sleep(seconds)
            try:
                yield
            finally:
                self.answered_at = time.monotonic()


class HostState(NamedTuple):
    """The state of a `Host` in relative seconds, so that it can be sent to a process with another clock."""

    name: str
    delay: float
    #: The time since its last response, and the time until its Retry-After ends.
    idle: float
    rest: float


class NotOwnedError(PubwatchError):
    """Raised for a host that this process must not request, because another process may be doing so."""


class Hosts:
    """All hosts by name. If `owned` is given, any other host raises `NotOwnedError` and is added to `refused`."""

    def __init__(self, delay: float, owned: frozenset[str] | None = None) -> None:
        self._delay, self._owned = delay, owned
        self._hosts: dict[str, Host] = {}
        self.refused: set[str] = set()
        #: By origin, such as "https://example.org".
        self.robots: dict[str, Robots] = {}
        self.reading_robots: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    def __getitem__(self, host: str) -> Host:
        name = host.removeprefix("www.")
        if self._owned is not None and name not in self._owned:
            self.refused.add(name)
            raise NotOwnedError(name)
        return self._get_or_create(name)

    def paces(self, names: Iterable[str] | None = None) -> list[HostState]:
        now, hosts = time.monotonic(), map(self._get_or_create, self._hosts if names is None else names)
        return [HostState(host.name, host.delay, now - host.answered_at, host.retry_at - now) for host in hosts]

    def adopt(self, paces: Iterable[HostState]) -> None:
        """Take over the state of hosts from another process. Time spent in transit only delays the next request."""
        now = time.monotonic()
        for name, delay, idle, rest in paces:
            self._hosts[name] = Host(name, delay, now - idle, now + rest)

    def forget_robots(self, url: str) -> None:
        self.robots.pop(origin_of(url), None)

    def _get_or_create(self, name: str) -> Host:
        if name not in self._hosts:
            self._hosts[name] = Host(name, self._delay)
        return self._hosts[name]


def host_key(url: str) -> str:
    """Return the key of the URL's `Host`."""
    return host_of(url).removeprefix("www.")


def retry_after(header: str, server_date: str = "") -> float | None:
    """Return a Retry-After header in seconds. A date is compared with the server's own clock, which may be wrong."""
    if header.strip().isdecimal():
        return min(float(header), MAX_RETRY_AFTER)
    if (until := _parse_date(header)) is None:
        return None
    seconds = (until - (_parse_date(server_date) or datetime.now(UTC))).total_seconds()
    return min(max(seconds, 0), MAX_RETRY_AFTER)


def _parse_date(http_date: str) -> datetime | None:
    try:
        moment = parsedate_to_datetime(http_date)
    except (ValueError, OverflowError):
        return None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
