"""One request: guarded, paced and timed, with whatever goes wrong on the wire put into words."""

import asyncio
import errno
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from importlib.metadata import version

import aiohttp
import yarl

from pubwatch.crawl.guard import Guard, RefusedAddressError
from pubwatch.crawl.hosts import Hosts
from pubwatch.crawl.urls import host_of
from pubwatch.errors import FetchError

AGENT = "pubwatch"
HEADERS = {
    "User-Agent": f"{AGENT}/{version('pubwatch')} (a robot that watches publication lists for new papers)",
    "Accept": "text/html,application/xhtml+xml,*/*;q=0.1",
}
TIMEOUT = aiohttp.ClientTimeout(total=30, sock_connect=10)
#: A host that fails this often in a row is not asked again, or each link to it would cost a timeout.
MAX_FAILURES_IN_A_ROW = 5
#: A Content-Security-Policy header can be several times the client's default limit.
MAX_HEADER_BYTES = 65_536


class Connection:
    """The requests made for one site. Its sockets are shared with no other, since each site has its own guard."""

    def __init__(self, guard: Guard, hosts: Hosts) -> None:
        self._guard, self._hosts = guard, hosts
        self._failures: defaultdict[str, list[str]] = defaultdict(list)
        self._session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(socket_factory=guard.open_socket),
            headers=HEADERS,
            timeout=TIMEOUT,
            max_field_size=MAX_HEADER_BYTES,
        )

    async def close(self) -> None:
        await self._session.close()

    @asynccontextmanager
    async def get(self, url: str, headers: Mapping[str, str] | None = None) -> AsyncIterator[aiohttp.ClientResponse]:
        """The reply, with its body still unread and a redirect not followed."""
        host = host_of(url)
        if not self._guard.may_look_up(url):
            raise FetchError(f"{url} is off this machine, and nothing off it is fetched for a local site.")
        if len(failures := self._failures[host]) >= MAX_FAILURES_IN_A_ROW:
            raise FetchError(failures[-1])
        if wait := self._hosts.reserve(host, time.monotonic()):
            await asyncio.sleep(wait)
        try:
            async with self._session.get(yarl.URL(url, encoded=True), headers=headers, allow_redirects=False) as reply:
                yield reply
        except (aiohttp.ClientError, OSError, UnicodeError) as problem:
            failures.append(explain(problem, host))
            raise FetchError(failures[-1]) from problem
        failures.clear()


def explain(problem: Exception, host: str) -> str:
    match problem:
        case aiohttp.ClientConnectorCertificateError():
            return f"{host} has a certificate that cannot be trusted: it is expired, self-signed or for another name."
        case aiohttp.ClientSSLError():
            return f"{host} did not accept a secure connection; try its address with http://."
        case aiohttp.ClientConnectorDNSError() | aiohttp.InvalidURL() | UnicodeError():
            return f"The host {host} was not found; check its spelling and your network."
        case aiohttp.ClientConnectorError(os_error=RefusedAddressError()):
            return f"{host} is a private address; set PUBWATCH_ALLOW_PRIVATE=1 to allow it."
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
