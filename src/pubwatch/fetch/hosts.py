"""What is kept about each host across all the sites on it: its pace and its robots.txt."""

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

#: In seconds. A longer Crawl-delay counts as this, or a site of 200 pages could take days.
MAX_CRAWL_DELAY = 30
#: A longer Retry-After is not waited for: the host is not asked again until it has passed.
MAX_RETRY_WAIT = 60
MAX_RETRY_AFTER = 7 * 24 * 3600


@dataclass(slots=True)
class Host:
    """One server. Times are those of `time.monotonic`."""

    name: str
    #: Seconds from the end of one request to the start of the next.
    delay: float
    answered_at: float = -math.inf
    resting_until: float = -math.inf
    _busy: asyncio.Lock = field(default_factory=asyncio.Lock)

    def slow_to(self, crawl_delay: float) -> None:
        self.delay = max(self.delay, min(crawl_delay, MAX_CRAWL_DELAY))

    def rest(self, seconds: float, now: float) -> None:
        self.resting_until = now + seconds

    def wait(self, now: float, share: float = 1) -> float:
        """The seconds until the next request may start. Raises `BusyError` if the host has asked for a long rest."""
        if self.resting_until > now + MAX_RETRY_WAIT:
            raise BusyError(self.name, self.resting_until - now)
        return max(0, self.answered_at + self.delay * share - now, self.resting_until - now)

    @asynccontextmanager
    async def turn(self, share: float = 1) -> AsyncIterator[None]:
        """The host is asked one thing at a time, whichever site it is for, after this `share` of its delay."""
        async with self._busy:
            if seconds := self.wait(time.monotonic(), share):
                await asyncio.sleep(seconds)
            try:
                yield
            finally:
                self.answered_at = time.monotonic()


class Pace(NamedTuple):
    """A `Host` for another process, whose clock differs. In seconds."""

    name: str
    delay: float
    #: Since its last answer, and until its rest ends.
    idle: float
    rest: float


class NotOwnedError(PubwatchError):
    """Another process may be asking that host, so this one may not."""


class Hosts:
    """If some are `owned`, asking for any other raises `NotOwnedError`, and notes it in `refused`."""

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
        return self._named(name)

    def paces(self, names: Iterable[str] | None = None) -> list[Pace]:
        now, hosts = time.monotonic(), map(self._named, self._hosts if names is None else names)
        return [Pace(host.name, host.delay, now - host.answered_at, host.resting_until - now) for host in hosts]

    def adopt(self, paces: Iterable[Pace]) -> None:
        """The time that they spent on the way only makes the next request later."""
        now = time.monotonic()
        for name, delay, idle, rest in paces:
            self._hosts[name] = Host(name, delay, now - idle, now + rest)

    def forget_robots(self, url: str) -> None:
        self.robots.pop(origin_of(url), None)

    def _named(self, name: str) -> Host:
        if name not in self._hosts:
            self._hosts[name] = Host(name, self._delay)
        return self._hosts[name]


def name_of(url: str) -> str:
    """The name of its `Host`."""
    return host_of(url).removeprefix("www.")


def retry_after(header: str, server_date: str = "") -> float | None:
    """The seconds that a Retry-After header asks for. A date counts from the server's clock, which may be wrong."""
    if header.strip().isdecimal():
        return min(float(header), MAX_RETRY_AFTER)
    if (until := _moment(header)) is None:
        return None
    seconds = (until - (_moment(server_date) or datetime.now(UTC))).total_seconds()
    return min(max(seconds, 0), MAX_RETRY_AFTER)


def _moment(http_date: str) -> datetime | None:
    try:
        moment = parsedate_to_datetime(http_date)
    except (ValueError, OverflowError):
        return None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
