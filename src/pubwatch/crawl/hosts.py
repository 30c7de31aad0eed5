"""What is kept about each host across all the sites on it: its pace and its robots.txt."""

import asyncio
import math
import time
from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

from pubwatch.crawl.failures import BusyError
from pubwatch.crawl.robots import Robots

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

    def wait(self, now: float) -> float:
        """The seconds until the next request may start. Raises `BusyError` if the host has asked for a long rest."""
        if self.resting_until > now + MAX_RETRY_WAIT:
            raise BusyError(self.name, self.resting_until - now)
        return max(0, self.answered_at + self.delay - now, self.resting_until - now)

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[None]:
        """The host is asked one thing at a time, whichever site it is for."""
        async with self._busy:
            await asyncio.sleep(self.wait(time.monotonic()))
            try:
                yield
            finally:
                self.answered_at = time.monotonic()


class Hosts:
    def __init__(self, delay: float) -> None:
        self._delay = delay
        self._hosts: dict[str, Host] = {}
        #: By origin, such as "https://example.org".
        self.robots: dict[str, Robots] = {}
        self.reading_robots: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    def __getitem__(self, host: str) -> Host:
        name = host.removeprefix("www.")
        return self._hosts.setdefault(name, Host(name, self._delay))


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
