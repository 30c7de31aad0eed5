"""Send one request with the address guard, the rate limit and a timeout, and explain network errors."""

import asyncio
import errno
import ssl
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from importlib.metadata import version
from typing import TYPE_CHECKING

import aiohttp
import yarl

from pubwatch.errors import FetchError, InputError
from pubwatch.fetch.body import ACCEPT_ENCODING, Body
from pubwatch.fetch.cookies import CookieJar
from pubwatch.fetch.failures import PrivateAddressError, StatusError, UnreachableError
from pubwatch.fetch.framing import MAX_HEAD_BYTES, LenientConnector, ServerFaultError
from pubwatch.fetch.guard import Guard, RefusedAddressError
from pubwatch.fetch.hosts import Hosts, retry_after
from pubwatch.fetch.proxies import Proxies
from pubwatch.fetch.redirects import REDIRECTS, redirect_target
from pubwatch.fetch.robots import AGENT
from pubwatch.fetch.tls import HANDSHAKE_FAULTS, MissingIssuerError, describe_certificate_error, shared_web_context
from pubwatch.fetch.urls import canonical_url, host_of

if TYPE_CHECKING:
    from pubwatch.fetch.intermediates import Intermediates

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
MAX_CERTIFICATE_BYTES = 65_536
MAX_CERTIFICATE_REDIRECTS = 2
CERTIFICATE_SECONDS = 5.0


@dataclass(slots=True)
class TimeBudget:
    """The time left for fetching one page, and the fraction of the host's delay that its requests wait."""

    seconds: float = field(default_factory=lambda: PAGE_SECONDS)
    delay_fraction: float = 1
    _timeout: asyncio.Timeout | None = None

    def restart(self, seconds: float) -> None:
        """Give the request that is under way this much time from now."""
        if self._timeout and not self._timeout.expired():
            self._timeout.reschedule(asyncio.get_running_loop().time() + seconds)

    @asynccontextmanager
    async def timeout(self) -> AsyncIterator[None]:
        start = time.monotonic()
        try:
            async with asyncio.timeout(self.seconds) as self._timeout:
                yield
        finally:
            self._timeout = None
            self.seconds -= time.monotonic() - start


class Connection:
    """The HTTP sessions for one site. Sites share no sockets, cookies or downloaded certificates."""

    def __init__(self, guard: Guard, hosts: Hosts) -> None:
        self._guard, self._hosts, self._proxies = guard, hosts, Proxies(guard)
        self._failures: defaultdict[str, list[str]] = defaultdict(list)
        self._cookies = CookieJar()
        self._direct = _session(LenientConnector(socket_factory=guard.open_socket), self._cookies)
        self._proxied: aiohttp.ClientSession | None = None
        self._intermediates: Intermediates | None = None
        self._tls: ssl.SSLContext | None = None
        self._extending = asyncio.Lock()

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
        self._check_not_leaving_loopback(url)
        if len(failures := self._failures[name]) >= MAX_CONSECUTIVE_FAILURES:
            raise UnreachableError(failures[-1])
        host = self._hosts[name]
        try:
            async with (
                host.turn(budget.delay_fraction),
                budget.timeout(),
                await self._send_completing_chain(url, headers) as reply,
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
            if _is_refused(error):
                raise PrivateAddressError(name) from error
            failures.append(describe_error(error, name))
            raise UnreachableError(failures[-1]) from error

    def _check_not_leaving_loopback(self, url: str) -> None:
        if not self._guard.may_look_up(url):
            raise FetchError(f"{url} is off this machine, and nothing off it is fetched for a local site.")

    async def _send_completing_chain(self, url: str, headers: Mapping[str, str] | None) -> aiohttp.ClientResponse:
        """Send a request. While its server's chain lacks a certificate, download that and try again."""
        while True:
            tried = self._tls
            try:
                return await self._send(url, headers)
            except aiohttp.ClientConnectorCertificateError as error:
                if not isinstance(missing := error.certificate_error, MissingIssuerError):
                    raise
                chain = missing.chain
            from pubwatch.fetch.intermediates import Intermediates  # imported late, because few sites need it

            self._intermediates = self._intermediates or Intermediates(self._download_certificate)
            try:
                async with self._extending:
                    if self._tls is tried:  # otherwise another request has just downloaded a certificate
                        self._tls = await self._intermediates.extend(chain)
            except FetchError as error:
                raise ServerFaultError(f"has a certificate that cannot be trusted: {error}") from error

    async def _download_certificate(self, address: str) -> bytes:
        """This is part of a handshake, so the guard and the page's timeout apply, but no robots.txt or rate limit."""
        try:
            url = canonical_url(address)
        except InputError:
            raise FetchError("its address is not valid") from None
        for _ in range(MAX_CERTIFICATE_REDIRECTS + 1):
            self._check_not_leaving_loopback(url)
            try:
                async with asyncio.timeout(CERTIFICATE_SECONDS), await self._send(url, {"Accept": "*/*"}) as reply:
                    if reply.status in REDIRECTS:
                        url = redirect_target(url, reply)
                        continue
                    if reply.status != 200:
                        raise StatusError(url, reply.status)
                    data = await Body(reply).read(MAX_CERTIFICATE_BYTES + 1)
            except (aiohttp.ClientError, OSError, UnicodeError) as error:
                if _is_refused(error):
                    raise PrivateAddressError(host_of(url)) from error
                raise FetchError(describe_error(error, host_of(url))) from error
            if len(data) > MAX_CERTIFICATE_BYTES:
                raise FetchError(f"{url} is larger than {MAX_CERTIFICATE_BYTES // 1024} KiB.")
            return data
        raise FetchError(f"{url} redirects too often.")

    async def _send(self, url: str, headers: Mapping[str, str] | None) -> aiohttp.ClientResponse:
        proxy = await self._proxies.for_url(url)
        session = self._direct
        if proxy:
            # The operator chose the proxy, so it may be private. This session connects to nothing else.
            session = self._proxied = self._proxied or _session(LenientConnector(), self._cookies)
        tls = (self._tls or shared_web_context()) if url.startswith("https:") else None
        return await session.get(
            yarl.URL(url, encoded=True), headers=headers, allow_redirects=False, proxy=proxy, ssl=tls or True
        )


def _session(connector: LenientConnector, cookies: CookieJar) -> aiohttp.ClientSession:
    return aiohttp.ClientSession(
        connector=connector,
        cookie_jar=cookies,
        headers=HEADERS,
        timeout=aiohttp.ClientTimeout(sock_connect=CONNECT_SECONDS),
        auto_decompress=False,
        # The connector limits the size of all headers together.
        max_field_size=MAX_HEAD_BYTES,
        max_headers=MAX_HEAD_BYTES,
    )


def _is_refused(error: Exception) -> bool:
    return isinstance(getattr(error, "os_error", None), RefusedAddressError)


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
        case ServerFaultError():
            return f"{host} {error}."
        case aiohttp.ClientConnectorCertificateError(certificate_error=cause):
            return f"{host} has a certificate that cannot be trusted: {describe_certificate_error(cause)}."
        case aiohttp.ClientSSLError(os_error=ssl.SSLError(reason=reason)) if reason in HANDSHAKE_FAULTS:
            return f"{host} {HANDSHAKE_FAULTS[reason]}."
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
