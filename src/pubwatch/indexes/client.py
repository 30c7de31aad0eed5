"""Sends requests to one index, through the address guard and within the index's rate limits."""

import re
import time
from collections.abc import Callable, Mapping
from contextlib import closing
from typing import TYPE_CHECKING, NamedTuple

from pubwatch.errors import FetchError
from pubwatch.fetch.background import stream
from pubwatch.fetch.failures import BusyError, StatusError, UnreachableError
from pubwatch.fetch.hosts import MAX_RETRY_AFTER, Hosts, retry_after
from pubwatch.fetch.urls import canonical_url, host_of, origin_of
from pubwatch.settings import INDEX_URLS, Settings

# The modules that load the HTTP client are imported late, because reading a stored `Lookup` does not need them.
if TYPE_CHECKING:
    from pubwatch.fetch.connection import Connection

MAX_REPLY_BYTES = 20_000_000
MAX_REDIRECTS = 3
#: The pauses, in seconds, before a request is repeated after 429 or a server error.
BACKOFF_SECONDS = (2, 8)
#: A slower pace than this is treated as a request to come back later.
MAX_PACE_SECONDS = 60
#: How the indexes answer for an identifier that is unknown or malformed.
NOT_FOUND = (400, 404, 410)
#: Crossref's rate headers, joined: "5/1s".
RATE = re.compile(r"([1-9]\d{0,8})/(\d{1,6})([smh])")
UNIT_SECONDS = {"s": 1, "m": 60, "h": 3600}


class Endpoint(NamedTuple):
    """A kind of request that has a rate limit of its own."""

    name: str
    #: Seconds between requests, until the index's headers give another pace.
    pace: float


class Client:
    """Sends one request at a time. Each method raises `FetchError` if the index cannot be asked."""

    def __init__(self, index: str, settings: Settings) -> None:
        self._base: str = getattr(settings, f"{index}_url")
        self._allowed, self._is_chosen = settings.allow_private, self._base != INDEX_URLS[index]
        #: PUBWATCH_DELAY=0 is for the operator's own servers. It never speeds up a public index.
        self._is_paced = bool(settings.delay) or not self._is_chosen
        self._hosts = Hosts(0)
        self._host = self._hosts[host_of(f"{self._base}/")]
        self._paces: dict[Endpoint, float] = {}

    @property
    def retry_after(self) -> float:
        """The seconds for which the index has asked to be left alone."""
        return max(0, self._host.retry_at - time.monotonic())

    def find(self, endpoint: Endpoint, path: str) -> bytes | None:
        """Return the reply about an identifier, or None if the index does not know it."""
        try:
            return self.get(endpoint, path)
        except StatusError as error:
            if error.status in NOT_FOUND:
                return None
            raise

    def get(self, endpoint: Endpoint, path: str) -> bytes:
        from pubwatch.fetch.connection import Connection
        from pubwatch.fetch.guard import Guard

        async def work(emit: Callable[[bytes], None]) -> None:
            guard = await Guard.for_site(self._base, self._allowed, one_off=self._is_chosen)
            connection = Connection(guard, self._hosts)
            try:
                emit(await self._get_with_retries(connection, endpoint, canonical_url(self._base + path)))
            finally:
                await connection.close()

        with closing(stream(work)) as bodies:
            [body] = bodies
        return body

    async def _get_with_retries(self, connection: "Connection", endpoint: Endpoint, url: str) -> bytes:
        for attempt, pause in enumerate(BACKOFF_SECONDS):
            try:
                return await self._get_once(connection, endpoint, url)
            except StatusError as error:
                if error.status != 429 and error.status < 500:
                    raise
            except UnreachableError:
                if attempt:  # each time-out is a long wait
                    raise
            self._host.back_off(max(self.retry_after, pause * self._is_paced), time.monotonic())
        return await self._get_once(connection, endpoint, url)

    async def _get_once(self, connection: "Connection", endpoint: Endpoint, url: str) -> bytes:
        from pubwatch.fetch.body import Body
        from pubwatch.fetch.connection import TimeBudget
        from pubwatch.fetch.redirects import REDIRECTS, redirect_target

        budget = TimeBudget()
        for _ in range(MAX_REDIRECTS + 1):
            self._host.delay = self._paces.get(endpoint, endpoint.pace * self._is_paced)
            if self._host.delay > MAX_PACE_SECONDS:
                self._host.back_off(min(self._host.delay, MAX_RETRY_AFTER), time.monotonic())
                raise BusyError(self._host.name, self.retry_after)
            async with connection.get(url, budget, {"Accept": "application/json, application/atom+xml"}) as reply:
                self._read_limits(endpoint, reply.status, reply.headers)
                if reply.status == 200:
                    if len(body := await Body(reply).read(MAX_REPLY_BYTES + 1)) > MAX_REPLY_BYTES:
                        raise FetchError(f"Its reply is larger than {MAX_REPLY_BYTES // 1_000_000} MB.")
                    return body
                if reply.status not in REDIRECTS:
                    raise StatusError(self._base, reply.status)
                url = redirect_target(url, reply)
            if origin_of(url) != origin_of(self._base):
                raise FetchError(f"{self._base} redirects to another server.")
        raise FetchError(f"{self._base} redirects without end.")

    def _read_limits(self, endpoint: Endpoint, status: int, headers: Mapping[str, str]) -> None:
        if rate := RATE.fullmatch(f"{headers.get('X-Rate-Limit-Limit')}/{headers.get('X-Rate-Limit-Interval')}"):
            self._paces[endpoint] = int(rate[2]) * UNIT_SECONDS[rate[3]] / int(rate[1])
        # OpenAlex also answers 429 to a burst, when the day's budget is not spent.
        is_spent = status == 429 and headers.get("X-RateLimit-Remaining", "0") == "0"
        if is_spent and (seconds := retry_after(headers.get("X-RateLimit-Reset", ""))):
            self._host.back_off(max(seconds, self.retry_after), time.monotonic())
