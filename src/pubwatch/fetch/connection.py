"""Send one request with the address guard, the rate limit and a timeout, and explain network errors."""

import asyncio
import errno
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from importlib.metadata import version

import aiohttp
import yarl

from pubwatch.errors import FetchError
from pubwatch.fetch.body import ACCEPT_ENCODING
from pubwatch.fetch.failures import PrivateAddressError, UnreachableError
from pubwatch.fetch.guard import Guard, RefusedAddressError
from pubwatch.fetch.hosts import Hosts, retry_after
from pubwatch.fetch.proxies import Proxies
from pubwatch.fetch.robots import AGENT
from pubwatch.fetch.urls import host_of

HEADERS = {
    "User-Agent": f"{AGENT}/{version('pubwatch')} (a robot that watches publication lists for new papers)",
    "Accept": "text/html,application/xhtml+xml,*/*;q=0.1",
    "Accept-Encoding": ACCEPT_ENCODING,
}
#: The timeout for one page, including redirects and the whole body. Waiting for the rate limit does not count.
PAGE_SECONDS = 15.0
CONNECT_SECONDS = 10.0
BUSY_STATUSES = (429, 503)
#: After this many consecutive failures a host gets no more requests, or each link to it would cost a timeout.
MAX_CONSECUTIVE_FAILURES = 5
#: A Content-Security-Policy header can be several times the client's default limit.
MAX_HEADER_BYTES = 65_536


@dataclass(slots=True)
class TimeBudget:
    """The time left for fetching one page, and the fraction of the host's delay that its requests wait."""

    seconds: float = field(default_factory=lambda: PAGE_SECONDS)
    delay_fraction: float = 1

    @asynccontextmanager
    async def timeout(self) -> AsyncIterator[None]:
        start = time.monotonic()
        try:
            async with asyncio.timeout(self.seconds):
                yield
        finally:
            self.seconds -= time.monotonic() - start


class Connection:
    """The HTTP sessions for one site. Sites do not share sockets, because each site has its own guard."""

    def __init__(self, guard: Guard, hosts: Hosts) -> None:
        self._guard, self._hosts, self._proxies = guard, hosts, Proxies(guard)
        self._failures: defaultdict[str, list[str]] = defaultdict(list)
        self._direct = _session(aiohttp.TCPConnector(socket_factory=guard.open_socket))
        self._proxied: aiohttp.ClientSession | None = None

    async def close(self) -> None:
        await self._direct.close()
        if self._proxied:
            await self._proxied.close()

    @asynccontextmanager
    async def get(
        self, url: str, budget: TimeBudget, headers: Mapping[str, str] | None = None
    ) -> AsyncIterator[aiohttp.ClientResponse]:
        """Yield the reply without reading its body or following a redirect. Retry once after a Retry-After."""
        async with self._get_once(url, budget, headers) as reply:
            if _retry_delay(reply) is None:
                yield reply
                return
        async with self._get_once(url, budget, headers) as reply:
            yield reply

    @asynccontextmanager
    async def _get_once(
        self, url: str, budget: TimeBudget, headers: Mapping[str, str] | None
    ) -> AsyncIterator[aiohttp.ClientResponse]:
        name = host_of(url)
        if not self._guard.may_look_up(url):
            raise FetchError(f"{url} is off this machine, and nothing off it is fetched for a local site.")
        if len(failures := self._failures[name]) >= MAX_CONSECUTIVE_FAILURES:
            raise UnreachableError(failures[-1])
        host = self._hosts[name]
        try:
            async with (
                host.turn(budget.delay_fraction),
                budget.timeout(),
                await self._send(url, headers) as reply,
            ):
                if (seconds := _retry_delay(reply)) is not None:
                    host.back_off(seconds, time.monotonic())
                if seconds is not None or reply.status == 429:
                    failures.append(f"{name} keeps saying that it is busy; try later, or raise PUBWATCH_DELAY.")
                    yield reply
                else:
                    yield reply
                    failures.clear()
        except (aiohttp.ClientError, OSError, UnicodeError) as error:
            if isinstance(getattr(error, "os_error", None), RefusedAddressError):
                raise PrivateAddressError(name) from error
            failures.append(describe_error(error, name))
            raise UnreachableError(failures[-1]) from error

    async def _send(self, url: str, headers: Mapping[str, str] | None) -> aiohttp.ClientResponse:
        proxy = await self._proxies.for_url(url)
        session = self._direct
        if proxy:
            # The operator chose the proxy, so it may be private. This session connects to nothing else.
            session = self._proxied = self._proxied or _session(aiohttp.TCPConnector())
        return await session.get(yarl.URL(url, encoded=True), headers=headers, allow_redirects=False, proxy=proxy)


def _session(connector: aiohttp.TCPConnector) -> aiohttp.ClientSession:
    timeout = aiohttp.ClientTimeout(sock_connect=CONNECT_SECONDS)
    return aiohttp.ClientSession(
        connector=connector, headers=HEADERS, timeout=timeout, max_field_size=MAX_HEADER_BYTES, auto_decompress=False
    )


def _retry_delay(reply: aiohttp.ClientResponse) -> float | None:
    if reply.status not in BUSY_STATUSES:
        return None
    return retry_after(reply.headers.get("Retry-After", ""), reply.headers.get("Date", ""))


def describe_error(error: Exception, host: str) -> str:
    match error:
        case aiohttp.ClientProxyConnectionError():
            return f"The proxy for {host} could not be reached; check http_proxy and https_proxy."
        case aiohttp.ClientHttpProxyError(status=status):
            return f"The proxy would not connect to {host} (HTTP {status})."
        case aiohttp.ClientConnectorCertificateError():
            return f"{host} has a certificate that cannot be trusted: it is expired, self-signed or for another name."
        case aiohttp.ClientSSLError():
            return f"{host} did not accept a secure connection; try its address with http://."
        case aiohttp.ClientConnectorDNSError() | aiohttp.InvalidURL() | UnicodeError():
            return f"The host {host} was not found; check its spelling and your network."
        case aiohttp.ClientConnectorError(errno=errno.ECONNREFUSED, port=80):
            return f"{host} refused the connection; if the site is up, try its address with https://."
        case aiohttp.ClientConnectorError(errno=errno.ECONNREFUSED):
            return f"{host} refused the connection."
        case aiohttp.ClientConnectorError():
            return f"{host} could not be reached."
        case TimeoutError():
            return f"{host} did not answer in time."
        case aiohttp.ClientPayloadError():
            return f"{host} sent a page that was cut short or damaged."
        case aiohttp.ClientResponseError():
            return f"{host} did not answer like a web server."
        case _:
            return f"{host} closed the connection without an answer."
